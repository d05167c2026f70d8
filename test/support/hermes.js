import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

/** A Hermes database that the real sqlite3 keeps open, so that its rows are in the write-ahead log only. */
export async function hermesWith(box, sessions) {
  box.write("home/.hermes/.keep", "");
  const quote = (value) =>
    value === undefined ? "NULL" : typeof value === "number" ? value : `'${value.replaceAll("'", "''")}'`;
  const rows = sessions.flatMap(({ id, title, parent, started = 1772442000.5, ended, reason, prompt }) => [
    `INSERT INTO sessions VALUES (${[id, "cli", title, parent, started, ended, reason].map(quote).join()});`,
    prompt
      ? `INSERT INTO messages (session_id, role, content, timestamp) VALUES (${[id, "user", prompt, started].map(quote).join()});`
      : "",
  ]);
  const sqlite = spawn("sqlite3", [box.at("home/.hermes/state.db")], { env: box.env });
  onTestFinished(() => void sqlite.kill());
  sqlite.stdin.write(`.output /dev/null
PRAGMA journal_mode = WAL;
CREATE TABLE sessions (id TEXT PRIMARY KEY, source, title, parent_session_id, started_at REAL, ended_at REAL, end_reason);
CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, timestamp REAL);
${rows.join("\n")}
.output stdout
SELECT 'ready';
`);
  await once(sqlite.stdout, "data");
  return async (sql) => {
    sqlite.stdin.write(`${sql}; SELECT 'done';\n`);
    await once(sqlite.stdout, "data");
  };
}
