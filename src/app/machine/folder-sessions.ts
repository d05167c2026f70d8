import { basename } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { isBelow } from "../../core/base/paths.ts";
import { type Lookup, plainLabel } from "../../core/ledger/catalogue/entry.ts";
import type { SessionSummary } from "../../core/record/session/summary.ts";
import { workBranch } from "../../core/record/session/threads.ts";
import { hostOfRemote, repoOfRemote } from "../../core/text/references/repo-name.ts";
import { isFolder, realPath } from "../../io/base/files.ts";
import { type Host } from "../../io/base/host.ts";
import { askGit } from "../../io/git/command.ts";
import { checkoutAround } from "../../io/git/work-history.ts";
import { isThisMachine } from "../../io/machine/this-machine.ts";

/** A folder's sessions are `catalogue.find([lookup]).filter(includes)`. */
export interface FolderSessions {
  /** Its `owner/repo`, or else its project. */
  name: string;
  /** The branch that is checked out there, unless it is the trunk. */
  branch?: string;
  lookup: Lookup;
  includes: (session: SessionSummary) => boolean;
}

/** Which records belong to the repository around a folder, from any of its work trees or subfolders. */
export async function sessionsOfFolder(host: Host, folder: string): Promise<FolderSessions> {
  if (!isFolder(folder)) {
    throw new LedgerError("usage", `${folder} is not a folder.`, { hint: "Name one that sessions work in." });
  }
  const [checkout, branch] = await Promise.all([
    checkoutAround(host, folder),
    askGit({ host, root: folder }, ["symbolic-ref", "--short", "-q", "HEAD"]),
  ]);
  const repo = repoOfRemote(checkout?.remoteUrl ?? "");
  const forge = hostOfRemote(checkout?.remoteUrl ?? "");
  const roots = checkout ? [checkout.project, checkout.root] : [realPath(folder, true), folder];
  const project = basename(roots[0] ?? folder);
  const includes = ({ repo: recorded, repoHost, cwd = "", host: ranOn }: SessionSummary): boolean => {
    if (repoHost && forge && repoHost !== forge) return false;
    if (recorded !== undefined) return plainLabel(recorded) === plainLabel(repo ?? "");
    // It may have run here before the repository had a remote.
    if (roots.some((root) => isBelow(root, cwd))) return true;
    // A checkout with no `owner/repo` matches by name, unless the session ran in a namesake on this machine.
    const isNamesake = isThisMachine(host, ranOn) && cwd.split("/").includes(project);
    return checkout !== undefined && repo === undefined && !isNamesake;
  };
  return {
    name: repo ?? project,
    branch: workBranch(branch || undefined),
    lookup: { place: repo ? [repo, project] : [project] },
    includes,
  };
}
