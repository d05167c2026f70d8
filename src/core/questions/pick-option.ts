import { LedgerError } from "../base/errors.ts";
import { shorten } from "../base/text.ts";
import { numberIn } from "../record/questions/option-labels.ts";
import type { QuestionOption } from "../record/session/question.ts";

type Options = readonly QuestionOption[];

interface PickedOption {
  option: QuestionOption;
  /** All that was typed after the option, with the punctuation or line break that led to it. */
  remark: string;
}

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
/** "option 2", "number two", "no. 2" and "#2" say that a label is meant. */
const LABEL_WORD = /^(?:(?:option|choice|answer)(?: number| no\.)?[ :#]*|(?:number |no\. ?|#) ?)(?=\w)/;
/** Where a remark may begin on the line of the option: "2, but not today", "B - after the backup", "2 please". */
const REMARK = /[,;:.!)] | [-–—(]|[–—，。]| (?=please\b|thanks\b)/gi;
const MAX_REMARK_STARTS = 5;
const ENDS_IN_QUESTION_MARK = /[?？؟][^\p{L}\p{N}]*$/u;

export const endsInQuestionMark = (text: string): boolean => ENDS_IN_QUESTION_MARK.test(text.slice(-100));

/** Without what a keyboard, dictation or Markdown adds around words. */
function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[`\p{Cf}\uFE0F\u20E3]/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, " ")
    .replace(/^[ "'“„«*_([]+|[ "'”“»*_)\].!。]+$/g, "");
}

/**
 * The option that a reply picks, by its text or by its label as people type or dictate it. Nothing, where the reply is
 * the writer's own words. What could mean two options is refused.
 */
export function pickOption(options: Options, reply: string): PickedOption | undefined {
  if (options.length === 0) return undefined;
  const whole = optionMeant(options, reply);
  if (whole) return { option: whole, remark: "" };
  refuseEitherOr(options, reply);
  const [firstLine = ""] = reply.split("\n");
  const offsets = [...firstLine.matchAll(REMARK)].slice(0, MAX_REMARK_STARTS).map(({ index }) => index);
  // The longest start that names an option wins, since an option's own text may hold a comma.
  for (const offset of [firstLine.length, ...offsets.toReversed()]) {
    const [start, remark] = [reply.slice(0, offset), reply.slice(offset)];
    const isOwnLine = offset === firstLine.length;
    // "2, or is Postgres cheaper?" has not chosen yet, and "1, 2 and 4" or a numbered list chooses several.
    if (/^[^.!)\n]/.test(remark) && endsInQuestionMark(firstLine)) continue;
    const option = isOwnLine ? optionMeant(options, start) : optionIfClear(options, start);
    if (option) {
      return namesAnother(options, option, remark)
        ? undefined
        : { option, remark: remark.replace(/^\)/, ":") };
    }
  }
  return undefined;
}

function optionMeant(options: Options, typed: string): QuestionOption | undefined {
  const meant = optionsMeant(options, typed);
  if (meant === undefined || meant.length === 1) return meant?.[0];
  if (meant.length > 1) throw twoMeanings(typed, meant);
  const labels = `${options[0]?.label} to ${options.at(-1)?.label}`;
  throw new LedgerError("usage", `There is no option ${shorten(bare(typed).replace(LABEL_WORD, ""), 40)}.`, {
    hint: `Reply with ${isLettered(options) ? "a letter" : "a number"} from ${labels}, or with words.`,
  });
}

/** Like `optionMeant`, for the start of a longer reply: where that is unclear it picks nothing, and does not throw. */
function optionIfClear(options: Options, typed: string): QuestionOption | undefined {
  const meant = optionsMeant(options, typed);
  // "First, take a backup" begins a sentence.
  const isAdverb = ORDINALS.includes(bare(typed)) || bare(typed) === "last";
  return meant?.length === 1 && !isAdverb ? meant[0] : undefined;
}

const isLettered = (options: Options): boolean => options[0]?.label === "A";

/** The options that some words could mean. Undefined for free words, and an empty list for a label that no option has. */
function optionsMeant(options: Options, typed: string): QuestionOption[] | undefined {
  const words = bare(typed);
  const withText = (text: string) => options.filter((option) => bare(option.text) === text);
  const exact = options.filter(({ text }) => text.trim() === typed.trim());
  if (exact.length > 0) return exact.slice(0, 1);
  if (words === "") return undefined;
  if (withText(words).length > 0) return withText(words);
  // A line of the issue, copied whole.
  const copied = options.filter(({ label, text }) =>
    [".", ")", ":", " -", ""].some((mark) => words === bare(`${label}${mark} ${text}`)),
  );
  if (copied.length > 0) return copied;

  const label = words
    .replace(LABEL_WORD, "")
    .replace(/^the /, "")
    .replace(/(?<=\w) (?:one|option|choice)$/, "");
  const at = (position: number) => options.slice(position - 1, position);
  const ordinal =
    label === "last"
      ? options.length
      : Number(/^(\d+)(?:st|nd|rd|th)$/.exec(label)?.[1] ?? ORDINALS.indexOf(label) + 1);
  if (ordinal > 0) return [...new Set([...withText(label), ...at(ordinal)])];
  const number = numberIn(label);
  if (number !== undefined) return optionsNumbered(options, number, LABEL_WORD.test(words));
  if (withText(label).length > 0) return withText(label);
  if (!isLettered(options)) return undefined;
  const lettered = options.filter((option) => option.label.toLowerCase() === label);
  // "y" and "n" are answers of their own.
  return lettered.length > 0 || /^[a-m]$/.test(label) ? lettered : undefined;
}

/** A number may be an option's place in the list, or a number in its text. */
function optionsNumbered(
  options: Options,
  number: number,
  saysOption: boolean,
): QuestionOption[] | undefined {
  const inPlace = number > 0 ? options.slice(number - 1, number) : [];
  const equal = options.filter(({ text }) => numberIn(bare(text)) === number);
  const holding = options.filter(({ text }) =>
    bare(text)
      .split(/[ ,;()]+/)
      .some((word) => word.replace(/^\p{Sc}|(?<=\d)[a-z%]+$/gu, "") === String(number)),
  );
  if (saysOption) return [...new Set([...equal, ...inPlace])];
  if (equal.length > 0) return equal;
  if (!isLettered(options)) {
    return inPlace.every((option) => holding.includes(option)) && inPlace.length > 0
      ? inPlace
      : [...inPlace, ...holding];
  }
  if (holding.length > 0) return holding;
  // Beside "3" and "5", a "7" is an answer of the writer's own. A "2" could be that too, or the second option.
  if (inPlace[0]) throw numberOrPlace(number, inPlace[0]);
  return undefined;
}

const described = ({ label, text }: QuestionOption): string =>
  `\`option ${label}\` for "${shorten(text, 80)}"`;

function twoMeanings(typed: string, meant: QuestionOption[]): LedgerError {
  return new LedgerError("ambiguous", `"${shorten(typed.trim(), 80)}" could mean more than one option.`, {
    hint: `Reply ${meant.slice(0, 5).map(described).join(", or ")}.`,
  });
}

function numberOrPlace(number: number, option: QuestionOption): LedgerError {
  return new LedgerError("ambiguous", `"${number}" could be a number of your own, or an option's place.`, {
    hint: `Reply ${described(option)}, or \`exactly ${number}\`.`,
  });
}

function refuseEitherOr(options: Options, reply: string): void {
  const sides = reply.split(/ or |\s*\/\s*/i);
  if (sides.length !== 2 || endsInQuestionMark(reply)) return;
  const meant = new Set(sides.map((side) => optionIfClear(options, side)));
  if (meant.size === 2 && !meant.has(undefined)) {
    throw twoMeanings(
      reply,
      [...meant].flatMap((one) => one ?? []),
    );
  }
}

/** Whether a remark goes on to another option: a line or a clause that is one, or a line that starts with its label. */
function namesAnother(options: Options, picked: QuestionOption, remark: string): boolean {
  return remark
    .split(/\n|[,;.)] | and | or | then /)
    .slice(0, 200)
    .some((part) => ![undefined, picked].includes(optionIfClear(options, part)));
}
