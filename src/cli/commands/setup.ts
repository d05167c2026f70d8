import { Option } from "commander";
import { OBEYABLE, OBEYING } from "../../app/config/reach.ts";
import type { Check } from "../../app/setup/doctor/check.ts";
import type { LoopCheck } from "../../app/setup/doctor/test-loop.ts";
import type { SetupQuestions, SetupReport } from "../../app/setup/run-setup.ts";
import { count, oneLine } from "../../core/base/text.ts";
import { defineCommand, type Invocation, NOTHING, type Result, reader, writer } from "../command.ts";
import { nonEmpty, positive, seconds } from "../flags.ts";

const changeLines = (changes: SetupReport["changes"]): string[] =>
  changes.flatMap(({ path, lines }) => [path, ...lines.map((line) => `  ${line}`)]);

export const setupCommand = defineCommand({
  define: () =>
    reader(
      "setup",
      "Install or upgrade the program, the hooks, the timer and the ledger's Action. Safe to repeat.",
      [
        "",
        "--remote git@github.com:acme/ledger.git",
        "--yes --import --exclude '~/clients'",
        "--obey approvals messages",
        "--undo --yes",
      ],
    )
      .option("--remote <url>", "first create the ledger there, or clone it", nonEmpty)
      .option("--import", "also import this machine's past sessions")
      .option("--no-import", "do not offer to")
      .option("--dry-run", "show the change and what is broken, and write nothing")
      .option("-y, --yes", "make the change without asking")
      .option("--exclude <glob...>", "folders whose sessions are never recorded unasked")
      .addOption(
        new Option("--timer <kind>", "by default the one that this machine has").choices([
          "systemd",
          "launchd",
          "cron",
          "none",
        ]),
      )
      .option("--restore-at-login", "also run restore at login, or with cron at boot")
      .option("--no-restore-at-login", "no longer do so")
      .option("--wake", "let an answer wake the idle agent that asked, which is the default")
      .option("--no-wake", "give answers only with the next prompt")
      .addOption(
        new Option("--obey <what...>", "what a reply from elsewhere may do on this machine").choices([
          ...OBEYABLE,
          "none",
        ]),
      )
      .option(
        "--keep-transcripts <days>",
        "have an agent that deletes its transcripts keep them this long",
        positive,
      )
      .option("--undo", "remove all that setup installed"),
  // It ends with the checks of `doctor`.
  omitsNotices: ["broken-loop"],
  async run({ ledger, flags, json, emit }) {
    const { runSetup } = await import("../../app/setup/run-setup.ts");
    const { undo, yes, dryRun } = flags;
    const person = ledger.host.interactive && !yes && !dryRun && !json ? await atTerminal() : undefined;
    const obey = flags.obey?.filter((what) => what !== "none");
    const { afterwards, reach, pathAdvice, ...outcome } = await runSetup(ledger, { ...flags, obey }, person);
    const { applied, changes, problems, init, checks } = outcome.data;
    const done = undo
      ? "The program, the hooks, the timer and the skill are removed. The ledger stays."
      : "Set up. Sessions that start from now on are recorded.";
    const changed =
      changes.length === 0
        ? ["Nothing to change."]
        : [...(person ? [] : changeLines(changes)), ...(applied ? [done, ...afterwards] : [])];
    // A ledger that came from the remote has been through these steps on another machine.
    const steps = init && init.received === 0 ? init.steps : [];
    const lines = [
      ...changed,
      ...(reach ? [reach] : []),
      ...(dryRun && flags.import ? ["Past sessions would be imported."] : importLines(outcome.data)),
      ...problems.map((problem) => `Broken: ${problem}`),
      ...stepLines(steps),
      ...(checks ? ["", ...doctorLines(checks)] : []),
      ...(pathAdvice && (applied || changes.length === 0) ? ["", pathAdvice] : []),
    ];
    const hasAction = checks?.some(({ link, state }) => link === "action" && state === "ok");
    if (!hasAction || outcome.error || changes.length === 0) return { ...outcome, lines };
    if (!person) {
      return {
        ...outcome,
        lines: [...lines, "`sessledger doctor --loop` sends a test question to your phone."],
      };
    }
    await emit({ ...outcome, lines });
    const { confirm } = await import("@clack/prompts");
    const wantsTest = (await confirm({ message: "Send a test question to your phone?" })) === true;
    return wantsTest ? runLoop({ ledger, json, emit }) : NOTHING;
  },
});

function importLines({ init, imported }: SetupReport): string[] {
  if (!imported) return init ? ["To add past sessions, run `sessledger import transcripts`."] : [];
  const { created, left_out } = imported;
  const rest =
    left_out.length > 0 ? ` \`sessledger import transcripts\` says why it left out ${left_out.length}.` : "";
  return [`Imported ${count(created, "past session")}.${rest}`];
}

/** Only what a person can act on. */
function doctorLines(checks: Check[]): string[] {
  const verdict = checks.some(({ state }) => state === "broken")
    ? "Not every link works. Apply each remedy, then run `sessledger doctor`."
    : "`sessledger doctor` finds no link broken.";
  return [...checkLines(checks.filter(({ remedy }) => remedy)), verdict];
}

async function atTerminal(): Promise<SetupQuestions> {
  const prompts = await import("@clack/prompts");
  return {
    async foldersToExclude() {
      const answer = await prompts.text({
        message: "Folders whose sessions must never be recorded, with commas between",
        placeholder: "~/clients, ~/private",
      });
      if (prompts.isCancel(answer)) return undefined;
      return (answer ?? "")
        .split(",")
        .map((glob) => glob.trim())
        .filter(Boolean);
    },
    async whatToObey() {
      const answer = await prompts.multiselect({
        message:
          "What may a reply from your phone do here? Whoever can push to the ledger could then do it too.",
        options: OBEYABLE.map((value) => ({ value, label: OBEYING[value] })),
        required: false,
      });
      return prompts.isCancel(answer) ? undefined : answer;
    },
    async approves(changes) {
      prompts.log.message(changeLines(changes).join("\n"));
      return (await prompts.confirm({ message: "Make this change?" })) === true;
    },
    async daysToKeep(warning) {
      return (await prompts.confirm({ message: `${warning} Keep them for ten years?` })) === true
        ? 3650
        : undefined;
    },
    async wantsImport() {
      const message = "Import this machine's past sessions, and push their records?";
      return (await prompts.confirm({ message, initialValue: false })) === true;
    },
  };
}

export const doctorCommand = defineCommand({
  define: () =>
    reader(
      "doctor",
      "Check each link from the hooks to your phone, and give the remedy for each that is broken.",
      ["", "--loop", "--json"],
    )
      .option("--loop", "send a test question to your phone, and follow it and your reply")
      .option("--wait <seconds>", "with --loop, how long to wait for the reply (default: 300)", seconds),
  // Its own checks report both.
  omitsNotices: ["broken-loop", "config"],
  async run({ ledger, flags, json, emit }) {
    if (flags.loop) return runLoop({ ledger, json, emit }, flags.wait);
    const { runDoctor } = await import("../../app/setup/doctor/run-doctor.ts");
    const outcome = await runDoctor(ledger, {});
    const lines = checkLines(outcome.data.checks);
    return { ...outcome, lines: outcome.error ? lines : [...lines, "No link is broken."] };
  },
});

async function runLoop(
  { ledger, json, emit }: Pick<Invocation, "ledger" | "json" | "emit">,
  wait?: number,
): Promise<Result> {
  const { testLoop } = await import("../../app/setup/doctor/test-loop.ts");
  const onCheck = (check: LoopCheck) =>
    json || emit({ ...NOTHING, lines: checkLines([check], ["BROKEN".length, "delivery".length]) });
  const outcome = await testLoop(ledger, { wait }, { onCheck, signal: ledger.host.catchInterrupt() });
  return { ...outcome, lines: outcome.error ? [] : ["The loop works. The test's record is removed."] };
}

/** A line for each check, with its remedy below it. */
function checkLines(checks: (Check | LoopCheck)[], widths?: number[]): string[] {
  const nameOf = ({ link, harness }: Check | LoopCheck): string => (harness ? `${link} (${harness})` : link);
  const wordOf = ({ state }: Check | LoopCheck): string => (state === "broken" ? "BROKEN" : state);
  const [stateWidth = 0, nameWidth = 0] =
    widths ?? [wordOf, nameOf].map((of) => Math.max(...checks.map((check) => of(check).length)));
  return checks.flatMap((check) => {
    const head = `${wordOf(check).padEnd(stateWidth)}  ${nameOf(check).padEnd(nameWidth)}  `;
    const remedy = check.remedy ? [`${" ".repeat(head.length)}→ ${oneLine(check.remedy)}`] : [];
    return [head + oneLine(check.detail), ...remedy];
  });
}

export const initCommand = defineCommand({
  define: () =>
    writer("init", "Create, adopt, clone or upgrade a ledger. Safe to repeat.", [
      "",
      "--remote git@github.com:acme/ledger.git --backlinks 'acme/*'",
    ])
      .option("--remote <url>", "the git remote to clone from, join and push to")
      .addOption(new Option("--layout <layout>", "where new records go").choices(["flat", "sharded"]))
      .option("--backlinks <glob...>", "the repositories that may get back-links")
      .option("--owner <login...>", "who is assigned to questions and told of overdue sessions")
      .addOption(
        new Option("--recap <kind>", "whether records quote their conversation").choices(["words", "facts"]),
      )
      .option("--action <owner/repo@ref>", "use a published Action in place of a copy in the ledger"),
  async run({ ledger, flags: { owner: owners, ...flags } }) {
    const { initLedger } = await import("../../app/setup/init/init-ledger.ts");
    const outcome = await initLedger(ledger, { ...flags, owners });
    const { created, received, written, adopted, left_out, backup, steps } = outcome.data;
    const state = flags.dryRun
      ? "Would set up"
      : created
        ? "Set up"
        : written.length > 0 || flags.remote
          ? "Updated"
          : "Nothing to change in";
    const lines = [
      `${state} the ledger at ${ledger.root}`,
      received > 0 && `  received ${count(received, "commit")} from the remote`,
      ...written.map((path) => `  ${path}`),
      adopted.length > 0 && `  adopted ${count(adopted.length, "record")}`,
      left_out.length > 0 &&
        `  left ${count(left_out.length, "file")} uncommitted, listed above; \`sessledger check --fix\` mends what it can`,
      backup !== null && `  the originals are kept in ${backup}`,
      ...stepLines(steps),
    ].filter((line) => line !== false);
    return { ...outcome, lines };
  },
});

const stepLines = (steps: string[]): string[] =>
  steps.length > 0 ? ["", "Left to you:", ...steps.map((step, index) => `${index + 1}. ${step}`)] : [];
