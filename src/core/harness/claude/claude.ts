import { asText, type JsonObject } from "../../base/json/value.ts";
import { lastSegment, parentOf } from "../../base/paths.ts";
import { UUID, UUID_SOURCE } from "../../base/uuid.ts";
import type { Disk, Harness } from "../harness.ts";
import { usualReply } from "../hooks.ts";
import { DIALOG_HOOK } from "./dialogs.ts";
import { FLAGS, roleOf } from "./launch.ts";
import { ONE_ANSWER } from "./one-answer.ts";
import { askedIn } from "./prompts.ts";
import { REGISTRY, runningSessions, showsDialog } from "./registry.ts";
import { LINE_TYPES, parser } from "./transcript.ts";

export const claude: Harness = {
  name: "claude",
  label: "Claude Code",
  resume: (id, flags) => ["claude", ...flags, "--resume", id],
  ids: { form: UUID, only: true },
  home: { folder: "~/.claude", variable: "CLAUDE_CONFIG_DIR" },
  store: {
    kind: "lines",
    folders: ["projects"],
    // Some releases followed the XDG rules, and Xcode gives its copy a home of its own.
    elsewhere: (_disk, _home, { CLAUDE_CONFIG_DIR, XDG_CONFIG_HOME }) =>
      CLAUDE_CONFIG_DIR
        ? []
        : [
            `${XDG_CONFIG_HOME || "~/.config"}/claude/projects`,
            "~/Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects",
          ],
    example: "~/.claude/projects/…/ID.jsonl",
    recognises: (line) =>
      typeof (line.sessionId ?? line.leafUuid) === "string" && typeof line.type === "string",
    knows: (line) => LINE_TYPES.has(line.type),
    releaseIn: ({ version }) => version,
    parser,
    // A project folder's name cannot be worked out from a path, so each is tried.
    filesOf: (disk, folders, id) =>
      folders
        .flatMap(disk.list)
        .map((folder) => `${folder}/${id}.jsonl`)
        .filter((path) => disk.modifiedAt(path))
        .slice(0, 1),
    subagentFiles,
    parentFile: (_, path, id) =>
      `${path.includes(`/${id}/subagents/`) ? path.slice(0, path.lastIndexOf(`/${id}/subagents/`)) : parentOf(path)}/${id}.jsonl`,
  },
  program: {
    path: /(?:^|\/)claude(?:\.[cm]?js|\.exe)?$|\/claude-code\/cli\.js$|\/claude\/versions\/[\d.]+$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/exit",
    runningSessions,
    registry: REGISTRY,
    showsDialog,
  },
  screen: [
    // A renamed session prints its name here. It has no id to give, and still hides the older lines.
    {
      shows: "exit",
      pattern: new RegExp(
        `Resumethissessionwith:(?:claude(?:(?!--resume).){0,4000}--resume(${UUID_SOURCE}))?`,
        "g",
      ),
    },
    { shows: "own-panel", pattern: new RegExp(`SessionID:(${UUID_SOURCE})(?=Sessionkind:|cwd:)`, "g") },
    { shows: "panel", pattern: new RegExp(`SessionID:(${UUID_SOURCE})`, "g") },
  ],
  howToShowId: "Type /status in the agent and repeat the command while its panel is open",
  callers: ({ CLAUDE_CODE_ENTRYPOINT: source }) =>
    ["CLAUDE_CODE_SESSION_ID", "CLAUDE_SESSION_ID"].map((variable) => ({ variable, source })),
  oneAnswer: ONE_ANSWER,
  setup: {
    hooksFile: "settings.json",
    skillsFolder: "skills",
    hooksProblem: (settings) =>
      /"disableAllHooks"\s*:\s*true/.test(settings) ? "sets disableAllHooks, so no hook runs" : undefined,
    readPayload: (payload) => (isFromAnotherProgram(payload) ? undefined : payload),
    callsAtLaunch: true,
    expiry: { key: "cleanupPeriodDays", usualDays: 30 },
    askedIn,
    reply: usualReply,
    wake: { by: "hook", event: "FileChanged", options: { asyncRewake: true } },
    dialogHook: DIALOG_HOOK,
    mcp: {
      file: (home, { CLAUDE_CONFIG_DIR }) => (CLAUDE_CONFIG_DIR ? `${home}/.claude.json` : `${home}.json`),
      table: "mcpServers",
      locksFile: true,
      entry: ([command, ...args]) => ({ type: "stdio", command, args }),
      // It gives a silent call up after 30 minutes.
      longestWaitSeconds: 1500,
      allow: { path: ["permissions", "allow"], rule: (server, tool) => `mcp__${server}__${tool}` },
    },
  },
};

/** VS Code and Cursor run the hooks in Claude Code's settings too, for agents of their own that `claude` cannot resume. */
function isFromAnotherProgram(payload: JsonObject): boolean {
  const transcript = asText(payload.transcript_path) ?? "";
  if (/\/projects\/[^/]+\/[^/]+\.jsonl$/.test(transcript)) return false;
  const hasForeignField = ["cursor_version", "conversation_id", "timestamp"].some(
    (field) => field in payload,
  );
  return hasForeignField || /\/(?:agent-transcripts|workspaceStorage)\//i.test(transcript);
}

/** Subagents' transcripts lie under `<id>/subagents`, or in older releases beside those of every session of the project. */
function subagentFiles(disk: Disk, path: string, id: string): string[] {
  const folder = parentOf(path);
  const isOwn = (file: string): boolean => {
    for (const { sessionId } of disk.jsonLines(file)) if (sessionId) return sessionId === id;
    return false;
  };
  return [
    ...disk.filesBelow(`${folder}/${id}/subagents`),
    ...disk
      .list(folder)
      .filter((file) => file !== path && /^agent-.*\.jsonl$/.test(lastSegment(file) ?? "") && isOwn(file)),
  ]
    .filter((file) => file.endsWith(".jsonl"))
    .sort();
}
