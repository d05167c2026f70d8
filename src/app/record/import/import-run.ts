import { count } from "../../../core/base/text.ts";
import { MINED_SHAPES } from "../../../core/harness/conversation/harvest.ts";
import { fingerprint } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { openReadMarks, type ReadMarks } from "../../ledger/read-marks.ts";
import type { FactsTarget } from "../../ledger/write/write-facts.ts";
import { type Attempt, attemptWrites } from "../../ledger/write/write-many.ts";
import type { Write } from "../../ledger/write/write-record.ts";

/** Batches grow, so that the first records show soon and other writers never wait long. */
const [FIRST_BATCH, LARGEST_BATCH] = [20, 320];

const COUNTED_AS = { removed: "removed", excluded: "excluded", "folder-unknown": "folder_unknown" } as const;

export interface Imported {
  created: number;
  updated: number;
  /** Sessions that were read and added nothing. */
  unchanged: number;
  /** Files that have not changed since the last import, and were not read. */
  files_skipped: number;
  empty: number;
  headless: number;
  excluded: number;
  /** Sessions that may have run in an excluded folder. */
  folder_unknown: number;
  /** Chats, mail and scheduled jobs, which some harnesses store beside coding sessions. */
  not_coding: number;
  /** With --harvest: the moments that were mined, and the shapes that were looked for. */
  harvest?: { mined: number; shapes: string[] };
  /** Sessions whose record was removed for good. */
  removed: number;
  left_out: { file: string; reason: string }[];
}

export interface ImportRun extends Outcome<Imported> {
  host: Host;
  target: FactsTarget;
  readMarks: ReadMarks;
}

/** One session to import, with the marks that its files get once that is done. */
export interface Job {
  file: string;
  marks: [key: string, mark: string][];
  work(): Promise<Write | "empty" | "headless">;
}

export async function startImport(target: FactsTarget, harvest = false): Promise<ImportRun> {
  const { host } = target.ledger;
  const data = {
    created: 0,
    updated: 0,
    unchanged: 0,
    files_skipped: 0,
    empty: 0,
    headless: 0,
    excluded: 0,
    folder_unknown: 0,
    not_coding: 0,
    removed: 0,
    left_out: [],
    harvest: harvest ? { mined: 0, shapes: [...MINED_SHAPES] } : undefined,
  };
  return {
    host,
    target,
    data,
    findings: [],
    notices: [],
    readMarks: await openReadMarks(target.ledger, harvest ? "harvested" : "imported"),
  };
}

/** The files that have changed since they were imported, each with its mark as it is before reading. */
export function changedFiles(
  { readMarks, data }: ImportRun,
  paths: string[],
): [path: string, mark: string][] {
  const changed = paths
    .map((path): [string, string] => [path, fingerprint(path)])
    .filter(([path, mark]) => readMarks.marks.get(path) !== mark);
  data.files_skipped += paths.length - changed.length;
  return changed;
}

/** Each session is a commit of its own, so an import that is interrupted goes on where it stopped. */
export async function runJobs(run: ImportRun, jobs: Job[]): Promise<Outcome<Imported>> {
  const { host, target, readMarks, data, notices } = run;
  for (let [done, size] = [0, FIRST_BATCH]; done < jobs.length; size = Math.min(size * 2, LARGEST_BATCH)) {
    const due: [Job, Write][] = [];
    for (const job of jobs.slice(done, (done += size))) {
      const work = await job.work();
      if (typeof work === "string") note(run, job, work);
      else due.push([job, work]);
    }
    const attempts = await attemptWrites(
      target.ledger,
      due.map(([, write]) => write),
    );
    due.forEach(([job], at) => note(run, job, attempts[at] as Attempt));
    if (!target.dryRun) await readMarks.save();
    host.progress(`${Math.min(done, jobs.length)} of ${count(jobs.length, "session")} done`);
  }
  return { data, findings: [], notices };
}

function note(
  { data, notices, readMarks }: ImportRun,
  { file, marks }: Job,
  result: Attempt | "empty" | "headless",
): void {
  if (typeof result === "string") data[result]++;
  else if ("problem" in result) data.left_out.push({ file, reason: result.problem });
  else if (result.written.keptOut) data[COUNTED_AS[result.written.keptOut]]++;
  else {
    data[result.written.created ? "created" : result.written.changed ? "updated" : "unchanged"]++;
    notices.push(...result.notices);
  }
  // What was excluded or refused is looked at again next time.
  if (
    typeof result === "string" ||
    ("written" in result && (result.written.keptOut ?? "removed") === "removed")
  ) {
    for (const [key, mark] of marks) readMarks.marks.set(key, mark);
  }
}
