import { asText } from "../../base/json/value.ts";
import { UUID, UUID_SOURCE } from "../../base/uuid.ts";
import { type Flag, readFlags } from "../flags.ts";
import type { Harness, Role, Variables } from "../harness.ts";
import { EXTENSION, HEADLESS_VARIABLE, SESSION_VARIABLE } from "./extension.ts";
import { LINE_TYPES, parser } from "./transcript.ts";

const FLAGS: Flag[] = [
  {
    names: ["-nt", "--no-tools", "-nbt", "--no-builtin-tools"],
    takes: "nothing",
    repeat: true,
    restricts: true,
  },
  { names: ["-t", "--tools"], takes: "one", repeat: true, restricts: /^(?:(?:read|grep|find|ls)(?:,|$))+$/ },
  {
    names: [
      "--provider",
      "--model",
      "--models",
      "--thinking",
      "--session-dir",
      "-e",
      "--extension",
      "--skill",
    ],
    takes: "one",
    repeat: true,
  },
  {
    names: ["-ne", "--no-extensions", "-ns", "--no-skills", "-nc", "--no-context-files", "--offline"],
    takes: "nothing",
    repeat: true,
  },
  { names: ["--api-key", "--system-prompt", "--append-system-prompt"], takes: "one" },
];

export const pi: Harness = {
  name: "pi",
  label: "pi",
  resume: (id, flags) => ["pi", ...flags, "--session", id],
  ids: { form: UUID },
  home: { folder: "~/.pi/agent", variable: "PI_CODING_AGENT_DIR" },
  store: {
    kind: "lines",
    folders: ["sessions"],
    variable: "PI_CODING_AGENT_SESSION_DIR",
    elsewhere: (disk, home, { PI_CODING_AGENT_SESSION_DIR }) => [
      PI_CODING_AGENT_SESSION_DIR,
      asText(disk.json(`${home}/settings.json`)?.sessionDir),
    ],
    example: "~/.pi/agent/sessions/…/…_ID.jsonl",
    recognises: (line) =>
      line.type === "session" && typeof line.id === "string" && typeof line.cwd === "string",
    knows: (line) => LINE_TYPES.has(line.type),
    parser,
    filesOf: (disk, folders, id) =>
      folders
        .flatMap((folder) => disk.filesBelow(folder))
        .filter((path) => path.endsWith(`_${id}.jsonl`))
        .slice(0, 1),
  },
  program: {
    path: /(?:^|\/)pi$|\/pi-coding-agent\/dist\/(?:bundle\/)?cli\.js$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/quit",
    draftOn,
  },
  screen: [{ shows: "panel", pattern: new RegExp(`ID:(${UUID_SOURCE})(?=MessagesUser:)`, "g") }],
  howToShowId: "Type /session in the agent and repeat the command",
  callers: () => [{ variable: SESSION_VARIABLE }],
  setup: {
    hooksFile: "extensions/sessledger.js",
    skillsFolder: "skills",
    plugin: EXTENSION,
    afterInstall: "A pi that runs now loads its extension at /reload.",
    reply: (_, { context }) => ({ context }),
    wake: { by: "plugin" },
    callsAtLaunch: true,
    showsNoDialogs: true,
  },
};

/** pi overwrites its command line with its name, so a headless run is mostly known by the extension's variable. */
function roleOf(args: string[], variables: Variables): Role {
  const [mode] = readFlags([{ names: ["--mode"], takes: "one" }], args).given[0]?.values ?? [];
  const prints = args.includes("-p") || args.includes("--print") || mode === "json";
  if (prints || variables[HEADLESS_VARIABLE]) return "headless";
  return mode === "rpc" ? "background" : "interactive";
}

/** The box lies between the last two rules. A dialog takes its place, and then reads as a draft. */
function draftOn(screen: string): string | undefined {
  const [above = "", box] = screen.split(/^─{20,}.*$/m).slice(-3);
  const isBusy = /^ [\u2800-\u28ff] /m.test(above.trimEnd().split("\n").slice(-6).join("\n"));
  return isBusy || screen.split(/^─{20,}/m).length < 3 ? undefined : box?.trim();
}
