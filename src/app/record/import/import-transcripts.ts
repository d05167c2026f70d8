import { basename } from "node:path";
import { LedgerError, messageOf, systemCode } from "../../../core/base/errors.ts";
import { groupBy } from "../../../core/base/group.ts";
import { compareText, type JsonObject } from "../../../core/base/json/value.ts";
import { count } from "../../../core/base/text.ts";
import { isUuid, UUID_SOURCE } from "../../../core/base/uuid.ts";
import { mineHarvest } from "../../../core/harness/conversation/harvest.ts";
import { isHeadless, type Trace } from "../../../core/harness/conversation/trace.ts";
import { LINE_HARNESSES } from "../../../core/harness/read-transcript.ts";
import { bindingFacts, processOf, wasAttended } from "../../../core/machine/bound-sessions.ts";
import { liveSession } from "../../../core/machine/machine.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { combineFacts } from "../../../core/record/facts/apply-facts.ts";
import { withMined } from "../../../core/record/harvest.ts";
import { cleanId, idKey } from "../../../core/record/id.ts";
import { fingerprint } from "../../../io/base/files.ts";
import {
  type Database,
  databasesHere,
  listSessions,
  readMessages,
  whyNotRead,
} from "../../harness/databases.ts";
import { entriesOfFile, flawsOf, readFile, whyUnreadable } from "../../harness/files.ts";
import { databaseAt, filesAt, ownTranscripts } from "../../harness/stores.ts";
import { factsOfTrace, withDay } from "../../harness/trace-facts.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { factsWrite } from "../../ledger/write/write-facts.ts";
import { type Survey, surveyWhatAnswers } from "../../machine/survey.ts";
import { type Imported, type ImportRun, type Job, runJobs } from "./import-run.ts";
import { shareRepos } from "./share-repos.ts";

type Mark = [key: string, state: string];

/** One session in its files or its database, with the marks that those get once it is imported. */
interface FoundSession {
  trace: Trace;
  path: string;
  marks: Mark[];
  mine: () => JsonObject[];
}

/** `paths` are files or folders; without any, the harnesses' own folders are read. */
export async function importTranscripts(run: ImportRun, paths: string[]): Promise<Outcome<Imported>> {
  const { host } = run;
  const survey = await surveyWhatAnswers(host);
  const files =
    paths.length > 0 ? paths.flatMap(filesAt) : LINE_HARNESSES.flatMap((one) => ownTranscripts(host, one));
  const databases = paths.length > 0 ? files.flatMap(databaseAt) : databasesHere(survey);
  // A file that was imported with no recap, or under another policy, is read again.
  const { policy, keepsNoWords } = await rulebookOnDisk(run.target.ledger.root);
  const { recap } = policy;
  if (run.data.harvest && keepsNoWords) {
    throw new LedgerError(
      "config",
      `A harvest quotes conversations, and the policy's recap is "facts". Nothing was written.`,
      {
        hint: "Leave out --harvest. If the ledger is private, `sessledger init --recap words` allows quotes.",
      },
    );
  }
  const families = [
    ...groupBy(files.filter((path) => databaseAt(path).length === 0).sort(), familyOf).values(),
  ];
  const found: FoundSession[] = [];
  for (const [index, family] of families.entries()) {
    if (index % 100 === 0) host.progress(`reading ${index + 1} of ${count(families.length, "transcript")}`);
    const marks = family.map((path): Mark => [path, `${fingerprint(path)} ${recap}`]);
    if (marks.some(([path, state]) => run.readMarks.marks.get(path) !== state)) {
      found.push(...sessionsInFiles(run, survey, marks));
    } else run.data.files_skipped += family.length;
  }
  for (const database of databases) found.push(...(await sessionsInDatabase(run, survey, database, recap)));
  const outcome = await runJobs(
    run,
    [...bySession(found)].map(([id, group]) => ({
      file: group[0]?.path ?? "",
      marks: group.flatMap(({ marks }) => marks),
      work: () => importSession(run, survey, id, group),
    })),
  );
  await shareRepos(run);
  return outcome;
}

const ID_IN_PATH = new RegExp(UUID_SOURCE, "g");

/** The files that bear one id in their name or their folder are read together, since a recap tells of them all. */
const familyOf = (path: string): string =>
  basename(path).match(ID_IN_PATH)?.[0] ?? path.match(ID_IN_PATH)?.at(-1) ?? path;

function sessionsInFiles(run: ImportRun, survey: Survey, marks: Mark[]): FoundSession[] {
  const found = new Map<Trace, FoundSession>();
  // A session that goes on in a later file is one trace, and each subagent's file is its own.
  const continued = new Map<string, Trace>();
  for (const mark of marks.toSorted(([a], [b]) => compareText(basename(a), basename(b)))) {
    const [path] = mark;
    for (const trace of tracesInFile(
      run,
      survey,
      mark,
      basename(path).includes(familyOf(path)) ? continued : new Map<string, Trace>(),
    )) {
      const one: FoundSession = found.get(trace) ?? {
        trace,
        path,
        marks: [],
        mine: () => one.marks.flatMap(([file]) => mineHarvest(entriesOfFile(survey, file, trace.id))),
      };
      one.marks.push(mark);
      found.set(trace, one);
    }
  }
  return [...found.values()];
}

function tracesInFile(
  { data, notices, readMarks }: ImportRun,
  survey: Survey,
  mark: Mark,
  into: Map<string, Trace>,
): Trace[] {
  const [path] = mark;
  try {
    const transcript = readFile(survey, path, into);
    const traces = transcript.traces.filter(({ id }) => isUuid(cleanId(id)));
    const why = traces.length === 0 && whyUnreadable(path, transcript);
    if (why) data.left_out.push({ file: path, reason: `It cannot be read: ${why}.` });
    else notices.push(...flawsOf(path, transcript));
    if (traces.length === 0 && !why) {
      data.empty++;
      readMarks.marks.set(...mark);
    }
    // Some versions of a harness copy a resumed session's lines into the new session's file.
    const own = traces.filter(({ id }) => basename(path).includes(id));
    return own.length > 0 ? own : traces;
  } catch (error) {
    if (!systemCode(error)) throw error;
    data.left_out.push({ file: path, reason: `It cannot be read: ${messageOf(error)}.` });
    return [];
  }
}

async function sessionsInDatabase(
  { data, notices, readMarks }: ImportRun,
  survey: Survey,
  database: Database,
  recap: string,
): Promise<FoundSession[]> {
  const { path } = database;
  const { listed, others, unreadable } = await listSessions(survey, [database]);
  data.not_coding += others;
  const leaveOut = (reason: string): [] => {
    data.left_out.push({ file: path, reason: `It ${reason}` });
    notices.push(`${path} ${reason}`);
    return [];
  };
  for (const { reason } of unreadable) leaveOut(reason);
  const markOf = ({ id, lastTime, ending, titles }: Trace): Mark => [
    `${path} ${id}`,
    [lastTime, ending, titles.generated?.length, recap].join(),
  ];
  const changed = listed
    .map(({ trace }) => trace)
    .filter((trace) => readMarks.marks.get(markOf(trace)[0]) !== markOf(trace)[1]);
  data.unchanged += listed.length - changed.length;
  if (changed.length === 0) return [];
  const mined = new Map<string, JsonObject[]>();
  const traces = await readMessages(
    database,
    changed,
    (id, entries) => data.harvest && mined.set(id, mineHarvest(entries)),
  ).catch((error: unknown) => leaveOut(whyNotRead(database.harness, error)));
  return traces.map((trace) => ({
    trace,
    path,
    marks: [markOf(trace)],
    mine: () => mined.get(trace.id) ?? [],
  }));
}

/** Groups each session's files, and its subagents' at any depth, oldest session first. */
function bySession(found: FoundSession[]): Map<string, FoundSession[]> {
  const parents = new Map(found.map(({ trace }) => [cleanId(trace.id), trace.subagentOf]));
  const oldestFirst = found.toSorted((a, b) => (a.trace.firstTime ?? 0) - (b.trace.firstTime ?? 0));
  return groupBy(oldestFirst, (one) => {
    let id = cleanId(one.trace.id);
    for (let depth = 0; depth < 16 && parents.get(id); depth++) id = cleanId(parents.get(id) ?? id);
    return id;
  });
}

async function importSession(
  { target, ...run }: ImportRun,
  survey: Survey,
  id: string,
  group: FoundSession[],
): ReturnType<Job["work"]> {
  const own = group.filter(({ trace }) => !trace.subagentOnly && !trace.subagentOf);
  const subagents = group.filter((one) => !own.includes(one)).map(({ trace }) => trace);
  const bound = survey.sessions.get(idKey(id));
  if (own.length > 0 && own.every(({ trace }) => isHeadless(trace)) && !(bound && wasAttended(bound))) {
    return "headless";
  }
  // Binding lines that are all headless prove nothing if one of those runs resumed the session.
  if (bound?.headless && !bound.lines.some(({ source }) => source === "resume")) return "headless";
  if (own.length > 0 && !own.some(({ trace }) => trace.used)) return "empty";

  let facts = {};
  // A harness may start a second file for a session and never use it.
  for (const { trace, path } of own.filter((one) => one.trace.used)) {
    facts = combineFacts(
      facts,
      await factsOfTrace(survey, trace, { path, subagents, presence: presenceOf(survey, id, bound) }),
    );
  }
  const [first, ...others] = subagents;
  if (own.length === 0 && first) {
    const { files_touched, commits, related, published } = await factsOfTrace(survey, first, {
      subagents: others,
    });
    facts = { files_touched, commits, related, published };
  } else if (bound) facts = combineFacts(facts, withDay(bindingFacts(bound)));
  const runs = liveSession(survey, id) ?? (bound && processOf(bound, survey.processes));
  const { harvest } = run.data;
  const mined = harvest ? own.flatMap(({ mine }) => mine()) : [];
  if (harvest) harvest.mined += mined.length;
  const imported = { status: runs ? "in_progress" : "unreviewed", mustExist: own.length === 0 } as const;
  const compacted = own.some(({ trace }) => trace.compacted);
  const write = factsWrite(target, { id, idSource: "transcript", facts, imported }, (record) =>
    mined.length > 0 ? withMined(record, mined, compacted) : record,
  );
  return { ...write, seenIn: [...(write.seenIn ?? []), ...group.map(({ trace }) => trace.cwd)] };
}
