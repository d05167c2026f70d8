// Made-up sessions in the forms that Gemini CLI, pi, Copilot CLI and OpenCode store. Each tells the same story: a file is
// written, another write fails, a commit is made, a command fails, and a subagent writes a file.
import { execFileSync } from "node:child_process";

export const CWD = "/srv/app";
export const BEGAN = Date.parse("2026-03-02T09:00:00Z");
export const at = (seconds) => new Date(BEGAN + seconds * 1000).toISOString();
export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

const COMMIT = { command: "git commit -am Retry", printed: "[main 1a2b3c4] Retry\n 1 file changed" };
const FAILING = "npm publish";

export function geminiLines(sessionId, kind = "main") {
  const tokens = { input: 100, output: 10 };
  const call = (n, name, args, status, response) => {
    const message = { id: `m${n}`, timestamp: at(n), type: "gemini", content: "", tokens, model: "one" };
    const made = { id: `c${n}`, name, args, timestamp: at(n) };
    return [
      message,
      { ...message, toolCalls: [{ ...made, status: "scheduled" }] },
      { ...message, toolCalls: [{ ...made, status, result: [{ functionResponse: { response } }] }] },
      { id: `r${n}`, timestamp: at(n), type: "user", content: [{ functionResponse: { response } }] },
      { $set: { lastUpdated: at(n) } },
    ];
  };
  const header = { sessionId, projectHash: "abc", startTime: at(0), kind };
  if (kind === "subagent") {
    return [header, ...call(6, "write_file", { file_path: "helper.js" }, "success", {})];
  }
  const user = (id, ...texts) => ({
    id,
    timestamp: at(0),
    type: "user",
    content: texts.map((text) => ({ text })),
  });
  return [
    header,
    user("u0", "<session_context>\nWhere it runs\n</session_context>"),
    user("u1", "Retry failed uploads", "<hook_context>The brief</hook_context>"),
    ...call(1, "write_file", { file_path: "upload.js" }, "success", { output: "Written" }),
    ...call(2, "replace", { file_path: "missing.js" }, "error", { error: "No such file" }),
    ...call(3, "run_shell_command", { command: COMMIT.command }, "success", {
      output: `Output: ${COMMIT.printed}`,
    }),
    ...call(4, "run_shell_command", { command: FAILING }, "success", { output: "Output: no\nExit Code: 1" }),
    { id: "m9", timestamp: at(9), type: "gemini", content: "Uploads retry now.", tokens, model: "one" },
  ];
}

export function piLines(id, header = {}) {
  const usage = { input: 60, cacheRead: 40, output: 10 };
  const line = (n, message) => ({ type: "message", id: `${message.role}${n}`, timestamp: at(n), message });
  const call = (n, name, input, isError, text) => [
    line(n, {
      role: "assistant",
      content: [{ type: "toolCall", id: `c${n}`, name, arguments: input }],
      usage,
      model: "one",
      stopReason: "toolUse",
    }),
    line(n, { role: "toolResult", toolCallId: `c${n}`, content: [{ type: "text", text }], isError }),
  ];
  return [
    { type: "session", version: 3, id, timestamp: at(0), cwd: CWD, ...header },
    line(0, { role: "user", content: [{ type: "text", text: "Retry failed uploads" }] }),
    { type: "custom_message", id: "b", timestamp: at(0), customType: "sessledger", content: "The brief" },
    ...call(1, "write", { path: "upload.js" }, false, "Written"),
    ...call(2, "edit", { path: "missing.js" }, true, "No such file"),
    ...call(3, "bash", { command: COMMIT.command }, false, COMMIT.printed),
    ...call(4, "bash", { command: FAILING }, true, "no"),
    line(9, {
      role: "assistant",
      content: [{ type: "text", text: "Uploads retry now." }],
      usage,
      model: "one",
      stopReason: "stop",
    }),
  ];
}

export const copilotLine = (n, type, data, more) => ({
  type,
  data,
  id: `${type}${n}`,
  timestamp: at(n),
  ...more,
});

export function copilotLines(sessionId) {
  const usage = (n, more) =>
    copilotLine(
      n,
      "session.usage_record",
      { usage: { model: "one", inputTokens: 100, outputTokens: 10 } },
      more,
    );
  const call = (n, name, input, result, more) => [
    usage(n, more),
    copilotLine(
      n,
      "assistant.message",
      { content: "", toolRequests: [{ toolCallId: `c${n}`, name, arguments: input }] },
      more,
    ),
    copilotLine(n, "tool.execution_complete", { toolCallId: `c${n}`, success: true, ...result }, more),
  ];
  const helper = { agentId: "helper" };
  return [
    copilotLine(0, "session.start", { sessionId, context: { cwd: CWD, branch: "main" } }),
    copilotLine(0, "user.message", { content: "Retry failed uploads", transformedContent: "The brief" }),
    ...call(1, "apply_patch", "*** Begin Patch\n*** Add File: upload.js\n+a\n*** End Patch", {}),
    ...call(2, "edit", { path: `${CWD}/missing.js` }, { success: false, error: { message: "No such file" } }),
    ...call(
      3,
      "bash",
      { command: COMMIT.command },
      { result: { content: COMMIT.printed }, shellExecution: { exitCode: 0 } },
    ),
    ...call(4, "bash", { command: FAILING }, { result: { content: "no" }, shellExecution: { exitCode: 1 } }),
    copilotLine(5, "user.message", { content: "The helper's task" }, helper),
    ...call(6, "create", { path: `${CWD}/helper.js` }, { fileEdits: [{ path: `${CWD}/helper.js` }] }, helper),
    copilotLine(7, "assistant.message", { content: "The helper is done.", toolRequests: [] }, helper),
    usage(9),
    copilotLine(9, "assistant.message", { content: "Uploads retry now.", toolRequests: [] }),
  ];
}

const literal = (value) =>
  value === undefined
    ? "NULL"
    : typeof value === "number"
      ? value
      : `'${(typeof value === "string" ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;

export const insert = (table, ...values) =>
  `INSERT OR REPLACE INTO ${table} VALUES (${values.map(literal).join()});\n`;

/** Runs statements with the real sqlite3. */
export const runSql = (path, sql) => execFileSync("sqlite3", ["-bail", path], { input: sql });

export const OPENCODE_DATABASE = "home/.local/share/opencode/opencode.db";
export const OPENCODE_TABLES = `PRAGMA journal_mode = WAL;
CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, permission, time_created, time_archived);
CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE part (id PRIMARY KEY, message_id, data);
CREATE TABLE credential (value);\n`;

export const openCodeSession = (id, { parent, title = "New session - 2026-03-02", rules, n = 0 } = {}) =>
  insert("session", id, parent, CWD, title, rules, BEGAN + n * 1000, undefined);

/** A reply is complete once it has its `finish`. */
export function openCodeMessage(session, n, { role = "assistant", ...fields }, ...parts) {
  const [id, created] = [`${session}-${n}`, BEGAN + n * 1000];
  const time = { created, completed: fields.finish && created };
  const data = {
    role,
    time,
    modelID: "one",
    tokens: { input: 60, output: 10, cache: { read: 40 } },
    ...fields,
  };
  return (
    insert("message", id, session, created, created, data) +
    parts
      .map((part, index) =>
        insert("part", `${id}-${index}`, id, typeof part === "string" ? { type: "text", text: part } : part),
      )
      .join("")
  );
}

export const openCodeTool = (tool, input, state) => ({
  type: "tool",
  tool,
  callID: JSON.stringify(input),
  state: { status: "completed", input, ...state },
});

export function openCodeStory(id, helper) {
  const call = (session, n, ...parts) => openCodeMessage(session, n, { finish: "tool-calls" }, ...parts);
  return [
    openCodeMessage(id, 0, { role: "user" }, "Retry failed uploads", {
      type: "text",
      text: "The brief",
      synthetic: true,
    }),
    call(id, 1, openCodeTool("write", { filePath: "upload.js" }), {
      type: "patch",
      files: [`${CWD}/somebody-elses.js`],
    }),
    call(id, 2, openCodeTool("edit", { filePath: "missing.js" }, { status: "error", error: "No such file" })),
    call(
      id,
      3,
      openCodeTool("bash", { command: COMMIT.command }, { output: COMMIT.printed, metadata: { exit: 0 } }),
    ),
    call(id, 4, openCodeTool("bash", { command: FAILING }, { output: "no", metadata: { exit: 1 } })),
    helper
      ? openCodeSession(helper, { parent: id, n: 5 }) +
        call(helper, 6, openCodeTool("write", { filePath: "helper.js" }))
      : "",
    openCodeMessage(id, 9, { finish: "stop" }, "Uploads retry now."),
  ].join("");
}

export const OPENCODE_2_TABLES = `CREATE TABLE session_v2 (id PRIMARY KEY, parent_id, fork_session_id, directory, title, version, agent,
  time_viewed, revert, time_created, time_archived);
CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
CREATE TABLE session_part (message_id, ordinal, data);\n`;

/** Each message is its type and its data. `opencode run` chooses no agent. */
export function openCode2Session(id, messages, { isRun = false, revert } = {}) {
  const rows = messages.map(([type, data], n) => {
    const created = BEGAN + n * 1000;
    return insert("session_message", `${id}-${n}`, id, type, n, created, created, {
      time: { created, completed: created },
      ...data,
    });
  });
  const agent = isRun ? undefined : "build";
  return (
    insert(
      "session_v2",
      id,
      undefined,
      undefined,
      CWD,
      undefined,
      "2.2.5",
      agent,
      undefined,
      revert,
      BEGAN,
      undefined,
    ) + rows.join("")
  );
}
