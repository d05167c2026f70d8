import { CommanderError, type CommandUnknownOpts } from "commander";
import { privacySettings } from "../app/config/user-config.ts";
import { checkDelivery } from "../app/ledger/delivery.ts";
import { type Ledger, openLedger } from "../app/ledger/ledger.ts";
import { brokenLoopNotice, isUnwatched } from "../app/machine/health/broken-loop.ts";
import { LedgerError, toLedgerError } from "../core/base/errors.ts";
import { isRepoName } from "../core/text/references/repo-name.ts";
import { statOf } from "../io/base/files.ts";
import { type Host, resolvePath } from "../io/base/host.ts";
import type { Definition, Invocation, ReadStandardInput, Result } from "./command.ts";
import { type Output, renderOutput } from "./output.ts";
import { buildProgram, type Chosen } from "./program.ts";

interface Terminal {
  readStandardInput: ReadStandardInput;
  print: (output: Output) => Promise<boolean>;
}

/** The flags that are acted on here, for each command that has them. */
type CommonFlags = {
  ledger?: string;
  json?: true;
  dryRun?: true;
  sync?: boolean;
  assumeRepo?: string | true;
};

/** Parses, runs one command, and gives what to print. Every error ends in its one catch. */
export async function dispatch(
  host: Host,
  argv: string[],
  { readStandardInput, print }: Terminal,
): Promise<Output> {
  let json = argv.includes("--json");
  let streams = false;
  let started: Started | undefined;
  let result: Result | LedgerError;
  try {
    const parsed = parse(argv, json);
    if ("status" in parsed) return parsed;
    const { program, command, definition } = parsed;
    if (!definition.run) return { stdout: "", stderr: "", status: 2 };
    const { args, allFlags } = withAssumedRepo(host, command);
    const { ledger: root, json: wantsJson, sync, ...flags } = allFlags;
    json = wantsJson === true;
    streams = definition.streams === true;
    const emit = (one: Result) => print(renderOutput(one, [], json && "line"));
    const isOffline = sync === false || flags.dryRun;
    const ledger = openLedger(host, { root, delivery: isOffline ? "offline" : undefined });
    started = { definition, ledger, flags };
    result = await definition.run({ ledger, args, flags, json, program, readStandardInput, emit });
  } catch (error) {
    result = toLedgerError(error);
  }
  // Every line of a stream is an event or an error, so its end adds none.
  const form = streams ? json && result instanceof LedgerError && "line" : json;
  return renderOutput(result, started ? await finish(started, result) : [], form);
}

interface Started {
  definition: Definition;
  ledger: Ledger;
  flags: CommonFlags;
}

/** Closes the ledger, and gives the notices that follow any command. */
async function finish(
  { definition: { omitsNotices = [] }, ledger, flags }: Started,
  result: Result | LedgerError,
): Promise<string[]> {
  const afterFailure = result instanceof LedgerError;
  const notices = omitsNotices.includes("delivery") ? [] : await checkDelivery(ledger, { afterFailure });
  const mayAlarm = !omitsNotices.includes("broken-loop");
  if (mayAlarm && !flags.dryRun && isUnwatched(ledger.host, ledger.root)) {
    // Whatever goes wrong here must not hide the result of the command itself.
    await import("../app/setup/doctor/update-health.ts")
      .then(({ updateHealth }) => updateHealth(ledger, "command"))
      .catch(() => {});
  }
  await ledger.close();
  if (!omitsNotices.includes("config")) notices.push(...configNotice(ledger.host, result));
  if (!mayAlarm) return notices;
  // A notice about unpushed commits says more than the alarm would.
  const alarm = brokenLoopNotice(ledger.host, { exceptDelivery: notices.length > 0 });
  return alarm ? [...notices, alarm] : notices;
}

/** Hooks record nothing while the privacy settings are faulty, and cannot say so. So every command does. */
function configNotice(host: Host, result: Result | LedgerError): string[] {
  const { fault } = privacySettings(host);
  const isTold = result instanceof LedgerError && result.message === fault?.message;
  return fault && !isTold ? [`${fault.message} ${fault.hint}`] : [];
}

function parse(argv: string[], json: boolean): (Chosen & Pick<Invocation, "program">) | Output {
  let chosen: Chosen | undefined;
  const printed = { stdout: "", stderr: "" };
  const program = buildProgram((one) => (chosen = one));
  for (const command of [program, ...program.commands]) {
    command.configureOutput({
      writeOut: (text) => (printed.stdout += text),
      writeErr: (text) => (printed.stderr += text),
    });
  }
  try {
    program.parse(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return { ...printed, status: 0 };
    if (error.code === "commander.help" && !json) return { ...printed, status: 2 };
    const message =
      error.code === "commander.help" ? "No command was given." : error.message.replace(/^error: /, "");
    throw new LedgerError("usage", message, {
      hint: "See `sessledger --help`, or `sessledger COMMAND --help`.",
    });
  }
  return chosen ? { ...chosen, program } : { ...printed, status: 2 };
}

/** The value of --assume-repo is optional, so a word after it that is no repository is an argument. */
function withAssumedRepo(
  host: Host,
  command: CommandUnknownOpts,
): { args: unknown[]; allFlags: CommonFlags } {
  const args: unknown[] = command.processedArgs;
  const flags: CommonFlags = command.optsWithGlobals();
  const word = flags.assumeRepo;
  if (typeof word !== "string" || (isRepoName(word) && !statOf(resolvePath(host, word)))) {
    return { args, allFlags: flags };
  }
  const last = command.registeredArguments.at(-1);
  const takesPaths = last?.variadic && !last.required;
  if (command.args.length > 0 && !takesPaths) {
    throw new LedgerError("usage", `--assume-repo cannot take "${word}".`, {
      hint: "Write owner/repo, or nothing for the record's own.",
    });
  }
  return {
    args: takesPaths ? args.with(-1, [args.at(-1), word].flat()) : [word],
    allFlags: { ...flags, assumeRepo: true },
  };
}
