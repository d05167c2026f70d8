import { asObject, asText } from "../../base/json/value.ts";
import { UUID, UUID_SOURCE } from "../../base/uuid.ts";
import { type Flag, readFlags } from "../flags.ts";
import type { Harness, Role } from "../harness.ts";
import { usualReply } from "../hooks.ts";
import { FOLDERS, nameBeside, rolloutsOf } from "./files.ts";
import { ONE_ANSWER } from "./one-answer.ts";
import { inTitle, runningSessions } from "./running-sessions.ts";
import { askedIn, knows, parser } from "./transcript.ts";

/** `-c` can set anything, instructions and keys included. These say only which model runs and what it may do. */
const PLAIN_SETTING =
  /^(?:(?:sandbox|approval|model_reasoning|web_search|features\.|tools\.|permissions\.)[\w.-]*|model|model_provider|default_permissions) *=/;

const FLAGS: Flag[] = [
  { names: ["-s", "--sandbox"], takes: "one", repeat: true, restricts: /^read-only$/ },
  { names: ["-a", "--ask-for-approval"], takes: "one", repeat: true, restricts: /^untrusted$/ },
  {
    names: ["-c", "--config"],
    takes: "one",
    repeat: PLAIN_SETTING,
    restricts: /^sandbox_mode *= *"?read-only"?$/,
  },
  {
    names: ["-m", "--model", "-p", "--profile", "--add-dir", "--enable", "--disable", "--local-provider"],
    takes: "one",
    repeat: true,
  },
  { names: ["--remote", "--remote-auth-token-env"], takes: "one", repeat: true },
  {
    names: [
      "--oss",
      "--search",
      "--no-alt-screen",
      "--no-daemon",
      "--strict-config",
      "--full-auto",
      "--approve-for-me",
      "--dangerously-bypass-approvals-and-sandbox",
      "--yolo",
    ],
    takes: "nothing",
    repeat: true,
  },
];

/** Flags that are listed only so that their values are not taken for a subcommand. */
const OTHER_FLAGS: Flag[] = [{ names: ["-C", "--cd", "-i", "--image", "--env"], takes: "one" }];

function roleOf(args: string[]): Role {
  const [subcommand = ""] = readFlags([...FLAGS, ...OTHER_FLAGS], args).words;
  if (["exec", "e", "review"].includes(subcommand)) return "headless";
  return ["app-server", "exec-server", "mcp-server", "remote-control"].includes(subcommand)
    ? "service"
    : "interactive";
}

export const codex: Harness = {
  name: "codex",
  label: "Codex",
  resume: (id, flags) => ["codex", "resume", ...flags, id],
  ids: { form: UUID, only: true },
  home: { folder: "~/.codex", variable: "CODEX_HOME" },
  store: {
    kind: "lines",
    folders: FOLDERS,
    // Xcode gives its copy a home of its own.
    elsewhere: (_disk, _home, { CODEX_HOME }) =>
      CODEX_HOME ? [] : ["~/Library/Developer/Xcode/CodingAssistant/codex/sessions"],
    example: "~/.codex/sessions/…/rollout-….jsonl",
    recognises: (line) => line.type === "session_meta" && typeof asObject(line.payload).id === "string",
    knows,
    releaseIn: ({ payload }) => asObject(payload).cli_version,
    parser,
    filesOf: rolloutsOf,
    metaBeside: nameBeside,
  },
  program: {
    path: /(?:^|\/)codex(?:\.[cm]?js|\.exe|-(?:x86_64|aarch64)-[\w-]+)?$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/exit",
    runningSessions,
    switchesSessionSilently: true,
    inTitle,
  },
  screen: [
    {
      shows: "exit",
      pattern: new RegExp(`To(?:continuethissession|reconnect),run:?codexresume(${UUID_SOURCE})?`, "g"),
    },
    { shows: "panel", pattern: new RegExp(`Session:(${UUID_SOURCE})`, "g") },
  ],
  howToShowId:
    "Codex runs all its sessions in one daemon, and only a pane's title tells them apart. Run `sessledger setup` and start Codex again, or open the Session tab of /status and repeat the command",
  // In a subagent the thread is the child, and the session is still the parent.
  callers: ({ CODEX_SESSION_ID }) => [
    { variable: CODEX_SESSION_ID ? "CODEX_SESSION_ID" : "CODEX_THREAD_ID" },
  ],
  oneAnswer: ONE_ANSWER,
  setup: {
    hooksFile: "hooks.json",
    skillsFolder: "skills",
    afterInstall:
      "Codex runs its hooks once you have trusted them, which it asks at its next start or in /hooks.",
    askedIn,
    reply: usualReply,
    wake: { by: "command", command: (id, prompt) => ["codex", "queue", "--thread", id, "--message", prompt] },
    asksAfterTurn: true,
    mcp: {
      file: (home) => `${home}/config.toml`,
      table: "mcp_servers",
      // By default a server gets next to no variables, and a call is given up long before a person answers.
      entry: ([command, ...args], { needed }) => ({
        command,
        args,
        env_vars: needed,
        // Codex starts a server twice, and drops it for the whole session if that takes 30 s, as in a large restore.
        startup_timeout_sec: 300,
        tool_timeout_sec: 3700,
      }),
      longestWaitSeconds: 3600,
      // In a subagent the thread is the child, and the session is still the parent.
      sessionIn: ({ sessionId, threadId }) => asText(sessionId ?? threadId),
    },
    listSetting: {
      file: "config.toml",
      table: "tui",
      key: "terminal_title",
      item: "session-id",
      usual: ["activity", "thread-name", "project"],
      why: "only a pane's title says which session it shows",
    },
  },
};
