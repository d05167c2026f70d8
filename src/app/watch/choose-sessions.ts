import { LedgerError } from "../../core/errors.ts";
import { asObject, asText, type JsonObject } from "../../core/json/value.ts";
import { cleanId, idKey, isSessionId } from "../../core/record/id.ts";
import { ambiguous, matchSessions } from "../../core/record/select.ts";
import { isClosed, isOpen } from "../../core/record/status.ts";
import { panesNamed } from "../../core/terminal/pane.ts";
import { lineage } from "../../core/terminal/processes.ts";
import { statOf } from "../../io/files.ts";
import { findTranscript } from "../../io/harness-files.ts";
import { findOccupant } from "../capture/find-occupant.ts";
import { HERMES_IDLE_MS } from "../capture/hermes-sessions.ts";
import { gatherFacts } from "../capture/session-facts.ts";
import type { Survey } from "../capture/survey.ts";
import { scanRecords } from "../ledger/all-records.ts";
import { rulebookOnDisk } from "../ledger/rulebook.ts";
import { resolveSession } from "../resolve-session.ts";
import { exclusionTest } from "../user-config.ts";
import { lifeOf } from "./lookout.ts";

export interface Found {
  id: string;
  harness: string;
  cwd?: string;
  /** When anything was last heard of it. */
  seen?: number;
}

/** The ledger's records, by the key of their id. */
export type Records = Map<string, JsonObject>;

/** Only what names and places each session, since a watcher keeps it for days. */
export async function whereabouts(root: string): Promise<Records> {
  const records: Records = new Map();
  for (const { id, record } of scanRecords(root, await rulebookOnDisk(root), [])) {
    const { status, host, harness, cwd, transcript, tmux_session_name, claude_session_name, names } = record;
    records.set(idKey(id), {
      session_id: id,
      status,
      host,
      harness,
      cwd,
      transcript,
      tmux_session_name,
      claude_session_name,
      names,
    });
  }
  return records;
}

async function sessionsHere(survey: Survey, records: Records): Promise<Map<string, Found>> {
  const recorded = [...records.values()]
    .filter(({ host, status }) => host === survey.host.hostname && isOpen(status))
    .map(({ session_id, harness, cwd }) => ({
      id: asText(session_id) ?? "",
      harness: asText(harness) ?? "",
      cwd: asText(cwd),
    }));
  const all: Found[] = [
    ...recorded,
    ...survey.live,
    ...survey.bound.map(({ id, harness, lines, last }) => ({
      id,
      harness,
      cwd: lines.find(({ cwd }) => cwd)?.cwd,
      seen: last.time,
    })),
    ...(await survey.hermes())
      .filter(({ trace }) => !trace.subagentOf)
      .map(({ trace: { id, harness, cwd, lastTime } }) => ({ id, harness, cwd, seen: lastTime })),
  ];
  const found = new Map<string, Found>();
  for (const one of all) found.set(idKey(one.id), { ...one, cwd: one.cwd ?? found.get(idKey(one.id))?.cwd });
  return found;
}

/** Where a session's turns are written. */
export async function sourceOf(
  survey: Survey,
  records: Records,
  id: string,
): Promise<{ path: string; harness: string } | undefined> {
  const database = (await survey.hermes()).find(({ trace }) => trace.id === id)?.path;
  if (database) return { path: database, harness: "hermes" };
  const named = [
    survey.sessions.get(idKey(id))?.transcriptPath,
    asText(asObject(records.get(idKey(id))?.transcript).path),
  ];
  const present = named.filter((path) => path?.endsWith(".jsonl") && statOf(path));
  // Just after /clear a hook can still name the old file, and one Codex id can go on in a later one.
  const path =
    present.find((one) => one?.endsWith(`/${id}.jsonl`)) ??
    findTranscript(survey.host, id, "latest") ??
    present[0];
  return path === undefined
    ? undefined
    : { path, harness: /\/rollout-[^/]*$/.test(path) ? "codex" : "claude" };
}

export async function namedSession(
  survey: Survey,
  records: Records,
  root: string,
  name: string,
): Promise<Found> {
  const here = await sessionsHere(survey, records);
  const id = await idNamed(survey, records, here, root, name);
  const [found, source] = [here.get(idKey(id)), await sourceOf(survey, records, id)];
  if (source) return { id: found?.id ?? id, harness: found?.harness || source.harness };
  if (found && (found.seen || (await lifeOf(survey, found)).pid)) return found;
  const elsewhere = asText(records.get(idKey(id))?.host);
  throw new LedgerError(
    "not-found",
    `This machine has no transcript, process or binding line of "${name}".`,
    {
      hint:
        elsewhere && elsewhere !== survey.host.hostname
          ? `It ran on ${elsewhere}. Watch it there.`
          : "`sessledger status` lists the sessions here.",
    },
  );
}

async function idNamed(
  survey: Survey,
  records: Records,
  here: Map<string, Found>,
  root: string,
  name: string,
): Promise<string> {
  if (name === ".") return resolveSession(survey.host, root, name);
  // A tmux name is reused, so the session that holds it now comes before those on record.
  if (!isSessionId(cleanId(name)) && panesNamed(survey.panes, name).length > 0) {
    return (await findOccupant(survey, name)).id;
  }
  const matches = matchSessions(cleanId(name), [
    ...[...here.values()].map(({ id }) => ({ id, record: {} })),
    ...survey.live.map(({ id, name: given }) => ({ id, record: { claude_session_name: given } })),
    ...[...records.values()].map((record) => ({ id: asText(record.session_id) ?? "", record })),
  ]);
  if (matches.length > 1) throw ambiguous(name, matches);
  return matches[0]?.id ?? (isSessionId(cleanId(name)) ? cleanId(name) : "");
}

/** The sessions here that run, that are open on record, or that were heard of after `since`. */
export async function openSessions(
  survey: Survey,
  records: Records,
  since: number,
  known: Set<string>,
): Promise<Found[]> {
  const { host, processes } = survey;
  const isExcluded = exclusionTest(host);
  // An agent that watched its own turns would wake itself for ever.
  const callers = new Set(lineage(processes, host.pid).map(({ pid }) => pid));
  const open: Found[] = [];
  for (const [key, found] of await sessionsHere(survey, records)) {
    const { status } = records.get(key) ?? {};
    if (known.has(key) || isClosed(status) || isExcluded(found.cwd)) continue;
    const { pid, end } = await lifeOf(survey, found);
    const { seen = 0 } = found;
    const mayRun = !end && (isOpen(status) || host.now() - seen < HERMES_IDLE_MS);
    const source = !pid && (mayRun || seen >= since) ? await sourceOf(survey, records, found.id) : undefined;
    if (pid ? callers.has(pid) : !source) continue;
    if (found.cwd === undefined && isExcluded((await gatherFacts(survey, found)).facts.cwd)) continue;
    open.push({ ...found, harness: found.harness || (source?.harness ?? "") });
  }
  return open;
}
