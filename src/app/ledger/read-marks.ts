import { cloneCache } from "../../io/base/state/cache.ts";
import type { Ledger } from "./ledger.ts";

/** For each file or session that a sweep or an import has read, a mark that changes whenever that source does. */
export interface ReadMarks {
  marks: Map<string, string>;
  save(): Promise<void>;
}

/** Losing the marks only costs a second reading. */
export async function openReadMarks(
  ledger: Ledger,
  name: "swept" | "imported" | "harvested",
): Promise<ReadMarks> {
  // Asked again when saving, because the first write may have created the repository.
  const cache = async () => {
    const repo = await ledger.repository();
    return repo && cloneCache<Map<string, string>>(repo, name);
  };
  const marks = (await cache())?.read()?.value ?? new Map<string, string>();
  return { marks, save: async () => (await cache())?.write(marks, undefined) };
}
