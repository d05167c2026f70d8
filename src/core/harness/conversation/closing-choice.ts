// Tells a reply that ends by asking the person to decide from one that ends on an offer or a courtesy.

const LIST_ITEM = /^ ?(?:[-*•]|\d+[.)]|\(?[a-z][.)]) +(?=\S)/i;
const FENCED = /^ *(```|~~~)[^]*?^ *\1.*$/gm;
/** Code, quoted words and addresses hold question marks that ask nobody. */
const NOT_PROSE = /^>.*|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|\bhttps?:\S*[^\s?]/gm;
/** It matches a sentence with no question mark too, or the search would start again at each of its letters. */
const SENTENCE = /(?:[^.!?？\n]|[.!](?=\S))+(?:\?(?![^\s*_')])|？)?/g;
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 1000;

const COURTESY =
  /\b(?:any|some)thing else\b|\banything\?|^(?:is there|do you need) (?:anything|something|a specific)\b|\b(?:make sense|that help|(?:can|may) I help|(?:other|any) questions|like to (?:do|work on)|what(?:'s| is)? next)\b/i;
const PICK = /\b(?:which|prefer(?:ence)?|choose|pick)\b/i;
const POINTS_BACK =
  /^(?:which (?:one|option|approach|of these|do you|would you)|what(?:'s| is) your preference)\b/i;
const OPEN = /^(?:what|where|when|who|how|why)\b/i;
const EITHER = /\bor\b(?! not)/i;
const OFFER = /\b(?:want (?:me )?to|would you like|like me to|need me to)\b/i;
/** Steps that follow finished work, and that nothing waits for. */
const ROUTINE = /\b(?:commit|push|pull request|PR|docs|documentation|changelog|I also)\b/i;
const DESTRUCTIVE = /\b(?:drop|delete|overwrite|discard|wipe|force|production)\b/i;
const REQUEST =
  /\b(?:(?:waiting|standing by) (?:on|for) your|I need (?:you to|your)|please (?:confirm|choose|pick|decide)|(?:let me know|tell me) (?:which|whether))\b/i;

/** The lines in which a reply ends by asking for a decision, and the options that it lists, if it does. */
export function closingChoice(reply: string): { asking: string; options: string[] } | undefined {
  const lines = reply.replace(FENCED, "").trimEnd().split("\n").slice(-MAX_LINES);
  const last = Math.max(0, lines.findLastIndex(isProse));
  const prose = lines.slice(last).map(proseOf);
  const [lead = "", ...items] = prose;
  // A list of findings can hold a question too. One that is meant for the person ends its item.
  const questions = [lead, ...items.filter(asks)].flatMap((line) => line.match(SENTENCE) ?? []).filter(asks);
  const isMenu = items.length > 1 && /\b(?:(?:should|shall) I|(?:like|want) me to|prefer):$/i.test(lead);
  if (!isMenu && !REQUEST.test(lead) && !questions.some(needsDecision)) return undefined;

  // The options stand below the question, or just above one that points back at them.
  const first =
    items.length === 0 && POINTS_BACK.test(lead) ? lines.slice(0, last).findLastIndex(isProse) + 1 : last;
  const asking = lines.slice(first);
  const options = asking
    .filter((line) => LIST_ITEM.test(line))
    .map((line) => line.replace(LIST_ITEM, "").replaceAll("**", "").trim());
  // A list beside "this or that?" is about something else, and a reply of "2" must never pick from it.
  const arePlain = (isMenu || PICK.test(lead)) && !EITHER.test(lead) && options.length > 1;
  return { asking: asking.join("\n").trim(), options: arePlain ? options : [] };
}

const asks = (text: string): boolean => text.endsWith("?") || text.endsWith("？");

const isProse = (line: string): boolean => /^ ?\S/.test(line) && !LIST_ITEM.test(line);

const proseOf = (line: string): string =>
  line.slice(-MAX_LINE_LENGTH).replace(LIST_ITEM, "").replace(NOT_PROSE, "…").replaceAll("*", "").trim();

function needsDecision(sentence: string): boolean {
  const question = sentence.trim();
  if (COURTESY.test(question)) return false;
  if ([PICK, OPEN, EITHER, DESTRUCTIVE].some((pattern) => pattern.test(question))) return true;
  return !OFFER.test(question) && !ROUTINE.test(question);
}
