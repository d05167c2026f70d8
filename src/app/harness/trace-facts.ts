import { isAbsolute } from "node:path";
import { timeOf } from "../../core/base/dates.ts";
import { groupBy } from "../../core/base/group.ts";
import type { JsonObject } from "../../core/base/json/value.ts";
import { once } from "../../core/base/once.ts";
import type { Trace } from "../../core/harness/conversation/trace.ts";
import { commitsOf, quietFolders } from "../../core/record/facts/commits.ts";
import type { Presence } from "../../core/record/facts/recap.ts";
import { type Checkout, type FromGit, toFacts } from "../../core/record/facts/to-facts.ts";
import { localDayOf } from "../../io/base/clock.ts";
import { attempt, isFolder } from "../../io/base/files.ts";
import { resolvePath } from "../../io/base/host.ts";
import { checkoutAround, filesOfCommits, readReflog } from "../../io/git/work-history.ts";
import type { DiskReader } from "./disk-reader.ts";

/** A session's facts, with what only this machine can add: its repositories, and the day on its calendar. */
export async function factsOfTrace(
  reader: DiskReader,
  trace: Trace,
  { path, subagents = [], presence }: { path?: string; subagents?: Trace[]; presence?: Presence } = {},
): Promise<JsonObject> {
  return withDay(
    toFacts(trace, { path, subagents, presence, ...(await readFromGit(reader, trace, subagents)) }),
  );
}

export function withDay(facts: JsonObject): JsonObject {
  const started = timeOf(facts.started_at);
  return { ...facts, date: started === undefined ? undefined : localDayOf(started) };
}

async function checkoutOf({ host, checkouts }: DiskReader, named: string): Promise<Checkout | undefined> {
  const folder = named.startsWith("~") ? resolvePath(host, named) : named;
  const isHere = isAbsolute(folder) && attempt(() => isFolder(folder));
  return isHere ? once(checkouts, folder, () => checkoutAround(host, folder)) : undefined;
}

async function readFromGit(reader: DiskReader, trace: Trace, subagents: Trace[]): Promise<FromGit> {
  const { host } = reader;
  const attempts = [trace, ...subagents]
    .flatMap(({ commitAttempts }) => commitAttempts)
    .sort((a, b) => (a.to ?? 0) - (b.to ?? 0));
  const folders = [
    trace.cwd,
    trace.projectFolder,
    ...[trace, ...subagents].flatMap(({ issues }) => issues.map(({ folder }) => folder)),
    ...attempts.flatMap(({ steps }) => steps.map(({ folder }) => folder)),
  ];
  const checkouts: FromGit["checkouts"] = new Map();
  for (const folder of new Set(folders)) if (folder) checkouts.set(folder, await checkoutOf(reader, folder));

  const reflogs: Parameters<typeof commitsOf>[1] = new Map();
  for (const folder of new Set(attempts.flatMap(quietFolders))) {
    const root = checkouts.get(folder)?.root;
    if (root) reflogs.set(folder, await once(reader.reflogs, root, () => readReflog(host, root)));
  }
  const commits: FromGit["commits"] = attempts.flatMap((one) =>
    commitsOf(one, reflogs).map((commit) => ({ ...commit, bySubagent: !trace.commitAttempts.includes(one) })),
  );
  for (const [root, made] of groupBy(commits, ({ folder = "" }) => checkouts.get(folder)?.root)) {
    const files = [...(await filesOfCommits(host, root, [...new Set(made.map(({ sha }) => sha))]))];
    for (const commit of made) commit.files = files.find(([sha]) => sha.startsWith(commit.sha))?.[1];
  }
  return { checkouts, commits };
}
