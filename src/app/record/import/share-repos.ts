import { groupBy } from "../../../core/base/group.ts";
import { withoutWorktree } from "../../../core/base/paths.ts";
import { count } from "../../../core/base/text.ts";
import { shortName } from "../../../core/machine/host-names.ts";
import { applyFacts } from "../../../core/record/facts/apply-facts.ts";
import { attempt, isFolder } from "../../../io/base/files.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import { isLedger } from "../../ledger/location.ts";
import { attemptWrites } from "../../ledger/write/write-many.ts";
import type { Write } from "../../ledger/write/write-record.ts";
import type { ImportRun } from "./import-run.ts";

/** Gives this machine's sessions whose folder has gone the repository that all others in that folder agree on. */
export async function shareRepos({ host, target, notices }: ImportRun): Promise<void> {
  const { ledger, dryRun } = target;
  if (dryRun || !isLedger(ledger.root)) return;
  const placed = (await openCatalogue(ledger)).find().filter(({ cwd }) => cwd);
  const byFolder = groupBy(placed, (one) => `${shortName(one.host ?? "")} ${withoutWorktree(one.cwd ?? "")}`);
  const writes = [...byFolder.values()].flatMap((sessions) => {
    const known = sessions.flatMap(({ repo }) => repo ?? []);
    if (new Set(known.map((repo) => repo.toLowerCase())).size !== 1) return [];
    return sessions
      .filter((one) => !one.repo && isThisMachine(host, one.host) && !attempt(() => isFolder(one.cwd ?? "")))
      .map(
        ({ id }): Write => ({
          id,
          verb: "import",
          route: "existing",
          edit: (stored = {}) => applyFacts(stored, stored.repo ? {} : { guessed_repo: known[0] }),
        }),
      );
  });
  const mended = (await attemptWrites(ledger, writes)).filter(
    (one) => "written" in one && one.written.changed,
  );
  if (mended.length > 0) {
    notices.push(`${count(mended.length, "session")} got the repository of the others in the same folder.`);
  }
}
