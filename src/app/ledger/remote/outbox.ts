import { clonePath } from "../../../io/base/state/stores.ts";
import { git } from "../../../io/git/command.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { type Repository } from "../../../io/git/repository.ts";
import { reviewBranches } from "./review-branches.ts";
import { upstreamOf } from "./upstream.ts";

interface Outbox {
  /** The tips of the branches that have unpushed commits. They change with every write. */
  tips: string[];
  /** When each waiting commit was made. */
  times: number[];
}

export const delivererLock = (repo: Repository): string => clonePath(repo, "delivererLock");

export const hasRemote = ({ config }: Repository): boolean =>
  [...config.keys()].some((key) => /^remote\..+\.url$/.test(key));

/** The commits that the remote has not got, as far as this machine knows. */
export async function readOutbox(repo: Repository): Promise<Outbox> {
  if (!hasRemote(repo)) return { tips: [], times: [] };
  const refs = await readRefs(repo);
  const upstream = upstreamOf(repo, refs.branch);
  if (!upstream) return { tips: [], times: [] };
  const reviews = reviewBranches(repo, refs);
  const delivered = [
    refs.all.get(upstream.seen),
    refs.all.get(upstream.tracking),
    ...reviews.map(({ remote }) => remote),
  ].filter((oid) => oid !== undefined);
  const tips = [refs.head, ...reviews.map(({ local }) => local)]
    .filter((oid) => oid !== undefined)
    .filter((oid) => !delivered.includes(oid));
  if (tips.length === 0) return { tips, times: [] };
  // The author's time, because a replay gives a commit a new committer's time.
  const listing = await git(repo, [
    "log",
    "--format=%at",
    ...tips,
    ...delivered.map((oid) => `^${oid}`),
    "--",
  ]);
  return {
    tips,
    times: listing
      .split("\n")
      .filter(Boolean)
      .map((seconds) => Number(seconds) * 1000),
  };
}
