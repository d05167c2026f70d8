import { join } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { shellWord } from "../../core/base/shell-word.ts";
import { HARNESSES, HOME_VARIABLES } from "../../core/harness/all.ts";
import type { Harness, Setup } from "../../core/harness/harness.ts";
import type { FileChange } from "../../core/setup/change.ts";
import { ourHooksIn, withHooks, withPlugin } from "../../core/setup/hook-settings.ts";
import { settingAt, withSetting } from "../../core/setup/json-settings.ts";
import { withListItem } from "../../core/setup/list-setting.ts";
import { withAllowedTools, withPolicy, withServer } from "../../core/setup/mcp-settings.ts";
import skillText from "../../core/setup/skill.md" with { type: "text" };
import { attempt, isFolder, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { harnessHome, homesOf } from "../../io/harness/disk.ts";
import { readSettingsText } from "../config/user-config.ts";
import { mayWake, wakeChoiceChange } from "../config/wake-choice.ts";
import { configuredLedger } from "../ledger/location.ts";
import { pathFolders } from "./lasting-node.ts";

/** A skill without this is the user's own, and is left alone. */
const SKILL_MARK = "<!-- Written by `sessledger setup`";

const REMOTE_VARIABLES = [
  "SESSLEDGER_TOKEN",
  "GH_TOKEN",
  "GITHUB_TOKEN",
  "SSH_AUTH_SOCK",
  "GIT_SSH_COMMAND",
  "GNUPGHOME",
  "HTTPS_PROXY",
  "NO_PROXY",
];

/** What the MCP server needs to find the same files as a shell does, to sign its commits and to push. */
const SERVER_VARIABLES = [
  ...new Set([
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "TMUX_TMPDIR",
    "TZ",
    ...HOME_VARIABLES,
    "SESSLEDGER_BINDINGS",
    "SESSLEDGER_SYNC",
    ...REMOTE_VARIABLES,
  ]),
];

interface HarnessChoices {
  /** The words that start this program. */
  program: string[];
  root: string;
  undo?: boolean;
  /** Whether an answer wakes an idle agent. Absent, it stays as it is. */
  wake?: boolean;
  /** How many days a harness that deletes its transcripts is to keep them. Absent, it stays as it is. */
  keepTranscripts?: number;
}

export interface Planned {
  changes: FileChange[];
  /** What is broken, and is left as it is. */
  problems: string[];
  /** What a person must do once the change is made. */
  afterwards: string[];
}

/** What `setup` changes in the harnesses' own files. */
export function planHarnesses(host: Host, choices: HarnessChoices): Planned {
  const planned: Planned = { changes: [], problems: [], afterwards: [] };
  const wake = choices.wake ?? mayWake(host);
  // An earlier choice can be read from the installed hooks, so only a new one is stored.
  if (choices.undo || choices.wake !== undefined) {
    planned.changes.push(wakeChoiceChange(host, choices.undo || wake));
  }
  for (const harness of HARNESSES) {
    // Undoing also cleans up after a harness that has gone.
    const isWanted = choices.undo || isInstalled(host, harness);
    if (!harness.setup || !isWanted) continue;
    for (const home of homesOf(host, harness)) {
      planHarness(host, { harness, setup: harness.setup, home }, { ...choices, wake }, planned);
    }
  }
  return { ...planned, afterwards: [...new Set(planned.afterwards)] };
}

/** The shell lines by which a harness calls this program now, and the file that holds them. None where it is not set up. */
export function installedHooks(host: Host, harness: Harness): { file: string; lines: string[] } | undefined {
  if (!harness.setup) return undefined;
  const file = join(harnessHome(host, harness), harness.setup.hooksFile);
  return { file, lines: ourHooksIn(file, readSettingsText(file), harness.setup) };
}

function daysKeptIn(settings: string | undefined, { key }: NonNullable<Setup["expiry"]>): number | undefined {
  const days: unknown = settingAt(settings ?? "", [key])?.value;
  return typeof days === "number" ? days : undefined;
}

/** What is said of an installed harness that deletes its transcripts, unless its user has chosen when. */
export function expiryWarning(host: Host): string | undefined {
  for (const harness of HARNESSES) {
    const { expiry, hooksFile = "" } = harness.setup ?? {};
    const settings = () => attempt(() => readSettingsText(join(harnessHome(host, harness), hooksFile)));
    if (expiry && isInstalled(host, harness) && daysKeptIn(settings(), expiry) === undefined) {
      return `${harness.label} deletes a transcript after ${expiry.usualDays} days, and then its session cannot be resumed.`;
    }
  }
  return undefined;
}

/** A file that cannot be read is left as it is, and stops no other. */
function planHarness(
  host: Host,
  { harness, setup, home }: { harness: Harness; setup: Setup; home: string },
  choices: HarnessChoices,
  planned: Planned,
): void {
  const { program, root, undo } = choices;
  const { hooksFile, skillsFolder, hooksProblem, afterInstall, listSetting, reply, plugin, mcp } = setup;
  const hooksPath = join(home, hooksFile);

  const command = (...words: string[]): string[] => [...program, ...words, "--ledger", root];
  const hookWords = undo ? undefined : command("hook", harness.name, ...(reply ? ["--brief"] : []));
  const hooks = planEdit(planned, hooksPath, `${harness.name} is not set up`, (text) => {
    const hooked = withHooks(hooksPath, text, setup, hookWords, choices.wake);
    const allowed = mcp?.allow ? withAllowedTools(hooksPath, hooked, mcp.allow, !undo) : hooked;
    // Lowering the number, by `--undo` too, would delete transcripts.
    const { expiry } = setup;
    return expiry &&
      !undo &&
      (choices.keepTranscripts ?? 0) > (daysKeptIn(allowed, expiry) ?? expiry.usualDays)
      ? withSetting(allowed ?? "{}\n", [expiry.key], choices.keepTranscripts)
      : allowed;
  });
  if (hooks) {
    if (plugin && hooksFile.endsWith(".js")) {
      hooks.summary = `a plug-in that runs \`sessledger hook ${harness.name}\``;
    }
    const rendered = undo ? undefined : renderSkill(root === configuredLedger(host) ? undefined : root);
    const skill = planEdit(
      planned,
      join(home, skillsFolder, "sessledger/SKILL.md"),
      "its skill is too",
      (text) => (text === undefined || text.includes(SKILL_MARK) ? rendered : text),
    );
    if (skill) skill.summary = "the agent skill";
    const problem = !undo && hooksProblem?.(hooks.before ?? "");
    if (problem) planned.problems.push(`${hooksPath} ${problem}.`);
    if (!undo && afterInstall && hooks.before !== hooks.after) planned.afterwards.push(afterInstall);
  }

  if (setup.clientPlugin) {
    const { file, plugin: client } = setup.clientPlugin;
    const path = join(home, file);
    const change = planEdit(planned, path, `panes of ${harness.label} are not followed`, (text) =>
      withPlugin(path, text, client, hookWords),
    );
    if (change) change.summary = "a plug-in that tells which session a pane shows";
  }

  const waker = setup.wake?.by === "plugin" ? setup.wake.own : undefined;
  if (waker) {
    const path = join(home, waker.file);
    const change = planEdit(planned, path, `no answer wakes ${harness.label}`, (text) =>
      withPlugin(path, text, waker.plugin, choices.wake ? hookWords : undefined),
    );
    if (change) change.summary = "an extension that wakes the agent for an answer";
  }

  const planList = (): void => {
    if (!listSetting) return;
    const path = join(home, listSetting.file);
    planEdit(planned, path, `panes of ${harness.label} cannot be told apart`, (text) => {
      const after = withListItem(path, text, listSetting, !undo);
      if (!undo && after !== text) {
        planned.afterwards.push(
          `A ${harness.label} that runs now can be found by its pane once you start it again.`,
        );
      }
      return after;
    });
  };
  const planServer = (): void => {
    if (!mcp) return;
    const path = mcp.file(home, host.variables);
    const entry = undo
      ? undefined
      : mcp.entry(command("mcp", "--harness", harness.name), {
          needed: SERVER_VARIABLES,
          forRemote: REMOTE_VARIABLES,
        });
    const edit = (text: string | undefined) => withServer(path, text, mcp.table, entry);
    const change = planEdit(planned, path, `${harness.label} has no MCP server`, edit);
    const hasOtherEdits = [hooksFile, listSetting?.file].some((file) => file && join(home, file) === path);
    if (change && !hasOtherEdits) Object.assign(change, { redo: edit, isLocked: mcp.locksFile });
    const { policy } = mcp;
    if (policy && (change || undo)) {
      planEdit(planned, join(home, policy.file), "its tools ask before they run", (text) =>
        withPolicy(text, policy, !undo),
      );
    }
  };
  // Two tables that were appended to one file come off in the opposite order.
  for (const plan of undo ? [planServer, planList] : [planList, planServer]) plan();
}

/** Adds an edit to whatever is planned for its file. Gives nothing where it fails, and names the file once. */
function planEdit(
  { changes, problems }: Planned,
  path: string,
  consequence: string,
  edit: (text: string | undefined) => string | undefined,
): FileChange | undefined {
  try {
    const earlier = changes.find((change) => change.path === path);
    if (earlier) return Object.assign(earlier, { after: edit(earlier.after) });
    const before = readSettingsText(path);
    const change = { path, before, after: edit(before) };
    changes.push(change);
    return change;
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    if (!problems.some((problem) => problem.startsWith(error.message))) {
      problems.push(`${error.message} It is left as it is, so ${consequence}. Mend it and repeat setup.`);
    }
    return undefined;
  }
}

/** Whether a harness has its home folder here, or its program on the PATH. The program is never run. */
function isInstalled(host: Host, harness: Harness): boolean {
  const [program = harness.name] = harness.resume("", []);
  return (
    attempt(() => isFolder(harnessHome(host, harness))) === true ||
    pathFolders(host).some((folder) => attempt(() => statOf(join(folder, program)))?.isFile())
  );
}

/** The agent skill. `ledger` is given when commands would not find it by themselves. */
function renderSkill(ledger: string | undefined): string {
  return ledger
    ? skillText.replace(
        "- Add `--json`",
        (rule) => `- Add \`--ledger ${shellWord(ledger)}\` to every command.\n${rule}`,
      )
    : skillText;
}
