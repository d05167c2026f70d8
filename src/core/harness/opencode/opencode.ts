import { asText } from "../../base/json/value.ts";
import { type Flag, readFlags } from "../flags.ts";
import type { Harness, Role } from "../harness.ts";
import { isDefaultTitle, messages, parser } from "./database.ts";
import { CLIENT_PLUGIN, DIALOG_HOOK, PLUGIN, SESSION_VARIABLE } from "./plugin.ts";
import { sessions, unknownTables } from "./tables.ts";

const FLAGS: Flag[] = [
  { names: ["--agent"], takes: "one", repeat: true, restricts: /^plan$/ },
  { names: ["-m", "--model"], takes: "one", repeat: true },
  { names: ["--auto", "--pure", "--mini", "--standalone"], takes: "nothing", repeat: true },
];
/** Flags that are listed only so that their values are not taken for a subcommand. */
const OTHER_FLAGS: Flag[] = [
  { names: ["-s", "--session", "--prompt", "--log-level", "--port", "--hostname", "--server"], takes: "one" },
];

export const opencode: Harness = {
  name: "opencode",
  label: "OpenCode",
  resume: (id, flags) => ["opencode", ...flags, "--session", id],
  ids: { form: /^ses_[a-z0-9]+$/i },
  home: { folder: "~/.config/opencode", variable: "XDG_CONFIG_HOME", from: (parent) => `${parent}/opencode` },
  store: {
    kind: "database",
    fileName: "opencode.db",
    variable: "OPENCODE_DB",
    // A build from another channel than the stable one.
    otherNames: /^opencode-[\w.-]+\.db$/,
    unknownTables,
    home: {
      folder: "~/.local/share/opencode",
      variable: "XDG_DATA_HOME",
      from: (parent) => `${parent}/opencode`,
    },
    sessions,
    messages,
    parser,
  },
  program: {
    path: /(?:^|\/)\.?opencode2?(?:\.exe)?$/,
    role: roleOf,
    flags: FLAGS,
    exitCommand: "/exit",
    draftOn,
    showsTitle,
  },
  screen: [{ shows: "exit", pattern: /Continueopencode-s(ses_[0-9a-f]{12}[0-9A-Za-z]{14})/g }],
  howToShowId: "Give the agent a prompt, or a title of its own with /rename, and repeat the command",
  callers: () => [{ variable: SESSION_VARIABLE }, { variable: "OPENCODE_SESSION_ID", byProcess: true }],
  setup: {
    hooksFile: "plugins/sessledger.js",
    skillsFolder: "skills",
    plugin: PLUGIN,
    clientPlugin: { file: "plugins/sessledger-pane/tui.js", plugin: CLIENT_PLUGIN },
    afterInstall: "An OpenCode that runs now loads its plug-in once you start it again.",
    reply: (_, { context }) => ({ context }),
    wake: { by: "plugin" },
    dialogHook: DIALOG_HOOK,
    mcp: {
      file: (home) => `${home}/opencode.json`,
      table: "mcp",
      // By default a call is given up long before a person answers.
      entry: (command) => ({ type: "local", command, timeout: 3_700_000 }),
      longestWaitSeconds: 3600,
      sessionIn: (meta) => asText(meta["ai.opencode/sessionID"]),
    },
  },
};

function roleOf(args: string[]): Role {
  const [subcommand = ""] = readFlags([...FLAGS, ...OTHER_FLAGS], args).words;
  if (subcommand === "run" || subcommand === "github") return "headless";
  return ["serve", "service", "web", "acp"].includes(subcommand) ? "service" : "interactive";
}

/** The plug-in hears of a switch to another session only at its next prompt. The pane's title changes at once. */
function showsTitle(paneTitle: string, sessionTitle: string | undefined): boolean | undefined {
  if (paneTitle === "OpenCode") return sessionTitle === undefined || isDefaultTitle(sessionTitle);
  const [, shown, cut] = /^OC \| (.+?)(\.\.\.|…)?$/.exec(paneTitle) ?? [];
  if (shown === undefined) return undefined;
  return cut ? sessionTitle?.startsWith(shown) === true : sessionTitle === shown;
}

/** The box is a bar of `┃` that ends in `╹`. Its last line names the model, and a sidebar may stand far to its right. */
function draftOn(screen: string): string | undefined {
  const [, box, below = ""] = /((?:^ *┃.*\n)+) *╹([^]*)$/m.exec(screen.slice(-8000)) ?? [];
  if (box === undefined || /esc (?:again to )?interrupt/.test(below)) return undefined;
  const draft = box
    .trimEnd()
    .split("\n")
    .slice(0, -1)
    // The menu of commands opens above the box, between two bars.
    .filter((line) => !/┃.*┃/.test(line))
    .map((line) => line.replace(/^ *┃ {0,2}/, "").replace(/ {12,}.*/, ""))
    .join("\n")
    .trim();
  return /^Ask anything(?:…|\.\.\.) "[^"]*"$/.test(draft) ? "" : draft;
}
