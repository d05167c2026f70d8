import { asList, asObject, asText, parseObject } from "../../base/json/value.ts";
import { lastSegment, parentOf } from "../../base/paths.ts";
import { oneLine } from "../../base/text.ts";
import { UUID, UUID_SOURCE } from "../../base/uuid.ts";
import { afterInjected, textOf } from "../content.ts";
import type { Meta } from "../conversation/event.ts";
import { type Flag, hasPromptFlag } from "../flags.ts";
import type { Disk, Harness, MachineView, Plugin, Role, RunningOrUnknown } from "../harness.ts";
import { hookSeconds, scriptPlugin, USUAL_EVENTS } from "../hooks.ts";
import { stillRunning } from "../terminal/processes.ts";
import { knows, parser } from "./transcript.ts";

const SESSIONS = "session-state";

const FLAGS: Flag[] = [
  {
    names: ["--deny-tool", "--deny-url", "--excluded-tools", "--available-tools", "--secret-env-vars"],
    takes: "many",
    repeat: true,
    restricts: true,
  },
  {
    names: ["--plan", "--disallow-temp-dir", "--disable-builtin-mcps", "--no-remote"],
    takes: "nothing",
    repeat: true,
    restricts: true,
  },
  { names: ["--disable-mcp-server"], takes: "one", repeat: true, restricts: true },
  { names: ["--mode"], takes: "one", repeat: true, restricts: /^plan$/ },
  { names: ["--allow-tool", "--allow-url"], takes: "many", repeat: true },
  {
    names: ["--model", "--reasoning-effort", "--agent", "--add-dir", "--plugin-dir"],
    takes: "one",
    repeat: true,
  },
  // It takes `@file`, or JSON that often holds a server's key.
  { names: ["--additional-mcp-config"], takes: "one", repeat: /^@/ },
  {
    names: [
      "--allow-all",
      "--allow-all-tools",
      "--allow-all-paths",
      "--allow-all-urls",
      "--yolo",
      "--autopilot",
      "--experimental",
      "--no-ask-user",
      "--no-custom-instructions",
      "--screen-reader",
    ],
    takes: "nothing",
    repeat: true,
  },
];

/** Copilot CLI reads every file in its hooks folder, so our hooks get a file of their own. */
const HOOKS_FILE: Plugin = {
  render(_, bash) {
    const hooks = Object.fromEntries(
      Object.entries(USUAL_EVENTS).map(([kind, event]) => [
        event,
        [{ type: "command", bash, timeoutSec: hookSeconds(kind) }],
      ]),
    );
    return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
  },
  lineIn: (text) => asText(asObject(asList(asObject(parseObject(text)?.hooks)[USUAL_EVENTS.prompt])[0]).bash),
};

/** No hook can start a turn. An extension is a process of its own, which is started anew for each session. */
const WAKE_EXTENSION = scriptPlugin(`
const { joinSession } = await import("@github/copilot-sdk/extension");
const session = await joinSession();
let isBusy = false;
session.on("assistant.turn_start", () => (isBusy = true));
session.on("session.idle", () => (isBusy = false));
watchBell(
  () => (isBusy ? undefined : session.sessionId),
  (_, prompt) => session.send({ prompt }),
);
`);

export const copilot: Harness = {
  name: "copilot",
  label: "Copilot CLI",
  resume: (id, flags) => ["copilot", ...flags, `--resume=${id}`],
  ids: { form: UUID },
  home: { folder: "~/.copilot", variable: "COPILOT_HOME" },
  store: {
    kind: "lines",
    folders: [SESSIONS],
    // Older releases put their home below these.
    elsewhere: (_disk, _home, { XDG_STATE_HOME, XDG_CONFIG_HOME }) =>
      [XDG_STATE_HOME, XDG_CONFIG_HOME].map((parent) => parent && `${parent}/.copilot/${SESSIONS}`),
    holds: new RegExp(`/${UUID_SOURCE}(?:/events)?\\.jsonl$`),
    example: "~/.copilot/session-state/ID/events.jsonl",
    recognises: (line) => line.type === "session.start" && typeof asObject(line.data).sessionId === "string",
    knows,
    releaseIn: ({ data }) => asObject(data).copilotVersion,
    parser,
    // Older releases have no folder for a session.
    filesOf: (disk, folders, id) =>
      folders
        .flatMap((folder) => [`${folder}/${id}/events.jsonl`, `${folder}/${id}.jsonl`])
        .filter((path) => disk.modifiedAt(path))
        .slice(0, 1),
    metaBeside: nameBeside,
  },
  program: {
    path: /(?:^|\/)copilot(?:\.exe)?$|\/@github\/copilot\/(?:npm-loader|index)\.js$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/exit",
    draftOn,
    runningSessions,
  },
  screen: [{ shows: "exit", pattern: new RegExp(`Resumecopilot--resume=(${UUID_SOURCE})`, "g") }],
  // In a subagent the variable holds an id that is no session's.
  callers: () => [{ variable: "COPILOT_AGENT_SESSION_ID", byProcess: true }],
  setup: {
    hooksFile: "hooks/sessledger.json",
    skillsFolder: "skills",
    plugin: HOOKS_FILE,
    readPayload: (payload) =>
      payload.parent_agent_id
        ? undefined
        : { ...payload, source: payload.source === "new" ? "startup" : payload.source },
    reply: (_, { context }) => ({ additionalContext: context }),
    askedIn: (prompt) => afterInjected(prompt) || undefined,
    wake: {
      by: "plugin",
      own: { file: "extensions/sessledger/extension.mjs", plugin: WAKE_EXTENSION },
      onlyUnder: "--experimental",
    },
    mcp: {
      file: (home) => `${home}/mcp-config.json`,
      table: "mcpServers",
      // By default a call is given up long before a person answers.
      entry: ([command, ...args]) => ({ type: "local", command, args, tools: ["*"], timeout: 3_700_000 }),
      longestWaitSeconds: 3600,
    },
  },
};

function roleOf(args: string[]): Role {
  if (["--acp", "--server", "--headless"].some((flag) => args.includes(flag))) return "service";
  return hasPromptFlag(args) ? "headless" : "interactive";
}

/** The box looks the same during a turn and in a form. Then the line below it says what Esc does. A command gets a hint at its arguments. */
function draftOn(screen: string): string | undefined {
  const [, draft, below = ""] =
    /^─+\n❯((?:.*\n){1,40}?)─+\n((?:.*\n?){0,2})$(?![^])/m.exec(screen.trimEnd()) ?? [];
  return /\besc\b/i.test(below) ? undefined : draft?.trim().replace(/^(\/\w+) \[\w+\]$/, "$1");
}

/** From `workspace.yaml`. A name of several lines is only a copy of the first prompt, and is not read. */
function nameIn(disk: Disk, folder: string): { name?: string; byPerson: boolean } {
  const text = disk.text(`${folder}/workspace.yaml`) ?? "";
  const written = /^name: ([^|>].*)$/m.exec(text)?.[1];
  const name = written?.startsWith('"')
    ? asText(parseObject(`{"name":${written}}`)?.name)
    : written?.replace(/^'(.*)'$/, (_, inner: string) => inner.replaceAll("''", "'"));
  return { name, byPerson: /^user_named: true$/m.test(text) };
}

/** Until the model has made a title, the name is the start of the first prompt. */
function nameBeside(disk: Disk, path: string): Meta | undefined {
  const { name, byPerson } = nameIn(disk, parentOf(path));
  if (!name) return undefined;
  if (byPerson) return { kind: "meta", name, customTitle: name };
  for (const { type, data } of disk.jsonLines(path)) {
    if (type !== "user.message") continue;
    const isPrompt = oneLine(textOf(asObject(data).content)).startsWith(
      oneLine(name).replace(/(?:\.{3}|…)$/, ""),
    );
    return isPrompt ? undefined : { kind: "meta", generatedTitle: name };
  }
  return undefined;
}

/** A process locks each session that it has open. Of several, the pane's title names the one that it shows. */
function runningSessions({ home, disk, processes, own }: MachineView): RunningOrUnknown[] {
  return own.flatMap(({ process: { pid }, pane, role }): RunningOrUnknown[] => {
    if (role !== "interactive") return [];
    const open = disk.list(`${home}/${SESSIONS}`).filter((folder) => {
      // A lock outlives a crash, and its process id may have gone to another program since.
      const lockedAt = disk.modifiedAt(`${folder}/inuse.${pid}.lock`);
      return lockedAt !== undefined && stillRunning(processes, { pid }, lockedAt);
    });
    const titled = open.filter((folder) => pane?.title === `${nameIn(disk, folder).name} - GitHub Copilot`);
    const [shown, another] = open.length > 1 ? titled : open;
    const sessions = open.map((folder) => ({
      id: lastSegment(folder) ?? "",
      pid,
      background: folder === shown && !another ? undefined : { howToEnd: "/sessions" },
    }));
    return sessions.length > 0 && sessions.every(({ background }) => background)
      ? [...sessions, { pid }]
      : sessions;
  });
}
