// The manual's table of what works for each harness, read off the harnesses' modules.

const code = (text) => `\`${text}\``;
const NO = "no";
const IN_PANE = "only in the pane";
const yesIf = (works) => (works ? "yes" : NO);

function storeOf({ home, store }) {
  return code(
    store.kind === "database"
      ? `${(store.home ?? home).folder}/${store.fileName}`
      : `${home.folder}/${store.folders[0]}`,
  );
}

function paneOf({ program, setup, screen }) {
  const tellsItself = program.runningSessions ?? program.showsTitle;
  return [tellsItself && "registry", setup && "binding", screen && "screen"].filter(Boolean).join(", ");
}

function callerOf({ callers }) {
  const [first] = callers?.({}) ?? [];
  if (!first) return NO;
  return first.byProcess ? `${code(first.variable)}, or its process` : code(first.variable);
}

function wakeOf({ setup }) {
  const { by, command, own, onlyUnder } = setup?.wake ?? {};
  if (by === "command") return `by ${code(command("", "").slice(0, 2).join(" "))}`;
  if (by === "plugin") {
    return `by ${code(own?.file ?? setup.hooksFile)}${onlyUnder ? `, under ${code(onlyUnder)}` : ""}`;
  }
  return by ? "by a hook" : NO;
}

function questionToolOf({ dialogHook, showsNoDialogs, asksAfterTurn }) {
  if (showsNoDialogs) return "it has none";
  return dialogHook ? "yes" : asksAfterTurn ? "by waking it" : IN_PANE;
}

function serverOf({ home, setup }) {
  const file = setup?.mcp?.file(home.folder, {});
  return file ? code(file.replace(`${home.folder}/`, "")) : NO;
}

const ROWS = [
  ["Name in records and hooks", ({ name }) => code(name)],
  ["Home", ({ home }) => `${code(home.folder)}, moved by ${code(home.variable)}`],
  ["Import, facts, recap and watch read", storeOf],
  ["Hooks, in the home", ({ setup }) => (setup ? code(setup.hooksFile) : NO)],
  ["Pane to id", paneOf],
  ["`.`", callerOf],
  ["Brief", ({ setup }) => yesIf(setup?.reply)],
  ["An answer wakes it", wakeOf],
  ["A reply answers its question tool", ({ setup }) => questionToolOf(setup)],
  [
    "A reply allows or refuses",
    ({ setup }) => (setup?.dialogHook ? "yes" : setup?.showsNoDialogs ? "it never asks" : IN_PANE),
  ],
  ["Skill", ({ setup }) => yesIf(setup?.skillsFolder)],
  ["MCP server", serverOf],
  ["The `ask` tool waits up to", ({ setup }) => (setup?.mcp ? `${setup.mcp.longestWaitSeconds} s` : NO)],
  ["`close --exit` types", ({ program }) => (program.exitCommand ? code(program.exitCommand) : NO)],
  ["`restore` types", (harness) => code(harness.resume("ID", []).join(" "))],
  ["Profiles", ({ home }) => yesIf(home.profiles)],
];

export function harnessTable(harnesses) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [
    line(["", ...harnesses.map(({ label }) => label)]),
    `|${"---|".repeat(harnesses.length + 1)}`,
    ...ROWS.map(([title, cell]) => line([title, ...harnesses.map(cell)])),
  ].join("\n");
}
