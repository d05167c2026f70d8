import manifest from "../../../../package.json" with { type: "json" };
import { shellWord } from "../../../core/base/shell-word.ts";
import { atMost } from "../../../core/base/text.ts";
import { HARNESSES } from "../../../core/harness/all.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import { attempt, realPath } from "../../../io/base/files.ts";
import { noteHealth, WORKS } from "../../machine/health/faults.ts";
import { lastHeard } from "../../machine/health/heard.ts";
import { programPaths } from "../install-program.ts";
import { installedHooks, type Planned, planHarnesses } from "../plan-harnesses.ts";
import { probeHooks } from "../probe-hooks.ts";
import {
  broken,
  type CheckContext,
  command,
  minuteOf,
  off,
  ok,
  repeatSetup,
  unchecked,
  type Verdict,
} from "./check.ts";
import { silenceOf } from "./evidence.ts";

/** What `setup` would change. It plans with the installed Node, so that `doctor` under another finds nothing out of date. */
function planOf({ host, ledger, installation }: CheckContext): Planned {
  return planHarnesses(host, { program: installation?.program ?? programPaths(host), root: ledger.root });
}

/** One verdict for each harness that `setup` would set up, or that has our hooks. */
export async function checkHooks(context: CheckContext): Promise<Verdict[]> {
  const plan = planOf(context);
  const verdicts: Verdict[] = [];
  for (const harness of HARNESSES) {
    const verdict = await checkHooksOf(context, harness, plan);
    if (verdict) verdicts.push({ ...verdict, harness: harness.name });
  }
  // Hooks that were mended a moment ago need not wait for the timer to end the alarm.
  if (verdicts.every(({ state }) => state !== "broken")) {
    noteHealth(context.host, context.ledger.root, { hooks: WORKS });
  }
  return verdicts.length > 0 ? verdicts : [off("No agent that takes hooks is installed.")];
}

async function checkHooksOf(
  context: CheckContext,
  harness: Harness,
  plan: Planned,
): Promise<Verdict | undefined> {
  const { host } = context;
  const file = attempt(() => installedHooks(host, harness))?.file;
  const problem = file && plan.problems.find((one) => one.startsWith(file));
  if (problem) return broken(problem, `Edit ${file}. ${repeatSetup(context)}`);
  const { answers, failure } = await probeHooks(host, harness);
  if (failure) return broken(failure, repeatSetup(context));
  if (answers.length === 0) {
    const isInstalled = plan.changes.some(({ path }) => path === file);
    return isInstalled ? broken(`${file} has no hook of sessledger.`, repeatSetup(context)) : undefined;
  }
  const mismatch = answers.map((answer) => wrongLedgerOrRelease(context, "The hook", answer)).find(Boolean);
  if (mismatch) return mismatch;
  const { name, label, setup } = harness;
  const silence = await silenceOf(host, harness);
  if (silence) {
    const remedy = `${setup?.afterInstall ?? ""} Start ${label} again, and see that nothing turns its hooks off. If it is a new release, upgrade sessledger.`;
    return broken(
      silence,
      `${remedy.trim()} Then ${command(context, "import transcripts")} records what was missed.`,
    );
  }
  const heardAt = lastHeard(host, name);
  return heardAt
    ? ok(`${label} last called its hook at ${minuteOf(heardAt)}.`)
    : unchecked(`The hook runs, and ${label} has not called it yet.`);
}

/** For a hook or a timer that runs well, but is another release or serves another ledger. */
export function wrongLedgerOrRelease(
  context: CheckContext,
  subject: string,
  { version, ledger }: { version: string; ledger?: string },
): Verdict | undefined {
  if (ledger !== undefined && realPath(ledger, true) !== realPath(context.ledger.root, true)) {
    return broken(
      `${subject} records into another ledger, ${ledger}.`,
      `${repeatSetup(context)} If you meant that ledger, run \`sessledger doctor --ledger ${shellWord(ledger)}\`.`,
    );
  }
  if (version === manifest.version) return undefined;
  return broken(
    `${subject} runs sessledger ${version}, and this is ${manifest.version}.`,
    repeatSetup(context),
  );
}

/** The rest of what `setup` puts into the harnesses: each event's hook, the skill, the MCP server, other settings. */
export function checkSetup(context: CheckContext): Verdict {
  const { changes, problems } = planOf(context);
  if (problems.length > 0) return broken(problems.join(" "), `Edit the file. ${repeatSetup(context)}`);
  const paths = changes.filter(({ before, after }) => before !== after).map(({ path }) => path);
  return paths.length > 0
    ? broken(`Out of date: ${atMost(3, paths, "").join(", ")}.`, repeatSetup(context))
    : ok("The agents' settings are up to date.");
}
