import { basename, dirname, isAbsolute, join } from "node:path";
import { LedgerError } from "../core/errors.ts";
import { detectEncoding } from "../core/json/decode.ts";
import type { JsonObject } from "../core/json/value.ts";
import { cleanId, idKey, isUuid } from "../core/record/id.ts";
import { ambiguous } from "../core/record/select.ts";
import { count } from "../core/render/text.ts";
import type { Trace } from "../core/transcript/harness.ts";
import { readTranscript, type Transcript } from "../core/transcript/read-transcript.ts";
import { toFacts } from "../core/transcript/to-facts.ts";
import { attempt, listFolder, readUpTo, statOf } from "../io/files.ts";
import { checkoutAround } from "../io/git/repository.ts";
import { filesBelow } from "../io/harness-files.ts";
import type { Host } from "../io/host.ts";
import { MAX_LINE_BYTES, readLines } from "../io/lines.ts";
import { readNamedFile } from "./named-file.ts";

export interface TranscriptFacts {
  id: string;
  trace: Trace;
  facts: JsonObject;
  notices: string[];
}

/** `expectedId` chooses among the sessions of a file that holds several. */
export async function transcriptFacts(
  host: Host,
  given: string,
  expectedId?: string,
): Promise<TranscriptFacts> {
  const { path, transcript } = readNamedFile(host, given, (file) => ({
    path: file,
    transcript: readTranscript(readLines(file)),
  }));
  const trace = chooseTrace(given, path, transcript, expectedId);
  const parent = trace.subagentOnly ? parentTranscript(path, trace.id) : undefined;
  if (parent) {
    const found = await transcriptFacts(host, parent, trace.id);
    return {
      ...found,
      notices: [
        `${given} is a subagent's transcript, so its session was read from ${parent}.`,
        ...found.notices,
      ],
    };
  }
  const subagents = trace.harness === "claude" ? subagentTraces(path, trace.id) : [];
  const facts = await factsOfTrace(host, trace, { path, subagents });
  return { id: cleanId(trace.id), trace, facts, notices: damage(given, transcript) };
}

/** Many sessions share a folder, and git is asked about it once. */
const asked = new Map<string, ReturnType<typeof checkoutAround>>();

/** Adds what only this machine can say: the repositories of the folders that the session used. */
export async function factsOfTrace(
  host: Host,
  trace: Trace,
  { path, subagents = [] }: { path?: string; subagents?: Trace[] },
): Promise<JsonObject> {
  const folders = new Set([
    trace.cwd,
    ...[trace, ...subagents].flatMap(({ commits }) => commits.map(({ folder }) => folder)),
  ]);
  const here = [...folders]
    .filter((folder) => folder !== undefined)
    .filter((folder) => isAbsolute(folder) && attempt(() => statOf(folder)));
  const checkoutOf = (folder: string) =>
    asked.get(folder) ?? asked.set(folder, checkoutAround(host, folder)).get(folder);
  const checkouts = new Map(
    await Promise.all(here.map(async (folder) => [folder, await checkoutOf(folder)] as const)),
  );
  return toFacts(trace, { path, subagents, checkouts });
}

function chooseTrace(
  given: string,
  path: string,
  transcript: Transcript,
  expectedId: string | undefined,
): Trace {
  const traces = transcript.traces.filter(({ id }) => isUuid(cleanId(id)));
  const withId = (id: string): Trace | undefined =>
    traces.find((trace) => idKey(cleanId(trace.id)) === idKey(id));
  const chosen =
    traces.length === 1 ? traces[0] : (withId(expectedId ?? "") ?? withId(basename(path, ".jsonl")));
  if (chosen) return chosen;
  if (traces.length > 1) {
    throw ambiguous(
      given,
      traces.map(({ id }) => ({ id, record: {} })),
    );
  }
  throw new LedgerError("not-found", `${given} holds no session: ${whyNoSession(path, transcript)}.`, {
    hint: "Give a Claude Code transcript (~/.claude/projects/…/ID.jsonl) or a Codex one (~/.codex/sessions/…/rollout-….jsonl), as the harness wrote it.",
  });
}

function whyNoSession(path: string, { traces, damaged }: Transcript): string {
  const start = statOf(path)?.isFIFO() ? undefined : readUpTo(path, 1);
  if (start?.length === 0) return "it is empty";
  if (start && detectEncoding(start) !== "utf-8") return "it is UTF-16, and a transcript is UTF-8";
  if (traces.length > 0) return "its session id is not a UUID";
  return damaged.count > 0 ? `line ${damaged.firstLine} is not a JSON object` : "no line names a session id";
}

export function damage(given: string, { damaged, oversized }: Transcript): string[] {
  return [
    damaged.count > 0 &&
      `${given}: skipped ${count(damaged.count, "damaged line")}, the first at line ${damaged.firstLine}.`,
    oversized > 0 && `${given}: skipped ${count(oversized, "line")} of over ${MAX_LINE_BYTES / 2 ** 20} MB.`,
  ].filter((notice) => notice !== false);
}

/** Claude Code keeps a subagent's file under `<id>/subagents`, or in older releases beside its parent's. */
function parentTranscript(path: string, id: string): string | undefined {
  const nested = path.lastIndexOf(`/${id}/subagents/`);
  const parent = join(nested < 0 ? dirname(path) : path.slice(0, nested), `${id}.jsonl`);
  return parent !== path && statOf(parent) ? parent : undefined;
}

function subagentTraces(path: string, id: string): Trace[] {
  const siblings = listFolder(dirname(path))
    .filter(({ name }) => /^agent-.*\.jsonl$/.test(name))
    .map(({ name }) => join(dirname(path), name));
  const nested = filesBelow(join(dirname(path), id, "subagents")).filter((file) => file.endsWith(".jsonl"));
  const files = [...nested, ...siblings.filter((file) => file !== path && startsAsSession(file, id))].sort();
  return files.flatMap((file) => readTranscript(readLines(file)).traces.filter((trace) => trace.id === id));
}

/** A project folder holds the subagents of all its sessions, so only a first line of each is read. */
function startsAsSession(file: string, id: string): boolean {
  for (const line of readLines(file)) if (line?.includes('"sessionId"')) return line.includes(id);
  return false;
}
