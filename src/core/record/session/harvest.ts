import { asObject, isObject } from "../../base/json/value.ts";
import { harvestYield } from "../harvest.ts";
import { entriesIn, inWords } from "./item.ts";
import type { StoredFields } from "./stored.ts";

interface Moment {
  readonly shape: string;
  readonly note: string;
  readonly quote: string;
}

export interface Harvest {
  readonly yield: string;
  /** The tool took the moments from the transcript. */
  readonly mined: boolean;
  readonly compacted: boolean;
  readonly moments: readonly Moment[];
}

export function toHarvest(record: StoredFields): Harvest {
  const { harvest } = record;
  const { mined, compacted, items } = asObject(harvest);
  const moments = entriesIn(isObject(harvest) ? items : harvest).map((item): Moment => {
    const { shape, note, quote } = asObject(item);
    // A plain string is taken as a note, since nothing says that it is word for word.
    const hasParts = inWords(note) !== "" || inWords(quote) !== "";
    return { shape: inWords(shape), note: inWords(hasParts ? note : item), quote: inWords(quote) };
  });
  return { yield: harvestYield(record), mined: mined === true, compacted: compacted === true, moments };
}
