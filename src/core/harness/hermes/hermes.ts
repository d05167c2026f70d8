import { asObject, asText, type JsonObject } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import { textOf } from "../content.ts";
import { type Flag, readFlags } from "../flags.ts";
import type { Harness, MachineView, Role, RunningOrUnknown } from "../harness.ts";
import { envPlaceholders } from "../hooks.ts";
import { START_SLACK_MS } from "../terminal/processes.ts";
import { messages, parser, sessions } from "./database.ts";
import { askedIn } from "./prompts.ts";

const PROFILES = { folder: "profiles", flag: "-p" };
/** Hermes also stores private chats, mail and scheduled jobs. `local` is a terminal's session that its gateway runs. */
const CODING_SOURCES = ["cli", "tui", "desktop", "acp", "local"];

const FLAGS: Flag[] = [
  {
    names: ["-p", "--profile", "-m", "--model", "--provider", "-t", "--toolsets"],
    takes: "one",
    repeat: true,
  },
  { names: ["--tui", "--yolo", "--ignore-rules", "--ignore-user-config"], takes: "nothing", repeat: true },
];
/** Flags that are listed only so that their values are not taken for a subcommand. */
const OTHER_FLAGS: Flag[] = [
  { names: ["-r", "--resume", "-c", "--continue", "-s", "--skills", "--in"], takes: "one" },
];

export const hermes: Harness = {
  name: "hermes",
  label: "Hermes",
  resume: (id, flags) => ["hermes", ...flags, "--resume", id],
  ids: { form: /^\d{8}_\d{6}_[0-9a-f]+$/i },
  home: {
    folder: "~/.hermes",
    variable: "HERMES_HOME",
    // Inside a profile the variable names that profile's folder.
    from: (folder) => folder.replace(/\/profiles\/[^/]+\/?$/, ""),
    profiles: PROFILES,
  },
  store: {
    kind: "database",
    fileName: "state.db",
    codingSources: CODING_SOURCES,
    sessions,
    messages,
    parser,
  },
  program: {
    path: /(?:^|\/)hermes(?:\.py|\.exe)?$|^hermes_cli\.main$/,
    inlineCode: /\bhermes_cli\.main\b/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/exit",
    runningSessions,
  },
  screen: [
    {
      shows: "exit",
      pattern: /Resumethissessionwith:hermes--resume/g,
      // An id ends in six or eight digits, so two more on the next line may be its end.
      idIn: (screen) =>
        [
          ...screen.matchAll(
            /hermes --resume (\d{8}_\d{6}_(?:[0-9a-f]{8}|[0-9a-f]{6}))(?: -p \S+)?[ \t]*$(?!\n[0-9a-f]{2}$)/gm,
          ),
        ].at(-1)?.[1],
    },
  ],
  // In a subagent the variable can hold the child's id.
  callers: () => [{ variable: "HERMES_SESSION_ID", byProcess: true }],
  setup: {
    hooksFile: "config.yaml",
    skillsFolder: "skills",
    events: {
      start: "on_session_start",
      prompt: "pre_llm_call",
      turnEnd: "on_session_end",
      end: "on_session_finalize",
    },
    readPayload,
    askedIn,
    afterInstall: "Hermes runs its hooks once you have allowed them, which it asks at its next start.",
    reply: (_, { context }) => ({ context }),
    hearsOnlyAtPrompt: true,
    mcp: {
      file: (home) => `${home}/config.yaml`,
      table: "mcp_servers",
      // By default a call is given up long before a person answers, and a server gets next to no variables.
      entry: ([command, ...args], { forRemote }) => ({
        command,
        args,
        env: envPlaceholders(forRemote),
        timeout: 3700,
      }),
      // It gives any call up after 420 s, whatever the server's entry says.
      longestWaitSeconds: 400,
      neverAsks: true,
    },
  },
};

function roleOf(args: string[]): Role {
  const [subcommand = ""] = readFlags([...FLAGS, ...OTHER_FLAGS], args).words;
  if (["gateway", "serve", "dashboard", "acp", "cron", "mcp", "proxy"].includes(subcommand)) return "service";
  return ["-z", "--oneshot", "-Q"].some((flag) => args.includes(flag)) ? "headless" : "interactive";
}

/** A subagent, a chat and a scheduled job fire the same hooks, each under its own `platform`. */
function readPayload(payload: JsonObject): JsonObject | undefined {
  const { platform, reason, user_message } = asObject(payload.extra);
  if (platform && !CODING_SOURCES.includes(textOf(platform))) return undefined;
  const profile = asText(payload.profile);
  const args = profile && profile !== "default" && profile !== "custom" ? [PROFILES.flag, profile] : [];
  const source = payload.hook_event_name === "on_session_start" ? "startup" : reason;
  return { ...payload, source, prompt: textOf(user_message), args };
}

/** Hermes notes each terminal's session in a file, which stays when it exits. */
function runningSessions({ home, disk, own }: MachineView): RunningOrUnknown[] {
  const homes = [home, ...(own.length > 0 ? disk.list(`${home}/${PROFILES.folder}`) : [])];
  const terminals = own.filter(({ role, process }) => role === "interactive" && process.foreground);
  return terminals
    .filter(({ process }) => !terminals.some((other) => other.process.pid === process.parent))
    .flatMap(({ process: { pid, startedAt }, pane }): RunningOrUnknown[] => {
      if (!pane?.tty) return [];
      const name = `terminal-sessions/tty${pane.tty.replaceAll("/", "-")}`;
      const [newest] = homes
        .map((folder) => ({ folder, note: disk.json(`${folder}/${name}`) ?? {} }))
        .filter(({ note }) => Number(note.ts) * 1000 >= startedAt - START_SLACK_MS)
        .sort((a, b) => Number(b.note.ts) - Number(a.note.ts));
      if (!newest) return [];
      const { folder, note } = newest;
      const args = folder === home ? [] : [PROFILES.flag, lastSegment(folder) ?? ""];
      return [{ id: textOf(note.session_id), pid, cwd: asText(note.cwd), args }];
    });
}
