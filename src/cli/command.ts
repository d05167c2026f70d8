import { Command, type CommandUnknownOpts, type OptionValues } from "commander";
import type { Ledger } from "../app/ledger/ledger.ts";
import type { Outcome } from "../app/ledger/outcome.ts";

export interface Result extends Outcome<unknown> {
  /** What a person reads in place of `data`. */
  lines: string[];
  /** A rendering, which JSON output gives beside `data`. */
  text?: string;
  /** In place of `data` or of `lines`, for an answer that is too long to hold. */
  many?: { items?: Iterable<unknown>; lines?: Iterable<string> };
}

/** The result of a command that has nothing more to print. */
export const NOTHING: Result = { data: null, findings: [], notices: [], lines: [] };

export type ReadStandardInput = (limit: number) => Promise<Uint8Array>;

/** Prints one of many results at once. False when the reader has gone. */
export type Emit = (result: Result) => Promise<boolean>;

export interface Invocation<Args = unknown[], Flags = OptionValues> {
  ledger: Ledger;
  /** One for each declared argument. A variadic one is a list. */
  args: Args;
  /** Only the command's own, so that they can be spread into a request. `--ledger` and `--no-sync` are in `ledger`. */
  flags: Omit<Flags, "sync">;
  json: boolean;
  /** The parser, with every command. */
  program: CommandUnknownOpts;
  readStandardInput: ReadStandardInput;
  emit: Emit;
}

export interface Definition<Args extends unknown[] = unknown[], Flags extends OptionValues = OptionValues> {
  /** Makes the command's parser and help. The types of `run`'s arguments and flags are inferred from it. */
  define: () => Command<Args, Flags>;
  /**
   * Every definition is loaded at every start, and loading code is most of the start-up time. So `run` imports its
   * use case with `await import`. Only `hook` has no `run`.
   */
  run?: (invocation: Invocation<Args, Flags>) => Promise<Result>;
  /** It prints events as they come, so its JSON is one object a line. */
  streams?: boolean;
  /** It is left out of the help, the manual and completion. */
  hidden?: boolean;
  /** Which of the checks that follow every command are skipped after this one. */
  omitsNotices?: ("delivery" | "broken-loop" | "config")[];
}

/** Checks `run` against `define`, and then forgets their types, so that all commands fit in one list. */
export const defineCommand = <Args extends unknown[], Flags extends OptionValues>(
  definition: Definition<Args, Flags>,
) => definition as unknown as Definition;

/** The start of a command's definition. Each example is what follows the command's name. */
export function reader(name: string, description: string, examples: string[]): Command {
  const lines = examples.map((example) => `  sessledger ${name} ${example}`.trimEnd());
  return new Command(name).description(description).addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
}

/** The same, with the flags of a command that writes to the ledger. */
export const writer = (...definition: Parameters<typeof reader>) =>
  reader(...definition)
    .option("--dry-run", "say what would happen, and write nothing")
    .option("--no-sync", "do not push");

/** The commands that are not hidden, without commander's own `help`. */
export function listedCommands(program: CommandUnknownOpts): CommandUnknownOpts[] {
  const visible = program.createHelp().visibleCommands(program);
  return program.commands.filter((command) => visible.includes(command));
}
