import { join } from "node:path";
import { asText, type JsonObject } from "../core/json/value.ts";
import { isSessionId } from "../core/record/id.ts";
import type { Trace } from "../core/transcript/harness.ts";
import { hermesTrace } from "../core/transcript/hermes.ts";
import { listFolder, statOf } from "./files.ts";
import { harnessHome } from "./harness-files.ts";
import type { Host } from "./host.ts";
import { readDatabase } from "./sqlite.ts";

const COLUMNS =
  "id source title parent_session_id started_at ended_at end_reason last_activity_at cwd git_branch git_repo_root message_count".split(
    " ",
  );

/** One database a profile. */
export function hermesDatabases(host: Host): string[] {
  const home = harnessHome(host, "hermes");
  const folders = [
    home,
    ...listFolder(join(home, "profiles")).map(({ name }) => join(home, "profiles", name)),
  ];
  return folders.map((folder) => join(folder, "state.db")).filter((path) => statOf(path));
}

export function readHermes(path: string): Promise<Trace[]> {
  return readDatabase(path, (query) => {
    const columnsOf = (table: string) =>
      new Set(query(`PRAGMA table_info(${table})`).map(({ name }) => asText(name)));
    const [sessions, messages] = [columnsOf("sessions"), columnsOf("messages")];
    const textAt = (row: string): string =>
      `(SELECT substr(content, 1, 20000) FROM messages WHERE rowid = ${row})`;
    const hasMessages = ["session_id", "role", "content", "timestamp"].every((name) => messages.has(name));
    const summary = `SELECT session_id, count(*) AS messages, max(timestamp) AS last_message_at,
      min(CASE role WHEN 'user' THEN rowid END) AS first_user,
      max(CASE WHEN role = 'assistant' AND content <> '' THEN rowid END) AS last_assistant
      FROM messages GROUP BY session_id`;
    const own =
      COLUMNS.filter((name) => sessions.has(name))
        .map((name) => `s.${name}`)
        .join(", ") || "*";
    const sql = hasMessages
      ? `SELECT ${own}, m.messages, m.last_message_at, ${textAt("m.first_user")} AS first_prompt, ${textAt("m.last_assistant")} AS last_reply
         FROM sessions s LEFT JOIN (${summary}) m ON m.session_id = s.id`
      : `SELECT ${own} FROM sessions s`;
    return query(sql)
      .map(hermesTrace)
      .filter(({ id }) => isSessionId(id, "hermes"));
  });
}

/** A session's messages after a row, oldest first. */
export function readHermesMessages(path: string, id: string, after: number): Promise<JsonObject[]> {
  return readDatabase(path, (query) => {
    const columns = query("PRAGMA table_info(messages)").map(({ name }) => asText(name));
    if (!columns.includes("session_id")) return [];
    const wanted = ["role", "content", "tool_calls", "timestamp"].filter((name) => columns.includes(name));
    const sql = `SELECT ${["rowid AS row", ...wanted].join()} FROM messages WHERE session_id = ? AND rowid > ? ORDER BY rowid`;
    return query(sql, [id, after]);
  });
}
