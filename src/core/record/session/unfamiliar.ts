import { entriesOf } from "../../base/json/value.ts";
import { RECORD_SHAPE } from "../../base/record-shape.ts";
import { type Detail, toDetails } from "./item.ts";
import type { Session } from "./session.ts";
import { UNOFFICIAL_FIELDS } from "./stored.ts";

/** The top-level fields that neither the format nor a view knows. Apart from `Session`, so that the page needs no schema. */
export function unfamiliarFields({ stored }: Session): Detail[] {
  const isKnown = (key: string): boolean =>
    RECORD_SHAPE.fields?.has(key) || UNOFFICIAL_FIELDS.some((field) => field === key);
  return toDetails(entriesOf(stored).filter(([key]) => !isKnown(key)));
}
