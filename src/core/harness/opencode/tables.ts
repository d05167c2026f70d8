// OpenCode 1 has the tables `session`, `message` and `part`, and OpenCode 2 has `session_v2`, `session_message` and
// `session_part`. An upgrade copies the sessions, and leaves the old tables frozen. The file also holds credentials,
// so no other table is read.

import { groupBy } from "../../base/group.ts";
import { asList, asObject, asText, type JsonObject, parseObject } from "../../base/json/value.ts";
import { textOf } from "../content.ts";
import type { Query } from "../harness.ts";

/** A message in the form of OpenCode 1. */
export interface StoredMessage {
  id: string;
  createdAt: number;
  message: JsonObject;
  parts: JsonObject[];
}

interface StoredSession {
  row: JsonObject;
  isHeadless: boolean;
  messages: StoredMessage[];
}

const dataOf = ({ data }: JsonObject): JsonObject => parseObject(textOf(data)) ?? {};

const tablesIn = (query: Query): string[] =>
  query("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => textOf(name));

export function unknownTables(query: Query): string[] {
  return tablesIn(query)
    .filter((name) => /^session_v\d+$/.test(name) && name !== "session_v2")
    .map((name) => {
      const version = asText(query(`SELECT * FROM ${name} ORDER BY rowid DESC LIMIT 1`)[0]?.version);
      return version ? `${name} of OpenCode ${version}` : name;
    });
}

export function sessions(query: Query): JsonObject[] {
  const tables = tablesIn(query);
  const list = (table: string, messages: string, more: string): JsonObject[] =>
    query(
      `SELECT id, parent_id, directory, title, time_created, time_archived, ${more}
         (SELECT time_updated FROM ${messages} WHERE session_id = s.id AND time_created >= s.time_created
          ORDER BY time_created DESC LIMIT 1) AS last_message_at
       FROM ${table} s`,
    );
  const second = tables.includes("session_v2")
    ? list("session_v2", "session_message", "fork_session_id,")
    : [];
  if (tables.includes("session_v2") && !tables.includes("message")) return second;
  // A database of an unknown version fails here, and not once for each session.
  query("SELECT m.data, p.data, p.id FROM message m JOIN part p ON p.message_id = m.id LIMIT 0");
  // Whoever goes back to OpenCode 1 writes to the old tables again.
  const byId = groupBy([...second, ...list("session", "message", "")], ({ id }) => textOf(id));
  return [...byId.values()].flatMap((rows) => rows.toSorted((a, b) => lastAt(b) - lastAt(a)).slice(0, 1));
}

const lastAt = ({ last_message_at }: JsonObject): number => Number(last_message_at ?? 0);

/** A session with its messages from a time on, oldest first. What `/undo` has taken back stays stored, and is left out. */
export function readSession(query: Query, id: string, since: number): StoredSession {
  const tables = tablesIn(query);
  const latestIn = (table: string): number =>
    tables.includes(table)
      ? lastAt(
          query(`SELECT max(time_created) AS last_message_at FROM ${table} WHERE session_id = ?`, [id])[0] ??
            {},
        )
      : -1;
  const [row] = tables.includes("session_v2") ? query("SELECT * FROM session_v2 WHERE id = ?", [id]) : [];
  const session =
    row && latestIn("session_message") >= latestIn("message")
      ? fromSecond(query, row, since, tables.includes("session_part"))
      : fromFirst(query, id, since);
  const undoneFrom = asText(parseObject(textOf(session.row.revert))?.messageID);
  // Ids rise with time.
  return { ...session, messages: session.messages.filter((one) => !undoneFrom || one.id < undoneFrom) };
}

const RECENT = "m.session_id = ? AND m.time_created >= ?";

function fromFirst(query: Query, id: string, since: number): StoredSession {
  const [row = {}] = query("SELECT * FROM session WHERE id = ?", [id]);
  const rows = query(`SELECT * FROM message m WHERE ${RECENT} ORDER BY time_created, id`, [id, since]);
  const parts = groupBy(
    query(
      `SELECT message_id, p.data FROM message m JOIN part p ON message_id = m.id WHERE ${RECENT} ORDER BY p.id`,
      [id, since],
    ),
    ({ message_id }) => asText(message_id),
  );
  return {
    row,
    // `opencode run` has nobody to ask, and says so in the session's rules.
    isHeadless: /"permission":"plan_enter"/.test(textOf(row.permission)),
    messages: rows.map((one) => ({
      id: textOf(one.id),
      createdAt: Number(one.time_created),
      message: dataOf(one),
      parts: (parts.get(textOf(one.id)) ?? []).map(dataOf),
    })),
  };
}

function fromSecond(query: Query, row: JsonObject, since: number, hasParts: boolean): StoredSession {
  const values = [textOf(row.id), since];
  const rows = query(`SELECT * FROM session_message m WHERE ${RECENT} ORDER BY seq`, values);
  const partsApart = groupBy(
    hasParts
      ? query(
          `SELECT message_id, p.data FROM session_message m JOIN session_part p ON message_id = m.id WHERE ${RECENT} ORDER BY ordinal`,
          values,
        )
      : [],
    ({ message_id }) => asText(message_id),
  );
  return {
    row,
    // `opencode run` chooses no agent, and nobody looks at its session.
    isHeadless: textOf(row.version).startsWith("2.") && row.agent === null && row.time_viewed === null,
    messages: rows.flatMap((one) => {
      const data = dataOf(one);
      const content = partsApart.get(textOf(one.id))?.map(dataOf) ?? asList(data.content).map(asObject);
      const converted = inFirstForm(textOf(one.type), data, content);
      return converted ? { id: textOf(one.id), createdAt: Number(one.time_created), ...converted } : [];
    }),
  };
}

/** Nothing for what OpenCode says in the person's name: `synthetic`, `system`, `skill` and `shell` messages. */
function inFirstForm(
  type: string,
  data: JsonObject,
  content: JsonObject[],
): Pick<StoredMessage, "message" | "parts"> | undefined {
  const { time, tokens, finish, model, error, outcome, status } = data;
  const over = { ...asObject(time), completed: asObject(time).created };
  const reply = { role: "assistant", time, tokens, finish, modelID: asObject(model).id };
  switch (type) {
    case "user":
      return { message: { role: "user", time }, parts: [{ type: "text", text: data.text }] };
    case "assistant":
      // The `idle` message that follows says whether an error has ended the turn.
      return {
        message: { ...reply, finish: error ? "unknown" : finish },
        parts: content.map(partInFirstForm),
      };
    case "compaction":
      return status === "failed"
        ? undefined
        : {
            message: { ...reply, summary: true, time: status === "completed" ? over : time },
            parts: [{ type: "text", text: data.summary }],
          };
    case "idle": {
      const name = outcome === "interrupted" ? "MessageAbortedError" : "Error";
      const ending = outcome === "succeeded" ? { finish: "stop" } : { error: { name, data: error } };
      return { message: { role: "assistant", time: over, ...ending }, parts: [] };
    }
    default:
      return undefined;
  }
}

function partInFirstForm(part: JsonObject): JsonObject {
  if (part.type !== "tool") return part;
  const [{ status, input, content, error, metadata }, { created, completed }] = [
    asObject(part.state),
    asObject(part.time),
  ];
  const state = {
    status: status === "streaming" ? "pending" : status,
    input,
    output: error ? undefined : textOf(content),
    error: asObject(error).message,
    metadata,
    time: { start: created, end: completed },
  };
  return { type: "tool", callID: part.id, tool: part.name, state };
}
