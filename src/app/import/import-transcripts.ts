import { basename, join } from "node:path";
import { messageOf, systemCode } from "../../core/errors.ts";
import { groupBy } from "../../core/group.ts";
import { combineFacts } from "../../core/record/facts.ts";
import { cleanId, idKey, isUuid } from "../../core/record/id.ts";
import { count } from "../../core/render/text.ts";
import { bindingFacts, processOf } from "../../core/terminal/bound-sessions.ts";
import { mineHarvest, withMined } from "../../core/transcript/mine-harvest.ts";
import { readTranscript } from "../../core/transcript/read-transcript.ts";
import { isFolder, statOf } from "../../io/files.ts";
import { filesBelow, transcriptFolders } from "../../io/harness-files.ts";
import { hermesDatabases } from "../../io/hermes.ts";
import { readLines } from "../../io/lines.ts";
import { hermesSessions, type Located } from "../capture/hermes-sessions.ts";
import { type Survey, surveyMachine } from "../capture/survey.ts";
import { factsWrite } from "../capture/write-facts.ts";
import type { Outcome } from "../outcome.ts";
import { damage, factsOfTrace } from "../transcript-facts.ts";
import { changedFiles, type Imported, type ImportRun, type Job, runJobs } from "./import-run.ts";

type Marked = Located & { mark: [string, string] };

/** `paths` are files or folders; without any, the harnesses' own folders are read. */
export async function importTranscripts(run: ImportRun, paths: string[]): Promise<Outcome<Imported>> {
  const { host } = run;
  const files =
    paths.length > 0
      ? paths.flatMap(filesAt)
      : [...Object.values(transcriptFolders(host)).flat().flatMap(filesAt), ...hermesDatabases(host)];
  const isDatabase = (path: string): boolean => path.endsWith(".db");
  const changed = changedFiles(run, files.filter((path) => !isDatabase(path)).sort());
  const found = changed.flatMap((mark, index) => {
    if (index % 100 === 0) host.progress(`reading ${index + 1} of ${count(changed.length, "file")}`);
    return readFile(run, mark);
  });
  for (const one of await hermesSessions(host, run.notices, files.filter(isDatabase))) {
    const { id, lastTime, ending, titles } = one.trace;
    const mark: [string, string] = [`${one.path} ${id}`, [lastTime, ending, titles.generated?.length].join()];
    if (run.handled.marks.get(mark[0]) === mark[1]) run.data.unchanged++;
    else found.push({ ...one, mark });
  }
  const survey = await surveyMachine(host);
  return runJobs(
    run,
    [...bySession(found)].map(([id, group]) => ({
      file: group[0]?.path ?? "",
      marks: group.map(({ mark }) => mark),
      work: () => importSession(run, survey, id, group),
    })),
  );
}

function filesAt(path: string): string[] {
  if (!isFolder(path)) return statOf(path) ? [path] : [];
  // A harness's home also holds prompt histories, which name sessions and are no transcripts.
  const inner = ["projects", "sessions", "archived_sessions", "profiles", "state.db"]
    .map((name) => join(path, name))
    .filter((entry) => statOf(entry));
  const files = (inner.length > 0 ? inner : [path]).flatMap((entry) =>
    isFolder(entry) ? filesBelow(entry) : entry,
  );
  return files.filter((file) => file.endsWith(".jsonl") || basename(file) === "state.db");
}

function readFile({ data, notices, handled }: ImportRun, mark: [string, string]): Marked[] {
  const [path] = mark;
  try {
    const transcript = readTranscript(readLines(path));
    notices.push(...damage(path, transcript));
    const traces = transcript.traces.filter(({ id }) => isUuid(cleanId(id)));
    // Older releases copy a resumed session's lines into the new session's file.
    const own = traces.filter(({ id }) => basename(path).includes(id));
    if (traces.length === 0) {
      data.empty++;
      handled.marks.set(...mark);
    }
    return (own.length > 0 ? own : traces).map((trace) => ({ trace, path, mark }));
  } catch (error) {
    if (!systemCode(error)) throw error;
    data.left_out.push({ file: path, reason: messageOf(error) });
    return [];
  }
}

/** Groups each session's files, and its subagents' at any depth, oldest session first. */
function bySession(found: Marked[]): Map<string, Marked[]> {
  const parents = new Map(found.map(({ trace }) => [cleanId(trace.id), trace.subagentOf]));
  const oldestFirst = found.toSorted((a, b) => (a.trace.firstTime ?? 0) - (b.trace.firstTime ?? 0));
  return groupBy(oldestFirst, (one) => {
    let id = cleanId(one.trace.id);
    for (let depth = 0; depth < 16 && parents.get(id); depth++) id = cleanId(parents.get(id) ?? id);
    return id;
  });
}

async function importSession(
  { host, target, ...run }: ImportRun,
  survey: Survey,
  id: string,
  group: Marked[],
): ReturnType<Job["work"]> {
  const own = group.filter(({ trace }) => !trace.subagentOnly && !trace.subagentOf);
  const subagents = group.filter((one) => !own.includes(one)).map(({ trace }) => trace);
  const bound = survey.sessions.get(idKey(id));
  if (group.some(({ trace }) => run.isExcluded(trace.cwd))) return "excluded";
  if (bound?.headless || own.some(({ trace }) => trace.headless)) return "headless";
  if (own.length > 0 && !own.some(({ trace }) => trace.used)) return "empty";

  let facts = {};
  for (const { trace, path } of own) {
    facts = combineFacts(facts, await factsOfTrace(host, trace, { path, subagents }));
  }
  const [first] = subagents;
  if (own.length === 0 && first) {
    const { files_touched, commits, related } = await factsOfTrace(host, first, { subagents });
    facts = { files_touched, commits, related };
  } else if (bound) facts = combineFacts(facts, bindingFacts(bound));
  const runs =
    survey.live.some((one) => idKey(one.id) === idKey(id)) || (bound && processOf(bound, survey.processes));
  const { harvest } = run.data;
  const readable = harvest ? own.filter(({ trace }) => trace.harness !== "hermes") : [];
  const mined = readable.flatMap(({ path, trace }) => mineHarvest(readLines(path), trace.id));
  if (harvest) harvest.mined += mined.length;
  const imported = { status: runs ? "in_progress" : "unreviewed", mustExist: own.length === 0 } as const;
  return factsWrite(target, { id, idSource: "transcript", facts, imported }, (record) =>
    mined.length > 0
      ? withMined(
          record,
          mined,
          own.some(({ trace }) => trace.compacted),
        )
      : record,
  );
}
