import { lastSegment } from "../base/paths.ts";
import { claude } from "./claude/claude.ts";
import { codex } from "./codex/codex.ts";
import { copilot } from "./copilot/copilot.ts";
import { hasPromptFlag, holdsFor, readFlags, wordsOf } from "./flags.ts";
import { gemini } from "./gemini/gemini.ts";
import type { Harness, Role, Variables } from "./harness.ts";
import { hermes } from "./hermes/hermes.ts";
import { opencode } from "./opencode/opencode.ts";
import { pi } from "./pi/pi.ts";

/** Order matters: a record that names no harness belongs to the first whose form of id it matches. */
export const HARNESSES: Harness[] = [claude, codex, hermes, opencode, gemini, pi, copilot];

/** The variables that move a harness's files, which a timer or a server must inherit to find them. */
export const HOME_VARIABLES = HARNESSES.flatMap(({ home, store }) =>
  [home, store, store?.kind === "database" ? store.home : undefined].flatMap((one) => one?.variable ?? []),
);

/** What a binding line, or `hook`, means when it names no harness. */
export const DEFAULT_HARNESS = claude.name;

const INTERPRETER = /^(?:node|bun|deno|[Pp]ython[\d.]*|(?:ba|da|z)?sh)$/;

export function harnessNamed(name: string | undefined): Harness | undefined {
  return HARNESSES.find((harness) => harness.name === name);
}

/** The harness that a command line starts, directly or through an interpreter, and the arguments that it gets. */
export function launchOf(argv: string[]): { harness: Harness; args: string[] } | undefined {
  // A program that sets its own title can put several words where its path was.
  const words = argv[0]?.includes("/") ? argv : [...(argv[0] ?? "").split(" "), ...argv.slice(1)];
  const codeAt = /^python/i.test(lastSegment(words[0] ?? "") ?? "") ? inlineCodeAt(words) : undefined;
  if (codeAt) {
    const harness = HARNESSES.find(({ program }) => program?.inlineCode?.test(words.slice(codeAt).join(" ")));
    return harness && { harness, args: words.slice(codeAt + 1) };
  }
  const isScript = INTERPRETER.test(lastSegment(words[0] ?? "") ?? "") && words[1] !== "-c";
  const at = isScript ? words.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  const harness = HARNESSES.find(({ program }) => program?.path.test(words[at] ?? ""));
  return harness && { harness, args: words.slice(at + 1) };
}

function inlineCodeAt(words: string[]): number | undefined {
  const at = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
  return /^-[A-Za-z]*c$/.test(words[at - 1] ?? "") ? at : undefined;
}

/**
 * A command line that was split at its blanks, as `ps` gives it, without what may only be the words of a prompt. From
 * the first such word on, only a flag that takes rights away is believed, and nothing makes the run a headless one.
 */
export function believableArgv(argv: string[]): string[] {
  const { harness, args = [] } = launchOf(argv) ?? {};
  if (!harness?.program) return argv;
  const { flags = [] } = harness.program;
  const isId = (word: string): boolean => harness.ids?.form.test(word) === true;
  const isResuming = (word: string): boolean => args.some(isId) && harness.resume("", []).includes(word);
  const doubtAt = args.findIndex((word, at) => {
    if (word === "--") return true;
    if (word.startsWith("-") || isId(word) || isResuming(word)) return false;
    const read = (end: number) => readFlags(flags, args.slice(0, end));
    return read(at + 1).words.length > read(at).words.length || !read(at + 1).given.at(-1)?.flag.repeat;
  });
  if (doubtAt < 0) return argv;
  const [doubtful, role] = [args.slice(doubtAt), harness.program.role(args, {})];
  if (role === "service" || (role !== "headless" && !doubtful.some((word) => word.startsWith("-")))) {
    return argv;
  }
  const restricting = readFlags(flags, doubtful).given.filter(({ flag, values }) =>
    holdsFor(flag.restricts, values),
  );
  // `-p` counts only with a value.
  const kept = doubtful.length - Number(hasPromptFlag(args.slice(0, doubtAt + 1)));
  return [...argv.slice(0, argv.length - kept), ...wordsOf(restricting)];
}

/** The arguments of a command line that is known to be a harness's, under whatever name it was started. */
export function argsOf(argv: string[]): string[] {
  return launchOf(argv)?.args ?? argv.slice(1);
}

/** A command line with the arguments that the process table does not show, unless it has them already. */
export function withArgs(argv: string[], args: string[] = []): string[] {
  return args.length === 0 || argv.slice(1).includes(args.at(-1) ?? "") ? argv : [...argv, ...args];
}

export function roleOf(harness: string, argv: string[], variables: Variables = {}): Role {
  return harnessNamed(harness)?.program?.role(argsOf(argv), variables) ?? "interactive";
}
