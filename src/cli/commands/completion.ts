import { type CommandUnknownOpts, Option } from "commander";
import { locateLedger } from "../../app/ledger/location.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { idInName } from "../../core/record/format/layout.ts";
import { STATUS_NAMES } from "../../core/record/status.ts";
import type { Host } from "../../io/base/host.ts";
import { listLedgerFiles } from "../../io/base/record-files.ts";
import { defineCommand, listedCommands, reader } from "../command.ts";

// Each script only asks this command, so none goes out of date. With no answer the shell offers files.
const SCRIPTS = new Map([
  [
    "bash",
    `_sessledger() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(sessledger completion --after -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sessledger sessledger`,
  ],
  [
    "zsh",
    `_sessledger() {
  local -a found
  found=(\${(f)"$(sessledger completion --after -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
compdef _sessledger sessledger`,
  ],
  [
    "fish",
    `function __sessledger
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  sessledger completion --after -- $words[2..] "$current" 2>/dev/null
end
complete -c sessledger -f -n 'count (__sessledger) >/dev/null' -a '(__sessledger)'`,
  ],
]);

export const completionCommand = defineCommand({
  define: () =>
    reader("completion", "Print a script that completes commands, flags and session ids.", [
      "bash >> ~/.bashrc",
      "zsh >> ~/.zshrc",
      "fish > ~/.config/fish/completions/sessledger.fish",
    ])
      .argument("[shell...]", "bash, zsh or fish")
      .addOption(new Option("--after").hideHelp()),
  // It runs at each press of Tab.
  omitsNotices: ["broken-loop", "config"],
  async run({ ledger, args: [args], flags, program }) {
    const lines = flags.after
      ? candidates(ledger.host, program, args)
      : [SCRIPTS.get(args[0] ?? "") ?? []].flat();
    if (flags.after || lines.length > 0) return { data: lines, findings: [], notices: [], lines };
    throw new LedgerError("usage", "Name the shell to complete for.", {
      hint: `Write one of ${[...SCRIPTS.keys()].join(", ")}.`,
    });
  },
});

/** What the last of the typed words could become. */
function candidates(host: Host, program: CommandUnknownOpts, words: string[]): string[] {
  const commands = listedCommands(program);
  const typed = words.at(-1) ?? "";
  const optionOf = (command: CommandUnknownOpts | undefined, flag: string | undefined) =>
    [...(command?.options ?? []), ...program.options].find(({ long }) => long === flag);
  let command: CommandUnknownOpts | undefined;
  let given = 0;
  words.slice(0, -1).forEach((word, at) => {
    if (word.startsWith("-") || optionOf(command, words[at - 1])?.required) return;
    if (command) given++;
    command ??= commands.find((one) => one.name() === word);
  });
  const sessions = (): string[] => {
    const root = locateLedger(
      host,
      words.includes("--ledger") ? words[words.indexOf("--ledger") + 1] : undefined,
    );
    return listLedgerFiles(root).flatMap(({ path }) => idInName(path) ?? []);
  };
  const all = (): readonly string[] => {
    const option = optionOf(command, words.at(-2));
    if (option?.required) {
      return (
        option.argChoices ??
        (option.long === "--status" ? STATUS_NAMES : option.long === "--session" ? sessions() : [])
      );
    }
    if (typed.startsWith("-")) {
      return [...(command?.options ?? []), ...program.options]
        .flatMap(({ long, hidden }) => (hidden ? [] : (long ?? [])))
        .concat("--help");
    }
    if (!command) return commands.map((one) => one.name());
    const { registeredArguments } = command;
    const argument = registeredArguments[given] ?? registeredArguments.find(({ variadic }) => variadic);
    return (
      argument?.argChoices ??
      (argument?.name() === "session" ? sessions() : argument?.name() === "shell" ? [...SCRIPTS.keys()] : [])
    );
  };
  return all().filter((word) => word.startsWith(typed));
}
