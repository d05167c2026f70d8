import { basename, dirname } from "node:path";
import { type Claim, newerVersions, type Verdict } from "../../core/wrap/claims.ts";
import { attempt, listFolder, statOf } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { lastCommitOf, subjectOf } from "../../io/git/work-repository.ts";

/** Checks each claim against git and the disk. `host.cwd` is the session's folder. */
export async function ground(host: Host, git: { root: string } | null, claims: Claim[]): Promise<Verdict[]> {
  const place = git && { host, root: git.root };
  const verdicts: Verdict[] = [];
  for (const claim of claims) {
    if (claim.kind === "commit") {
      const detail = place ? await subjectOf(place, claim.target) : undefined;
      verdicts.push({ ...claim, verified: detail !== undefined, detail, newer: [] });
      continue;
    }
    // With or without a line number, from the folder or from the root.
    const paths = [claim.target, claim.target.replace(/[:#]L?\d[\d:L-]*$/, "")].flatMap((path) =>
      [host.cwd, git?.root ?? host.cwd].map((cwd) => resolvePath({ ...host, cwd }, path)),
    );
    const found = paths.find((path) => attempt(() => statOf(path)));
    const path = found ?? paths[2] ?? "";
    const removal = !found && place ? await lastCommitOf(place, path) : undefined;
    const siblings = attempt(() => listFolder(dirname(path)).map(({ name }) => name)) ?? [];
    verdicts.push({
      ...claim,
      verified: Boolean(found ?? removal),
      detail: removal && `gone from the disk; git has it, last changed in ${removal}`,
      newer: newerVersions(basename(path), siblings),
    });
  }
  return verdicts;
}
