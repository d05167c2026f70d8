const ABSOLUTE = /^(?:[/\\~]|[A-Za-z]:[/\\])/;

/** Resolves as the session's machine would have, without asking this one. */
export function resolveIn(folder: string | undefined, path: string): string {
  if (ABSOLUTE.test(path) || !folder || !ABSOLUTE.test(folder)) return path;
  const separator = folder.includes("/") ? "/" : "\\";
  const parts = folder.replace(/[/\\]$/, "").split(separator);
  for (const part of path.split(separator === "/" ? "/" : /[/\\]/)) {
    if (part === ".." && parts.length > 1) parts.pop();
    else if (!["", ".", ".."].includes(part)) parts.push(part);
  }
  return parts.join(separator) || separator;
}

export function lastSegment(path: string): string | undefined {
  return path.split(/[/\\]/).findLast(Boolean);
}

export function parentOf(path: string): string {
  return path.replace(/\/[^/]*$/, "");
}

export function isBelow(folder: string, path: string): boolean {
  return `${path}/`.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The project's own folder, for a work tree that is kept inside it, as in `app/.worktrees/2`. */
export function withoutWorktree(folder: string): string {
  return folder.replace(/(?:[/\\]\.[\w-]+[/\\]|[/\\]\.)(?:git-?)?worktrees?[/\\].+/, "");
}
