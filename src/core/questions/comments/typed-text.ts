import { LedgerError } from "../../base/errors.ts";
import type { Question } from "../../record/session/question.ts";
import { pickOption } from "../pick-option.ts";
import { HEADER_ADDRESS, withoutOldMail } from "./old-mail.ts";
import { lettersOf, type OurText, ourTextIn } from "./our-text.ts";
import { withoutSignature } from "./signature.ts";

/** What is known of a comment besides its text. */
export interface CommentOrigin {
  /** What we have written on its issue, and under which login. */
  posts: string[];
  ownLogin: string;
  question?: Pick<Question, "text" | "options">;
  /** Absent where the forge does not say. */
  byMail?: boolean;
  senderNames: string[];
  /** How long after the last notification it came. */
  delayMs: number;
}

/** `automatic`: a robot may have sent it. `unclear`: the typed part cannot be told from the rest. */
export type MailFault = "automatic" | "unclear";

/** No person reads a mail, thinks and writes a sentence in less. */
const TOO_QUICK_MS = 60_000;
/** An automatic reply is at most this late. */
const ROBOT_DELAY_MS = 15 * 60_000;
const LONG_REPLY_LETTERS = 40;

/** The words that the writer of a comment typed, all of them and no others. */
export function typedText(given: string, origin: CommentOrigin): { text: string } | { fault: MailFault } {
  const body = given.replace(/\r\n?/g, "\n");
  const ours = ourTextIn(origin.posts);
  const isOrder = (text: string): boolean => /^`?\/\p{L}/u.test(text) || mayPick(origin, text);
  const part = origin.byMail === false ? undefined : withoutOldMail(body, ours, origin.ownLogin);
  // Gitea does not say, but cuts the old mail off itself and drops automatic ones.
  if (!(origin.byMail ?? body.includes(HEADER_ADDRESS))) {
    return { text: withoutQuotations(body, ours, origin) };
  }

  const text = part && withoutSignature(part, ours, { names: origin.senderNames, isOrder });
  const opening = (text ?? part?.lines.join("\n") ?? body).trim();
  const hadOldMail = part?.hadOldMail ?? true;
  if (origin.byMail && !isOrder(opening) && seemsAutomatic(opening, hadOldMail, origin)) {
    return { fault: "automatic" };
  }
  return text === undefined ? { fault: "unclear" } : { text };
}

/** A reply that could mean two options is a person's too. */
function mayPick({ question }: CommentOrigin, text: string): boolean {
  try {
    return pickOption(question?.options ?? [], text) !== undefined;
  } catch (error) {
    if (error instanceof LedgerError) return true;
    throw error;
  }
}

/** A robot answers at once, does not quote, and has nothing to say on the subject. Two of those signs are enough. */
function seemsAutomatic(text: string, hadOldMail: boolean, { question, delayMs }: CommentOrigin): boolean {
  const asked = [question?.text ?? "", ...(question?.options ?? []).map((option) => option.text)].join(" ");
  const subject = new Set(asked.toLowerCase().match(/\p{L}{5,}/gu));
  const isOffTopic =
    lettersOf(text).length >= LONG_REPLY_LETTERS &&
    !(text.toLowerCase().match(/\p{L}{5,}/gu) ?? []).some((word) => subject.has(word));
  const signs = [delayMs < ROBOT_DELAY_MS, !hadOldMail, isOffTopic];
  return delayMs < TOO_QUICK_MS || signs.filter(Boolean).length >= 2;
}

/** "Quote reply" puts our text into paragraphs of its own. A `>` anywhere else was typed. */
function withoutQuotations(body: string, ours: OurText, origin: CommentOrigin): string {
  const quotations = /(?<=^\s*|\n *\n)(?:>.*(?:\n|$))+\n*/g;
  const isOurs = (quotation: string): boolean =>
    quotation.split("\n").every((line) => ours.holds(line)) &&
    (ours.quotes(quotation) || quotation.split("\n").some((line) => ours.quotes(line)));
  const text = body.replaceAll("\uFEFF", "").trim();
  const rest = text.replace(quotations, (quotation) => (isOurs(quotation) ? "" : quotation)).trim();
  if (rest === "" || mayPick(origin, rest)) return rest;
  // "This one" under one quoted option means nothing without it.
  const isOneOption = (quotation: string): boolean =>
    !quotation.trim().includes("\n") && mayPick(origin, quotation.slice(1).trim());
  return text
    .replace(quotations, (quotation) => (isOurs(quotation) && !isOneOption(quotation) ? "" : quotation))
    .trim();
}
