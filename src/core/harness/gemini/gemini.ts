import { asList } from "../../base/json/value.ts";
import { parentOf } from "../../base/paths.ts";
import { UUID, UUID_SOURCE } from "../../base/uuid.ts";
import { type Flag, hasPromptFlag } from "../flags.ts";
import type { Harness, Role } from "../harness.ts";
import { envPlaceholders, usualReply } from "../hooks.ts";
import { chatsOf, parentFile, subagentFiles, TRANSCRIPT } from "./files.ts";
import { askedIn, knows, parser } from "./transcript.ts";

const FLAGS: Flag[] = [
  { names: ["-s", "--sandbox"], takes: "nothing", repeat: true, restricts: true },
  { names: ["--approval-mode"], takes: "one", repeat: true, restricts: /^(?:plan|default)$/ },
  { names: ["-m", "--model"], takes: "one", repeat: true },
  { names: ["-y", "--yolo", "--skip-trust", "--screen-reader"], takes: "nothing", repeat: true },
  {
    names: [
      "-e",
      "--extensions",
      "--policy",
      "--admin-policy",
      "--allowed-tools",
      "--allowed-mcp-server-names",
      "--include-directories",
    ],
    takes: "many",
    repeat: true,
  },
];

export const gemini: Harness = {
  name: "gemini",
  label: "Gemini CLI",
  resume: (id, flags) => ["gemini", ...flags, "--resume", id],
  ids: { form: UUID },
  home: { folder: "~/.gemini", variable: "GEMINI_CLI_HOME", from: (parent) => `${parent}/.gemini` },
  store: {
    kind: "lines",
    folders: ["tmp"],
    // Its sandbox on macOS may not write to the home.
    elsewhere: (_, home) => [`${parentOf(home)}/.cache/.gemini/tmp`],
    holds: TRANSCRIPT,
    wholeFiles: {
      path: /\/session-[\dT-]+-[0-9a-f]{8}\.json$/,
      linesOf: ({ messages, ...header }) => [header, ...asList(messages)],
    },
    example: "~/.gemini/tmp/…/chats/session-….jsonl",
    recognises: (line) => typeof line.sessionId === "string" && typeof line.projectHash === "string",
    knows,
    parser,
    filesOf: chatsOf,
    subagentFiles,
    parentFile,
  },
  program: {
    path: /(?:^|\/)gemini(?:\.[cm]?js)?$|\/gemini-cli\/dist\/index\.js$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/quit",
    // The menu first lists every command, and Enter then runs `/clear`.
    readyToExit: /\/quit\W+quit\b/,
    draftOn,
  },
  screen: [
    {
      shows: "exit",
      pattern: new RegExp(`Agentpoweringdown\\.Goodbye!InteractionSummarySessionID:(${UUID_SOURCE})`, "g"),
    },
    { shows: "exit", pattern: new RegExp(`Toresumethissession:gemini--resume'?(${UUID_SOURCE})`, "g") },
    { shows: "panel", pattern: new RegExp(`SessionStatsInteractionSummarySessionID:(${UUID_SOURCE})`, "g") },
  ],
  howToShowId: "Type /stats in the agent and repeat the command",
  callers: () => [{ variable: "GEMINI_CLI", byProcess: true }],
  setup: {
    hooksFile: "settings.json",
    skillsFolder: "skills",
    events: { start: "SessionStart", prompt: "BeforeAgent", turnEnd: "AfterAgent", end: "SessionEnd" },
    // Without a name, its status line shows the whole command.
    hookOptions: (seconds) => ({ name: "sessledger", timeout: seconds * 1000 }),
    repeatsEnd: true,
    callsAtLaunch: true,
    // It takes a prompt while the start's hook still runs.
    hearsOnlyAtPrompt: true,
    hooksProblem: (settings) =>
      /"hooksConfig"\s*:\s*\{[^{}]*"enabled"\s*:\s*false/.test(settings)
        ? "sets hooksConfig.enabled to false, so no hook runs"
        : undefined,
    askedIn,
    reply: usualReply,
    mcp: {
      file: (home) => `${home}/settings.json`,
      table: "mcpServers",
      // By default a call is given up long before a person answers, and what looks like a credential is held back.
      entry: ([command, ...args], { forRemote }) => ({
        command,
        args,
        env: envPlaceholders(forRemote.filter((name) => /AUTH|TOKEN/.test(name))),
        timeout: 3_700_000,
      }),
      longestWaitSeconds: 3600,
      // `tools.allowed` in its settings would bring a warning at each start, and so would a short name such as `show`.
      policy: {
        file: "policies/sessledger.toml",
        render: (server, tools) =>
          `[[rule]]\ntoolName = ${JSON.stringify(tools.map((tool) => `mcp_${server}_${tool}`))}\ndecision = "allow"\npriority = 100\n`,
      },
    },
  },
};

function roleOf(args: string[]): Role {
  if (args.includes("--acp") || args.includes("--experimental-acp")) return "service";
  return hasPromptFlag(args) ? "headless" : "interactive";
}

/** The box starts with `>`, or with `*` where it asks for no approval. A dialog takes its place. */
function draftOn(screen: string): string | undefined {
  const foot = screen.trimEnd().split("\n").slice(-24).join("\n");
  const boxes = [...foot.matchAll(/^[│ ] ?[>*] (.*(?:\n[│ ] {2,3}\S.*)*)/gm)];
  const [box] = boxes.slice(-1);
  // A prompt that was sent looks the same, and has a reply or a dialog below it.
  if (!box || /esc to cancel|^ [\u2800-\u28ff]/m.test(foot) || /^(?:✦|╭)/m.test(foot.slice(box.index))) {
    return undefined;
  }
  const draft = (box[1] ?? "").replaceAll("│", "").trim();
  return draft === "Type your message or @path/to/file" ? "" : draft || undefined;
}
