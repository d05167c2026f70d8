import { ANSWER_PLACEHOLDER } from "../answer-question.ts";
import { type CommentOrigin, type MailFault, typedText } from "./typed-text.ts";

const VERBS = ["decide", "close", "snooze", "note", "tell", "dismiss"] as const;
type CommandVerb = (typeof VERBS)[number];

export const USAGE: Record<CommandVerb, string> = {
  decide: "/decide SESSION H1 ANSWER",
  close: "/close SESSION [NOTES]",
  snooze: "/snooze SESSION 7d",
  note: "/note SESSION TEXT",
  tell: "/tell SESSION TEXT",
  dismiss: "/dismiss",
};

/** One command of a comment, not yet tied to a session. */
export interface TypedCommand {
  verb: CommandVerb;
  /** All that follows the verb, without `--force`. */
  rest: string;
  force: boolean;
}

export type CommentContent =
  /** `/status` is about no session, so it is not among the `commands`. Words under it are loose: they belong to none. */
  | { kind: "commands"; commands: TypedCommand[]; asksStatus?: true; hasLooseWords?: true }
  /** It starts like a command that we do not have: a typing error, or one for another bot. */
  | { kind: "unknown-command"; word: string }
  | { kind: "words"; text: string }
  | { kind: "unreadable"; fault: MailFault };

// A phone capitalises the first letter, and a command copied from the audit may keep its backticks.
const COMMAND = /^`?\/(\p{L}+)`?(?:\s+|$)/u;
// Below the first line it must stand alone, since a line of a note may begin with a path such as /status.
const STATUS_LINE = /^`?\/status`?\.?$/i;
// A phone turns two hyphens into a dash. Only beside the session or at the very end is it a flag and not prose.
const FORCE = [/^((?:\S+\s+){0,2}?)(?:--|[—–])force(?:\s+|$)/, /()\s(?:--|[—–])force$/];

function verbOf(line: string): CommandVerb | undefined {
  const word = COMMAND.exec(line)?.[1]?.toLowerCase();
  return VERBS.find((verb) => verb === word);
}

function toCommand(verb: CommandVerb, [first = "", ...more]: string[]): TypedCommand {
  const unwrapped = first.replace(/^`([^`]*)`/, "$1");
  const text = [unwrapped.replace(COMMAND, ""), ...more].join("\n").trim();
  const flag = verb === "close" || verb === "decide" ? FORCE.find((form) => form.test(text)) : undefined;
  return { verb, rest: flag ? text.replace(flag, "$1").trim() : text, force: flag !== undefined };
}

/** False for nearly all conversation, which is then not worth a request to the forge. */
export const mayHoldCommand = (body: string): boolean => /^[ \uFEFF]*`?\/\p{L}/mu.test(body);

/** Only a comment that starts with a command holds any. Each further line that starts with one is another. */
export function readComment(body: string, origin: CommentOrigin): CommentContent {
  const typed = typedText(body, origin);
  if ("fault" in typed) return { kind: "unreadable", fault: typed.fault };
  const { text } = typed;
  const word = COMMAND.exec(text)?.[1];
  if (word === undefined) return { kind: "words", text };
  const opensWithStatus = word.toLowerCase() === "status";
  if (!verbOf(text) && !opensWithStatus) return { kind: "unknown-command", word: `/${word}` };
  const groups: { verb: CommandVerb; lines: string[] }[] = [];
  const lines = text.split("\n");
  for (const line of lines.filter((one) => !STATUS_LINE.test(one.trim()))) {
    const verb = verbOf(line.trim());
    if (verb) groups.push({ verb, lines: [line.trim()] });
    else groups.at(-1)?.lines.push(line);
  }
  const commands = groups.map((group) => toCommand(group.verb, group.lines));
  const asksStatus = opensWithStatus || lines.some((line) => STATUS_LINE.test(line.trim()));
  const [afterFirst] = lines.slice(1).filter((line) => line.trim() !== "" && !STATUS_LINE.test(line.trim()));
  const hasLooseWords = opensWithStatus && afterFirst !== undefined && !verbOf(afterFirst.trim());
  return {
    kind: "commands",
    commands,
    ...(asksStatus && { asksStatus }),
    ...(hasLooseWords && { hasLooseWords }),
  };
}

export function splitFirstWord(text: string): [string, string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  return [word.replace(/^`(.+)`$/, "$1"), rest];
}

/** The comment that answers a question, to copy and complete. */
export const decideReply = (name: string, id: string): string =>
  `/decide ${id} ${name} ${ANSWER_PLACEHOLDER}`;

export const closeReply = (id: string, ongoing: boolean): string =>
  `/close ${id}${ongoing ? " --force" : ""}`;

export const snoozeReply = (id: string): string => `/snooze ${id} 7d`;
