import { asList, asObject, asText, type Json, type JsonObject, parseObject } from "../../base/json/value.ts";
import { resolveIn } from "../../base/paths.ts";
import { tasksIn, textOf, tokensIn, toolKinds, usualCall } from "../content.ts";
import type { Call, Event, TranscriptEntry } from "../conversation/event.ts";
import type { Parser, Query } from "../harness.ts";
import { askedIn } from "./prompts.ts";

// Columns arrive by migration, so every one is optional.
const SESSION_COLUMNS =
  "id source model input_tokens output_tokens cache_read_tokens cache_write_tokens title parent_session_id started_at ended_at end_reason last_activity_at cwd git_branch git_repo_root message_count";
const MESSAGE_COLUMNS = "session_id role tool_calls tool_call_id timestamp active message_uid display_kind";
/** A message with an image is stored as a NUL, this, and a list of blocks. */
const BLOCKS = "json:";
const TOOLS = toolKinds({
  read: ["read_file"],
  write: ["write_file", "patch"],
  shell: ["terminal"],
  ask: ["clarify"],
});
const SUMMARY = /^\[CONTEXT (?:COMPACTION|SUMMARY)[^\]]*\]:?/;
/** Any other kind of user message is Hermes's own, such as the news that a process has ended. */
const TYPED_KINDS = new Set<unknown>([undefined, "steer", "skill_invocation"]);

function present(query: Query, table: string, wanted: string): string[] {
  const columns = new Set(query(`PRAGMA table_info(${table})`).map(({ name }) => name));
  return wanted.split(" ").filter((name) => columns.has(name));
}

export function sessions(query: Query): JsonObject[] {
  const own = present(query, "sessions", SESSION_COLUMNS).join() || "*";
  const counted = "SELECT session_id, count(*) AS messages, max(timestamp) AS last_message_at FROM messages";
  return query(
    present(query, "messages", "session_id timestamp").length === 2
      ? `SELECT ${own}, messages, last_message_at FROM sessions LEFT JOIN (${counted} GROUP BY session_id) ON session_id = id`
      : `SELECT ${own} FROM sessions`,
  );
}

export function messages(query: Query, id: string, after: number): JsonObject[] {
  if (present(query, "messages", "session_id content").length < 2) return [];
  // SQLite's text functions, and its drivers, stop at a NUL. So the text after one is read as bytes.
  const isBlocks = "substr(CAST(content AS BLOB), 1, 1) = x'00'";
  const content = `CASE WHEN ${isBlocks} THEN NULL ELSE content END AS content,
    CASE WHEN ${isBlocks} THEN CAST(substr(CAST(content AS BLOB), ${BLOCKS.length + 2}) AS TEXT) END AS blocks`;
  const columns = present(query, "messages", MESSAGE_COLUMNS);
  const select = (condition: string): JsonObject[] =>
    query(
      `SELECT rowid AS position, ${content}, ${columns.join()} FROM messages WHERE session_id = ? AND ${condition} ORDER BY rowid`,
      [id, after],
    );
  const rows = select("rowid > ?");
  const retired = rows.length > 0 && columns.includes("active") ? select("rowid <= ? AND active = 0") : [];
  const [{ cwd } = {}] =
    present(query, "sessions", "cwd").length > 0 ? query("SELECT cwd FROM sessions WHERE id = ?", [id]) : [];
  return withoutCopies(rows, retired).map((row) => ({ ...row, cwd }));
}

/** A compaction retires every row, and inserts those that it keeps again. It may shorten a result as it does. */
function withoutCopies(rows: JsonObject[], retiredEarlier: JsonObject[]): JsonObject[] {
  const keyOf = ({
    message_uid,
    tool_call_id,
    role,
    timestamp,
    content,
    blocks,
    tool_calls,
  }: JsonObject): string =>
    JSON.stringify(
      message_uid ??
        (tool_call_id ? [tool_call_id, timestamp] : [role, timestamp, content, blocks, Boolean(tool_calls)]),
    );
  const retired = new Set(retiredEarlier.map(keyOf));
  return rows.filter((row) => {
    const isCopy = retired.size > 0 && retired.has(keyOf(row));
    if (row.active === 0) retired.add(keyOf(row));
    return !isCopy;
  });
}

export function parser(): Parser {
  const writes = new Map<string, string[]>();
  return (row) => (row.position === undefined ? sessionEntry(row) : messageEntry(row, writes));
}

function timeIn(seconds: Json | undefined): number | undefined {
  return typeof seconds === "number" && seconds > 0 && seconds < 1e11
    ? Math.round(seconds * 1000)
    : undefined;
}

const listIn = (json: Json | undefined): Json[] => asList(parseObject(`{"list":${asText(json)}}`)?.list);

function sessionEntry(row: JsonObject): TranscriptEntry {
  const parent = asText(row.parent_session_id);
  const times = [row.started_at, row.ended_at, row.last_activity_at, row.last_message_at].flatMap(
    (seconds) => timeIn(seconds) ?? [],
  );
  const events: Event[] = [
    {
      kind: "meta",
      startedAt: times.length > 0 ? Math.min(...times) : undefined,
      generatedTitle: asText(row.title),
      cwd: asText(row.cwd) ?? asText(row.git_repo_root),
      branch: asText(row.git_branch),
      source: asText(row.source),
      parent,
      subagentOf: row.source === "subagent" ? parent : undefined,
      hasMessages: Number(row.messages) > 0 || Number(row.message_count) > 0,
    },
  ];
  events.push({
    kind: "usage",
    model: asText(row.model),
    input: tokensIn(row.input_tokens) + tokensIn(row.cache_read_tokens) + tokensIn(row.cache_write_tokens),
    output: tokensIn(row.output_tokens),
  });
  // Compression goes on under a child id, so it ends no work.
  if (timeIn(row.ended_at)) {
    events.push({ kind: "ended", continued: /compress/.test(textOf(row.end_reason)) });
  }
  return { session: asText(row.id) ?? "", time: times.length > 0 ? Math.max(...times) : undefined, events };
}

/** `writes` holds the files that each open call names. */
function messageEntry(row: JsonObject, writes: Map<string, string[]>): TranscriptEntry {
  const key = `row ${Number(row.position)}`;
  const text = textOf(row.blocks ? listIn(row.blocks) : row.content).trim();
  const events: Event[] = [];
  if (row.role === "tool") events.push(...resultEvents(row, text, writes));
  else if (SUMMARY.test(text)) {
    // Its first paragraph tells the model what follows.
    const summary = text
      .replace(SUMMARY, "")
      .replace(/^ Earlier turns[^\n]*/, "")
      .trim();
    events.push({ kind: "compacted" }, { kind: "summary", text: summary });
  } else if (row.role === "user" && text) {
    const typed = TYPED_KINDS.has(row.display_kind ?? undefined) && askedIn(text);
    events.push(typed ? { kind: "prompt", text: typed, by: "person" } : { kind: "turn-start" });
  } else if (row.role === "assistant") {
    const calls = listIn(row.tool_calls).map((call) => callOf(asObject(call), key, asText(row.cwd)));
    if (text) events.push({ kind: "reply", text, last: calls.length === 0 });
    for (const call of calls) {
      if (call.tool === "write") writes.set(call.id, call.paths);
      events.push(call.tool === "write" ? { ...call, paths: [] } : call);
    }
  }
  return { session: asText(row.session_id) ?? "", time: timeIn(row.timestamp), key: () => key, events };
}

function callOf(call: JsonObject, key: string, cwd: string | undefined): Call {
  const { name: given, arguments: input } = asObject(call.function ?? call);
  const name = textOf(given);
  return usualCall(
    { id: asText(call.id) ?? key, name, tool: TOOLS.get(name) },
    parseObject(textOf(input)) ?? {},
    cwd,
  );
}

function resultEvents(row: JsonObject, text: string, writes: Map<string, string[]>): Event[] {
  const id = textOf(row.tool_call_id);
  // Hermes may put a hint after the JSON.
  const result = parseObject(text) ?? parseObject(text.split("\n", 1)[0] ?? "") ?? {};
  const { error, exit_code, success, bytes_written, output, todos } = result;
  const hasFailed = error || exit_code || success === false;
  const hasWritten = !hasFailed && (success === true || bytes_written !== undefined);
  // Its shell keeps a `cd`, so the paths that a result reports are surer than those that the call named.
  const reported = [result.files_modified, result.files_created, result.files_deleted]
    .flatMap(asList)
    .flatMap((path) => asText(path)?.split(" -> ") ?? [])
    .map((path) => resolveIn(asText(row.cwd), path));
  const paths = !hasWritten ? [] : reported.length > 0 ? reported : writes.get(id);
  writes.delete(id);
  const event: Event = {
    kind: "result",
    id,
    outcome: hasFailed ? "failed" : "ok",
    text: asText(output) ?? text,
    paths,
  };
  return todos ? [event, { kind: "tasks", tasks: tasksIn(todos) }] : [event];
}
