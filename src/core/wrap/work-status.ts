/** A path that the head or the index knows, and that `git status` lists. */
interface TrackedChange {
  path: string;
  /** Its mode and object in the head, as `git update-index --index-info` takes them. Zeros for a new file. */
  inHead: string;
  isStaged: boolean;
  /** Whether the file on disk differs from the index. */
  isEdited: boolean;
  /** Gone from the disk, or taken out of the index with `git rm --cached`. */
  isRemoved: boolean;
}

export interface WorkStatus {
  tracked: TrackedChange[];
  /** A repository inside this one ends in a slash. */
  untracked: string[];
  unmerged: string[];
  /** Submodules with uncommitted work of their own, which no commit here can take. */
  dirtySubmodules: string[];
}

/** Reads `git status --porcelain=v2 -z --no-renames`. */
export function readStatus(listing: string): WorkStatus {
  const status: WorkStatus = { tracked: [], untracked: [], unmerged: [], dirtySubmodules: [] };
  for (const entry of listing.split("\0")) {
    const fields = entry.split(" ");
    const [kind, [index, disk] = "", submodule = "", headMode, , , headObject] = fields;
    if (kind === "?") status.untracked.push(fields.slice(1).join(" "));
    if (kind === "u") status.unmerged.push(fields.slice(10).join(" "));
    if (kind !== "1") continue;
    const path = fields.slice(8).join(" ");
    if (index === "." && disk === "M" && submodule.startsWith("S.")) status.dirtySubmodules.push(path);
    else {
      status.tracked.push({
        path,
        inHead: `${headMode} ${headObject}`,
        isStaged: index !== ".",
        isEdited: disk !== ".",
        isRemoved: disk === "D" || (index === "D" && disk === "."),
      });
    }
  }
  return status;
}

export function changedPaths({ tracked, untracked, unmerged, dirtySubmodules }: WorkStatus): string[] {
  return [...new Set([...tracked.map(({ path }) => path), ...unmerged, ...dirtySubmodules, ...untracked])];
}
