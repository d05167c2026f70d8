import { askGit, git } from "./command.ts";
import type { Repository } from "./repository.ts";
import { readRequired } from "./trees.ts";

export interface Signature {
  name: string;
  email: string;
  /** Seconds since 1970. */
  timestamp: number;
  /** Minutes behind UTC. */
  timezoneOffset: number;
}

export interface Commit {
  oid: string;
  parents: string[];
  author: Signature;
  message: string;
}

export async function readCommit(repo: Repository, oid: string): Promise<Commit> {
  const raw = (await readRequired(repo, oid)).toString();
  const headers = raw.slice(0, raw.indexOf("\n\n"));
  const [, name = "", email = "", time, sign, hours, minutes] =
    /^author (.*?) ?<(.*)> (\d+) ([+-])(\d\d)(\d\d)$/m.exec(headers) ?? [];
  const offset = (Number(hours ?? 0) * 60 + Number(minutes ?? 0)) * (sign === "+" ? -1 : 1);
  return {
    oid,
    parents: [...headers.matchAll(/^parent (\w+)$/gm)].map(([, parent = ""]) => parent),
    author: { name, email, timestamp: Number(time ?? 0), timezoneOffset: offset || 0 },
    message: raw.slice(headers.length + 2),
  };
}

function range(tip: string, excluded: (string | undefined)[]): string[] {
  return [tip, ...excluded.flatMap((commit) => (commit ? `^${commit}` : [])), "--"];
}

/** The commits that only `tip` has, oldest first. */
export async function commitsOnlyIn(
  repo: Repository,
  tip: string,
  excluded: (string | undefined)[],
): Promise<Commit[]> {
  const listing = await git(repo, ["rev-list", "--topo-order", "--reverse", ...range(tip, excluded)]);
  return Promise.all(
    listing
      .split("\n")
      .filter(Boolean)
      .map((oid) => readCommit(repo, oid)),
  );
}

export async function countOnlyIn(
  repo: Repository,
  tip: string,
  excluded: (string | undefined)[],
): Promise<number> {
  return Number(await git(repo, ["rev-list", "--count", ...range(tip, excluded)]));
}

/** The newest commit that `first` shares with any of the others. */
export async function mergeBase(
  repo: Repository,
  first: string | undefined,
  ...others: (string | undefined)[]
): Promise<string | undefined> {
  const known = others.filter((commit) => commit !== undefined);
  if (first === undefined || known.length === 0) return undefined;
  return known.includes(first) ? first : askGit(repo, ["merge-base", first, ...known]);
}

export async function isAncestor(
  repo: Repository,
  older: string,
  newer: string | undefined,
): Promise<boolean> {
  return (await mergeBase(repo, older, newer)) === older;
}

export async function hasCommit(repo: Repository, oid: string): Promise<boolean> {
  return (await repo.readObject(`${oid}^{commit}`, 0)) !== undefined;
}

/** The latest commits that changed some paths, with the blob before and after each. A rename among them is one change. */
export async function versionsOf(
  repo: Repository,
  paths: string[],
  limit: number,
): Promise<{ commit: string; time: number; author: string; before?: string; after?: string }[]> {
  const format = [
    "--format=%x00%H %at %an",
    "--raw",
    "--root",
    "--no-abbrev",
    "--no-renames",
    "--no-follow",
    "--no-color",
  ];
  const log = await askGit(repo, ["log", `--max-count=${limit}`, ...format, "--", ...paths]);
  return (log ?? "")
    .split("\0")
    .slice(1)
    .map((entry) => {
      const [, commit = "", seconds, author = ""] = /^(\w+) (\d+) (.*)/.exec(entry) ?? [];
      const sides = [...entry.matchAll(/^:\d+ \d+ (\w+) (\w+) /gm)];
      const blob = (side: number) => sides.map((match) => match[side]).find((oid) => !/^0+$/.test(oid ?? ""));
      return { commit, time: Number(seconds) * 1000, author, before: blob(1), after: blob(2) };
    });
}
