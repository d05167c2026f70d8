import { mkdirSync } from "node:fs";
import * as z from "zod/mini";
import { shortlistsOf } from "../../../core/questions/brief/shortlist.ts";
import { cloneHome, clonePath } from "../../../io/base/state/stores.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { tryLock } from "../../../io/machine/lock.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import { requireRepository } from "../../ledger/ledger.ts";
import { useCase } from "../../ledger/use-case.ts";
import { shortlistsCache } from "./shortlists.ts";

/** Seventy agents may start at once after a reboot, and one renewal serves them all. */
export const renewShortlists = useCase(z.strictObject({}), async (ledger): Promise<void> => {
  const repo = await requireRepository(ledger);
  // The commit is read first, so that whatever lands meanwhile counts as changed since.
  const { head: commit } = await readRefs(repo);
  mkdirSync(cloneHome(repo), { recursive: true });
  const release = commit && tryLock(ledger.host, clonePath(repo, "shortlistsLock"));
  if (!release) return;
  try {
    const lists = [...shortlistsOf((await openCatalogue(ledger)).find())];
    shortlistsCache(ledger).write(
      new Map(lists.map(([place, some]) => [place, some.map(({ path }) => path)])),
      commit,
    );
  } finally {
    release();
  }
});
