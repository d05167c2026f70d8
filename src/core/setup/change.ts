import { maskText } from "../text/secrets/mask.ts";

/** One file, or the crontab, before and after. Absent text stands for no file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
  /** Shown in place of the lines of a long file that is all ours. */
  summary?: string;
  /** Makes the same change to a later text, for a file that its harness rewrites all the time. */
  redo?: (text: string | undefined) => string | undefined;
  /** That harness writes it only while it holds the folder `PATH.lock`. */
  isLocked?: boolean;
}

/** The removed and the added lines. A settings file may hold keys, so they are masked. */
export function changedLines({ before = "", after = "", summary }: FileChange): string[] {
  if (summary) return [`${after ? "+" : "-"} ${summary}`];
  const only = (text: string, other: string, sign: string): string[] => {
    const unmatched = other.split(/\r?\n/);
    return text.split(/\r?\n/).flatMap((line) => {
      const at = unmatched.indexOf(line);
      if (at >= 0) unmatched.splice(at, 1);
      return at >= 0 || line === "" ? [] : `${sign} ${maskText(line)}`;
    });
  };
  return [...only(before, after, "-"), ...only(after, before, "+")];
}
