import { LedgerError } from "../../../core/base/errors.ts";
import { asObject, asText, type JsonObject } from "../../../core/base/json/value.ts";
import { LINE_HARNESSES } from "../../../core/harness/read-transcript.ts";
import { panesNamed } from "../../../core/harness/terminal/pane.ts";
import { lineage } from "../../../core/harness/terminal/processes.ts";
import type { MachineBoard } from "../../../core/live/board/board.ts";
import { whereRuns } from "../../../core/live/board/where-runs.ts";
import { type BoardCursor, isOver } from "../../../core/live/watch/board-changes.ts";
import { type BoundSession, isPrompt } from "../../../core/machine/bound-sessions.ts";
import { wentOnAfterClosing } from "../../../core/record/edit/lifecycle.ts";
import { cleanId, idKey, isSessionId } from "../../../core/record/id.ts";
import { ambiguous, matchSessions } from "../../../core/record/session/match.ts";
import { isClosed, isOpen } from "../../../core/record/status.ts";
import { statOf } from "../../../io/base/files.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { exclusionTest, privacySettings } from "../../config/user-config.ts";
import { SILENCE_THAT_ENDS_MS } from "../../harness/databases.ts";
import { findFiles, type SessionFiles } from "../../harness/files.ts";
import { isServerCall } from "../../ledger/caller.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import { readWhole } from "../../ledger/catalogue/read-session.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findOccupant } from "../../machine/find-occupant.ts";
import { nameInTmux } from "../../machine/pane-name.ts";
import { gatherFacts } from "../../machine/session-facts.ts";
import type { Survey } from "../../machine/survey.ts";
import { resolveSession } from "../../record/resolve-session.ts";
import { livenessOf } from "./liveness.ts";

const KEPT_FIELDS = "status host harness cwd transcript tmux_session_name claude_session_name names".split(
  " ",
);

interface Candidate {
  id: string;
  harness: string;
  cwd?: string;
  /** When anything was last heard of it. */
  seen?: number;
}

/** A survey of the machine, with the ledger's records and the agent that watches, both by `idKey`. */
export type WatchSurvey = Survey & { records: Map<string, JsonObject>; caller?: string };

/** Keeps only the fields that name and locate each session, since a watcher holds them for days. */
export async function recordsToWatch(ledger: Ledger): Promise<WatchSurvey["records"]> {
  const catalogue = await openCatalogue(ledger);
  const records = new Map<string, JsonObject>();
  for (const { id, record } of readWhole(ledger.root, catalogue.find())) {
    const { closed_at, harvested_at } = asObject(record.metadata);
    const kept = Object.fromEntries(KEPT_FIELDS.map((field) => [field, asObject(record)[field]]));
    records.set(idKey(id), { ...kept, session_id: id, metadata: { closed_at, harvested_at } });
  }
  return records;
}

/** The sessions that have an open record of this machine, run now, or are in a harness's database, and `others`. */
async function sessionsHere(survey: WatchSurvey, others: BoundSession[]): Promise<Map<string, Candidate>> {
  const recorded = [...survey.records.values()]
    .filter(({ host, status }) => isOpen(status) && isThisMachine(survey.host, asText(host) ?? ""))
    .map(({ session_id, harness, cwd }) => ({
      id: asText(session_id) ?? "",
      harness: asText(harness) ?? "",
      cwd: asText(cwd),
    }));
  const listed = (await survey.listed()).filter(({ trace }) => !trace.subagentOf);
  const alsoBound = [...recorded, ...survey.live, ...listed.map(({ trace }) => trace)].flatMap(
    ({ id }) => survey.bound.get(id) ?? [],
  );
  const all: Candidate[] = [
    ...recorded,
    ...survey.live,
    ...[...others, ...alsoBound].map(({ id, harness, cwd, last }) => ({ id, harness, cwd, seen: last.time })),
    ...listed.map(({ trace: { id, harness, cwd, lastTime } }) => ({ id, harness, cwd, seen: lastTime })),
  ];
  const found = new Map<string, Candidate>();
  for (const one of all) found.set(idKey(one.id), { ...one, cwd: one.cwd ?? found.get(idKey(one.id))?.cwd });
  return found;
}

/** The transcripts or the database that hold a session's turns. */
export async function sourceOf(survey: WatchSurvey, id: string): Promise<SessionFiles | undefined> {
  const listed = (await survey.listed()).find(({ trace }) => trace.id === id);
  if (listed) return { paths: [listed.path], harness: listed.harness.name };
  const found = findFiles(survey, id);
  if (found) return found;
  // A hook or a record may know of a transcript in another home.
  const named = [
    survey.sessions.get(id)?.transcriptPath,
    asText(asObject(survey.records.get(idKey(id))?.transcript).path),
  ];
  // Just after /clear a hook can still name the old file.
  const path =
    named.find((one) => one?.includes(id) && statOf(one)) ??
    named.find((one) => one?.endsWith(".jsonl") && statOf(one));
  for (const line of path ? survey.disk.jsonLines(path) : []) {
    const harness = LINE_HARNESSES.find(({ store }) => store.recognises(line))?.name;
    if (path && harness) return { paths: [path], harness };
  }
  return undefined;
}

interface OtherMachines {
  /** Called only for a session that does not run here, since it may ask the remote. */
  boards: () => Promise<MachineBoard[]>;
  /** What the seat has followed there. One that has ended since is on no board, and its end is still to be told. */
  followed: BoardCursor[];
}

export async function namedSession(
  survey: WatchSurvey,
  ledger: Ledger,
  name: string,
  others: OtherMachines,
): Promise<Candidate & { isElsewhere?: true }> {
  const { host, records } = survey;
  const id = name === "." ? await resolveSession(ledger, name) : await idNamed(survey, name, others);
  const here = await sessionsHere(survey, survey.bound.withIdStart(id));
  const [found, source] = [here.get(idKey(id)), await sourceOf(survey, id)];
  const local = { id: found?.id ?? id, harness: found?.harness || (source?.harness ?? "") };
  const runsHere = found !== undefined && (await livenessOf(survey, found)).pid !== undefined;
  const wasFollowed = others.followed.some((one) => idKey(one.id) === idKey(id) && !isOver(one));
  if (!runsHere && (wasFollowed || whereRuns(await others.boards(), id, host.now()).length > 0)) {
    return { ...local, isElsewhere: true };
  }
  if (source || runsHere || found?.seen) {
    if (isServerCall(host) && (await isInExcludedFolder(survey, { ...local, cwd: found?.cwd }))) {
      throw new LedgerError("config", "The user keeps that session's folder out of the ledger.", {
        hint: "Leave it alone.",
      });
    }
    return local;
  }
  if (!isThisMachine(host, asText(records.get(idKey(id))?.host))) return { ...local, isElsewhere: true };
  throw new LedgerError(
    "not-found",
    `This machine has no transcript, process or binding line of "${name}".`,
    {
      hint: "No other machine shows it either. `sessledger status --all` lists the sessions that run.",
    },
  );
}

async function idNamed(
  survey: WatchSurvey,
  name: string,
  { boards, followed }: OtherMachines,
): Promise<string> {
  const { host, panes, live, records } = survey;
  const typed = cleanId(name);
  const candidate = (id: string) => ({ id, record: records.get(idKey(id)) ?? {} });
  const onlyOf = (matches: { id: string; record: JsonObject }[]): string | undefined => {
    if (matches.length > 1) throw ambiguous(name, matches);
    return matches[0]?.id;
  };
  // A tmux name is reused, so the session that holds it now comes before those on record.
  const paneName = nameInTmux(host, panes, name);
  if (!isSessionId(typed) && panesNamed(panes, paneName).length > 0) {
    return (await findOccupant(survey, paneName)).id;
  }
  const elsewhere = isSessionId(typed) ? [] : await boards();
  const inPane = onlyOf(
    whereRuns(elsewhere, name, host.now()).map(({ session }) => candidate(session.session_id)),
  );
  if (inPane) return inPane;
  const left = followed.filter((one) => !isOver(one) && (one.name === name || one.name.endsWith(`:${name}`)));
  if (left.length > 0) return onlyOf(left.map(({ id }) => candidate(id))) ?? "";
  const here = await sessionsHere(survey, survey.bound.withIdStart(typed));
  const known = [
    ...[...here.values()].map(({ id }) => ({ id, record: {} })),
    ...elsewhere.flatMap(({ sessions }) => sessions.map(({ session_id: id }) => ({ id, record: {} }))),
    ...live.map(({ id, name: given }) => ({ id, record: { claude_session_name: given } })),
    ...[...records.values()].map((record) => ({ id: asText(record.session_id) ?? "", record })),
  ];
  return onlyOf(matchSessions(typed, known)) ?? (isSessionId(typed) ? typed : "");
}

/** A session's folder is not always known without a read of its transcript. */
async function isInExcludedFolder(
  survey: Survey,
  session: Pick<Candidate, "id" | "harness" | "cwd">,
): Promise<boolean> {
  const isExcluded = exclusionTest(survey.host);
  if (privacySettings(survey.host).exclude.length === 0) return false;
  return isExcluded(session.cwd ?? (await gatherFacts(survey, session)).facts.cwd);
}

/** The sessions here that run, that are open on record, or that were heard of after `since`. */
export async function openSessions(
  survey: WatchSurvey,
  since: number,
  watched: Map<string, unknown>,
): Promise<Candidate[]> {
  const { host, processes } = survey;
  const isExcluded = exclusionTest(host);
  // An agent that watched its own turns would wake itself for ever. A server's parent may run many sessions.
  const above = isServerCall(host) ? [] : lineage(processes, host.pid);
  const callers = new Set(above.map(({ pid }) => pid));
  const open: Candidate[] = [];
  const recent = survey.bound.heardSince(Math.min(since, host.now() - SILENCE_THAT_ENDS_MS));
  const running = survey.bound.running(processes);
  for (const [key, found] of await sessionsHere(survey, [...running, ...recent])) {
    const record = survey.records.get(key) ?? {};
    const { status } = record;
    const staysClosed =
      isClosed(status) &&
      !wentOnAfterClosing(record, survey.sessions.get(key)?.lines.findLast(isPrompt)?.time);
    if (watched.has(key) || key === survey.caller || staysClosed || isExcluded(found.cwd)) continue;
    const { pid, end } = await livenessOf(survey, found);
    const { seen = 0 } = found;
    const mayRun = !end && (isOpen(status) || host.now() - seen < SILENCE_THAT_ENDS_MS);
    const source = !pid && (mayRun || seen >= since) ? await sourceOf(survey, found.id) : undefined;
    if (pid ? callers.has(pid) : !source) continue;
    if (found.cwd === undefined && (await isInExcludedFolder(survey, found))) continue;
    open.push({ ...found, harness: found.harness || (source?.harness ?? "") });
  }
  return open;
}
