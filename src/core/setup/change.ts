import { maskText } from "../secrets/mask.ts";

/** One file, or the crontab, before and after. Absent text stands for no file. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

/** The lines that go and come. A settings file may hold keys, so they are masked. */
export function changedLines({ before = "", after = "" }: FileChange): string[] {
  const [old, next] = [before, after].map((text) => text.split(/\r?\n/).filter(Boolean)) as [
    string[],
    string[],
  ];
  const only = (lines: string[], others: string[], sign: string): string[] => {
    const left = [...others];
    return lines
      .filter((line) => !left.includes(line) || !left.splice(left.indexOf(line), 1))
      .map((line) => `${sign} ${maskText(line)}`);
  };
  return [...only(old, next, "-"), ...only(next, old, "+")];
}
