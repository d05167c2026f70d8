import { toPointer } from "../json/value.ts";
import { count } from "../render/text.ts";
import { maskText, type PlacedSecret } from "./mask.ts";

/** Names the place and the kind of what was masked, and never the value. */
export function maskingNotice(secrets: PlacedSecret[]): string[] {
  const places = [...new Set(secrets.map(({ path, kind }) => `${maskText(toPointer(path))} (${kind})`))];
  return places.length > 0
    ? [`Masked ${count(secrets.length, "secret")}: ${places.slice(0, 10).join(", ")}.`]
    : [];
}
