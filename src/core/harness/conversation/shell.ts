// Enough of the shell's grammar to tell a command that ran from one that was only quoted.
import { lastSegment, resolveIn } from "../../base/paths.ts";

/** One program that a command line runs. */
export interface ShellCommand {
  /** The program's name, then its arguments, without their quotes. */
  words: string[];
  /** Unknown after a `cd` to a variable. */
  folder?: string;
  /** If the whole line succeeded, so did this step: only `&&` follows it. */
  decidesStatus: boolean;
}

const MAX_COMMAND = 100_000;
/** Bounds the depth of wrappers within wrappers. */
const MAX_WRAPPED = 500;
const HEREDOC = /(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_]\w{0,99})\1([^\n]*)\n[^]*?(?:^[ \t]*\2$|(?![^]))/gm;
const REDIRECTION = /\d?>&[\d-]|&>>?/g;
const TOKEN =
  /(&&|\|\||[;|&\n()])|#[^\n]*|\\\n|((?:\$\([^()]*\)|[^\s'"\\;|&()]|\\[^\n]|'[^']*'|"(?:[^"\\]|\\[^])*")+)/g;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
/** Words before a program's name that do not change what it does. */
const PREFIX =
  /^(?:\w+=|(?:sudo|env|time|timeout|command|exec|nohup|npx|uvx|if|then|else|do|\{|\d+[smh]?|-[\w-]+)$)/;

/** Programs that run the rest of their line here, on this machine and in this folder. */
const WRAPPER =
  /^(?:rtk(?: proxy| err)?|doas|nice|ionice|stdbuf|chronic|unbuffer|caffeinate|xcrun|direnv exec \S+|(?:uv|poetry|pixi|pipenv|devbox) run|(?:bundle|pnpm|asdf) exec|nix (?:develop|shell)(?: \S+){0,6}? (?:-c|--command)|(?:mise|op|doppler|dotenvx?|aws-vault|infisical)(?: \S+){0,6}? --)(?= )/;

/** A command's words from its program on. */
function withoutWrappers(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIX.test(word));
  const rest = start < 0 ? [] : words.slice(start);
  const head = rest
    .slice(0, 12)
    .map((word, at) => (at === 0 ? lastSegment(word) : word.replaceAll(" ", "_")));
  const wrapper = WRAPPER.exec(head.join(" "))?.[0];
  return wrapper ? withoutWrappers(rest.slice(wrapper.split(" ").length, MAX_WRAPPED)) : rest;
}

const unquote = (word: string): string =>
  word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? double?.replace(/\\(["\\$`])/g, "$1") ?? "",
  );

export function folderAfterCd(folder: string | undefined, target: string): string | undefined {
  return /[$`]|^-$/.test(target) ? undefined : resolveIn(folder, target);
}

export function shellCommandsIn(command: string, cwd: string | undefined, depth = 0): ShellCommand[] {
  const text = command.slice(0, MAX_COMMAND).replace(HEREDOC, "$3").replace(REDIRECTION, " >").trim();
  const steps: ShellCommand[] = [];
  // A `cd` within parentheses ends with them.
  const outer: (string | undefined)[] = [];
  let [folder, words, decidingFrom, joiner] = [cwd, [] as string[], 0, "&&"];
  const endStep = (): void => {
    const [path = "", ...args] = withoutWrappers(words);
    const program = lastSegment(path);
    words = [];
    if (!program) return;
    // What follows `||` may not have run at all.
    if (joiner !== "&&") decidingFrom = steps.length + Number(joiner === "||");
    joiner = "";
    if (program === "cd" || program === "pushd") folder = folderAfterCd(folder, args[0] ?? "~");
    const script =
      /^(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") && depth < 2 ? args[1] : undefined;
    steps.push(
      ...(script
        ? shellCommandsIn(script, folder, depth + 1)
        : [{ words: [program, ...args], folder, decidesStatus: true }]),
    );
  };
  for (const [, operator, word] of text.matchAll(TOKEN)) {
    if (word) words.push(unquote(word));
    if (!operator) continue;
    endStep();
    if (operator === "(") outer.push(folder);
    else if (operator === ")") folder = outer.length > 0 ? outer.pop() : folder;
    else joiner ||= operator;
  }
  endStep();
  return steps.map((step, index) => ({
    ...step,
    decidesStatus: step.decidesStatus && index >= decidingFrom,
  }));
}
