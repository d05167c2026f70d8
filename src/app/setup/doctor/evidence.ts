// A hook that runs by hand proves little: a new release of its harness may refuse it, or keep its sessions elsewhere.
// So what the harness has told its hooks is compared with what it has stored, and with its processes.

import { launchOf } from "../../../core/harness/all.ts";
import { isHeadless, type Trace } from "../../../core/harness/conversation/trace.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import { LINE_HARNESSES } from "../../../core/harness/read-transcript.ts";
import { cleanId, isSessionId } from "../../../core/record/id.ts";
import { attempt } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { readProcesses, variablesOf } from "../../../io/machine/process-table.ts";
import { databasesHere, listSessions, readMessages } from "../../harness/databases.ts";
import { type DiskReader, newDiskReader } from "../../harness/disk-reader.ts";
import { findFiles, flawsOf, readFile, whyUnreadable } from "../../harness/files.ts";
import { ownTranscripts } from "../../harness/stores.ts";
import { readBindings } from "../../machine/bindings/read-bindings.ts";
import { SIGHTING_GAP_MS } from "../../machine/health/faults.ts";
import { lastHeard } from "../../machine/health/heard.ts";
import { readInstallation } from "../../machine/health/installation.ts";
import { minuteOf } from "./check.ts";

/** A hook's call and the stored prompt come within this time of each other. */
const SAME_PROMPT_MS = 60_000;
/** Bounds the reading where the newest sessions are all of subagents and headless runs. */
const MAX_READ = 40;
/** A harness may delete an older transcript by itself. */
const RECENT_MS = 7 * 24 * 60 * 60_000;

/** The sessions that a person has begun since a time, the last active first. Each is read when the caller comes to it. */
export async function* sessionsSince(host: Host, harness: Harness, since: number): AsyncGenerator<Trace> {
  for await (const trace of tracesSince(newDiskReader(host), harness, since)) {
    const { id, firstTime = 0, used, subagentOf, subagentOnly } = trace;
    const isOwn = used && !subagentOf && !subagentOnly && isSessionId(cleanId(id), harness.name);
    if (isOwn && firstTime >= since && !isHeadless(trace)) yield trace;
  }
}

async function* tracesSince(reader: DiskReader, harness: Harness, since: number): AsyncGenerator<Trace> {
  const withFiles = LINE_HARNESSES.find((one) => one === harness);
  const files = ((withFiles && attempt(() => ownTranscripts(reader.host, withFiles))) ?? [])
    .map((path) => ({ path, changedAt: reader.disk.modifiedAt(path) ?? 0 }))
    .filter(({ path, changedAt }) => changedAt >= since && /\.jsonl?(?:\.zst)?$/.test(path))
    .sort((a, b) => b.changedAt - a.changedAt);
  for (const { path } of files.slice(0, MAX_READ)) yield* attempt(() => readFile(reader, path))?.traces ?? [];

  const rows = (await listOf(reader, harness)).listed
    .filter(({ trace }) => (trace.firstTime ?? 0) >= since)
    .sort((a, b) => (b.trace.lastTime ?? 0) - (a.trace.lastTime ?? 0));
  // Only its messages show that nobody attended a session.
  for (const row of rows.slice(0, MAX_READ)) yield* await readMessages(row, [row.trace]).catch(() => []);
}

const listOf = (reader: DiskReader, harness: Harness) =>
  listSessions(
    reader,
    databasesHere(reader).filter((one) => one.harness === harness),
  );

/** Says so if a harness has run since it was set up, and since it last called a hook. */
export async function silenceOf(host: Host, harness: Harness): Promise<string | undefined> {
  const setUpAt = readInstallation(host)?.at;
  if (setUpAt === undefined) return undefined;
  const since = Math.max(setUpAt, (lastHeard(host, harness.name) ?? -Infinity) + SAME_PROMPT_MS);
  const { sessions } = readBindings(host);
  for await (const { id, firstTime = 0 } of sessionsSince(host, harness, since)) {
    if (host.now() - firstTime < SAME_PROMPT_MS || sessions.get(id)?.lines.some(({ own }) => own)) continue;
    return `${harness.label} began the session ${cleanId(id)} at ${minuteOf(firstTime)}, and called no hook.`;
  }
  const processes = harness.setup?.callsAtLaunch
    ? await readProcesses(host).catch(() => undefined)
    : undefined;
  const unheard = [...(processes?.values() ?? [])].find(({ pid, argv, startedAt, foreground }) => {
    const launch = launchOf(argv);
    // A subcommand or a flag may keep it from starting a session, and another user's calls their own hooks.
    const isPlain = launch?.harness === harness && launch.args.length === 0 && foreground;
    return (
      isPlain &&
      variablesOf(pid).HOME === host.home &&
      startedAt >= since &&
      host.now() - startedAt >= SIGHTING_GAP_MS
    );
  });
  return (
    unheard &&
    `${harness.label} has run since ${minuteOf(unheard.startedAt)}, as process ${unheard.pid}, and called no hook.`
  );
}

/** Says so if a harness's store cannot be read, or lacks the last session that its hooks saw a prompt of. */
export async function storeFaultOf(host: Host, harness: Harness): Promise<string | undefined> {
  const reader = newDiskReader(host);
  const {
    listed,
    others,
    unreadable: [unread],
  } = await listOf(reader, harness);
  if (unread) return `${unread.file} ${unread.reason}.`;
  const since = Math.max(readInstallation(host)?.at ?? Infinity, host.now() - RECENT_MS);
  const newest = readBindings(host)
    .bound.heardSince(since)
    .filter((session) => session.harness === harness.name)
    .flatMap((session) =>
      session.lines.flatMap(({ own, source, time }) => (own && source === "prompt" ? { session, time } : [])),
    )
    .filter(({ time }) => time >= since && host.now() - time >= SAME_PROMPT_MS)
    .sort((a, b) => b.time - a.time)[0];
  if (!newest) return undefined;
  const { id, transcriptPath } = newest.session;
  const lacks = `${harness.label} took a prompt at ${minuteOf(newest.time)}, and its store has no session ${id}. It may have moved.`;
  if (harness.store?.kind === "database") {
    return others > 0 || listed.some(({ trace }) => trace.id === id) ? undefined : lacks;
  }
  const path =
    findFiles(reader, id)?.paths.at(-1) ??
    (transcriptPath && reader.disk.modifiedAt(transcriptPath) ? transcriptPath : undefined);
  if (!path) return lacks;
  const transcript = attempt(() => readFile(reader, path));
  if (!transcript) return `${path} cannot be read.`;
  if (transcript.traces.some(({ used }) => used)) return undefined;
  const why = transcript.traces.length === 0 && whyUnreadable(path, transcript);
  return flawsOf(path, transcript).at(-1) ?? (why ? `${path} cannot be read: ${why}.` : undefined);
}
