import { digest } from "../base/digest.ts";
import { asText } from "../base/json/value.ts";
import { shorten } from "../base/text.ts";
import { ALLOW, needsApproval, REFUSE, WHY_UNDELIVERED, WHY_WITHDRAWN } from "../record/questions/wait.ts";
import type { Detail } from "../record/session/item.ts";
import type { Question, QuestionOption, SignedText } from "../record/session/question.ts";
import { FROM_CONVERSATION, type Passage, passageLine } from "../record/session/retelling.ts";
import type { Session } from "../record/session/session.ts";
import {
  blocksThatFit,
  code,
  fileLink,
  type LedgerSite,
  mentions,
  prose,
  proseLines,
} from "../text/forge-markdown.ts";
import { howToReply, placeOf, requestBlock, WAIT_MARKER } from "./waits/wait-text.ts";

/** Which question an issue asks. The name only tells apart two questions of one session with the same wording. */
export interface AskedQuestion {
  id: string;
  name: string;
  fingerprint: string;
}

export const QUESTION_MARKER = "<!-- sessledger:question ";
export const OUTCOME_MARKER = "<!-- sessledger:outcome -->";
const MARKER = /^<!-- sessledger:question (\S+) (\w+) (\S*)( ended)? -->/;

/** With no blank and no `>`, so that a name cannot end the marker. */
const encodeWord = (word: string): string => new URLSearchParams({ "": word }).toString().slice(1);

function questionMarker({ id, name, fingerprint }: AskedQuestion): string {
  return `${QUESTION_MARKER}${encodeWord(id)} ${fingerprint} ${encodeWord(name)} -->`;
}

/** `isEnded` is set when the Action closed the issue. One that a person closed still takes an answer. */
export function parseQuestionMarker(body: string): (AskedQuestion & { isEnded: boolean }) | undefined {
  const [, id, fingerprint = "", name, ended] = MARKER.exec(body) ?? [];
  const words = new URLSearchParams(`id=${id}&name=${name}`);
  if (id === undefined) return undefined;
  return { id: words.get("id") ?? "", name: words.get("name") ?? "", fingerprint, isEnded: Boolean(ended) };
}

export const asEnded = (body: string): string =>
  body.replace(MARKER, "<!-- sessledger:question $1 $2 $3 ended -->");

const MAX_QUOTE = 400;

function detailLine({ key, words }: Detail): string {
  if (key === "description") return prose(words, 2000);
  const label = key === "recommendation" ? "Recommended" : prose(key.replaceAll("_", " "), 60);
  return `**${label}:** ${prose(words, 1000)}`;
}

/** Markdown has no list with letters. A `*` keeps these apart from a list of `-` items that follows. */
export function optionMark(label: string): string {
  return /^\d/.test(label) ? `${label}.` : `* ${label}.`;
}

function optionLine({ label, text, details }: QuestionOption): string {
  const more = details.map(({ words }) => prose(words, 300)).join("; ");
  return `${optionMark(label)} ${prose(text, 500)}${more && `: ${more}`}`;
}

/** The part of an issue that tells of the session, and may quote its conversation. */
export function sessionPartOf(site: LedgerSite, session: Session): string {
  const { id, path, title, host, repo, stored, summary, mission, retelling } = session;
  const tmux = asText(stored.tmux_session_name);
  const whereItRan = [
    tmux && `tmux ${code(shorten(tmux, 80))}`,
    host && `on ${code(shorten(host, 80))}`,
    repo && code(shorten(repo, 140)),
    fileLink(site, path, id),
  ];
  // A forwarded wait stands above, whole.
  const isRepeated = ({ topic, quote }: Passage): boolean =>
    session.waiting.some(
      ({ wait }) =>
        wait && quote && (topic === "left" || (wait.kind === "choice" && quote === session.recap.reply)),
    );
  const retold = retelling
    .filter((passage) => !isRepeated(passage))
    .map((passage) => `- ${prose(passageLine(passage, MAX_QUOTE), 2 * MAX_QUOTE)}`);
  return [
    `**${prose(title ?? "An untitled session")}**`,
    whereItRan.filter(Boolean).join(" · "),
    ...[mission, summary].flatMap((words) => (words && words !== title ? [prose(words, 600)] : [])),
    ...(retold.length > 0 ? [`${FROM_CONVERSATION}:`, retold.join("\n")] : []),
  ].join("\n\n");
}

export const sessionPartIn = (body: string): string | undefined =>
  /\n\n---\n\n(.*)\n\n<sub>/s.exec(body)?.[1];

/** An edit mentions nobody anew. */
export const ownersIn = (body: string): string[] => /^@.*/m.exec(body)?.[0].slice(1).split(" @") ?? [];

export const WHY_EMPTIED = {
  session: "Its session was removed from the ledger.",
  words: "The ledger no longer quotes this conversation.",
};

export const emptiedIssue = (why: string) => ({
  title: "A removed question",
  body: `<!-- sessledger:emptied -->\n${why}`,
});

/** The marker stays, since it is how a later run knows that a comment was dealt with. */
export const emptiedComment = (body: string, why: string): string => `${body.split("\n")[0]}\n${why}`;

/** Written for a phone: the question, its options and the recommendation, and only then the session. */
export function renderQuestionIssue(
  site: LedgerSite,
  session: Session,
  question: Question,
  owners: readonly string[] = [],
): { marker: string; title: string; body: string } {
  const { kind, name, text, options, fingerprint, wait } = question;
  const details = wait ? [] : question.details;
  const marker = questionMarker({ id: session.id, name, fingerprint });
  const isDescription = ({ key }: Detail): boolean => key === "description";
  const label = options[0]?.label === "A" ? "letter" : "number";
  const how = options.length > 0 ? `an option's ${label}, or your own words` : "your own words";
  const paragraphs = [
    `**${kind === "proposal" ? "Proposal: " : ""}${prose(text, 2000) || code(name)}**`,
    ...(wait
      ? [`${placeOf(session, wait)} stands still until this is answered. ${WAIT_MARKER}`, requestBlock(wait)]
      : []),
    ...details.filter(isDescription).map(detailLine),
    blocksThatFit(options.map(optionLine), wait ? 10_000 : 20_000).join("\n"),
    ...blocksThatFit(details.filter((detail) => !isDescription(detail)).map(detailLine), 10_000),
    (wait && howToReply(session, wait)) ?? `Reply here or by e-mail with ${how}.`,
    // The phone app has one switch for assignments and another for mentions.
    mentions(owners),
    "---",
    sessionPartOf(site, session),
    `<sub>Or start a comment with ${["/snooze 7d", "/note TEXT", "/close"].map(code).join(", ")}.</sub>`,
  ];
  const title = shorten(`${kind === "proposal" ? "Proposal: " : ""}${prose(text, 100) || "A question"}`, 250);
  return { marker, title, body: [marker, ...paragraphs.filter(Boolean)].join("\n\n") };
}

/** The comment that closes a question's issue. With no answer, the record no longer asks this question. */
export function renderOutcome(question: Question | undefined): string {
  return `${OUTCOME_MARKER}\n${outcomeOf(question)}`;
}

function outcomeOf(question: Question | undefined): string {
  const { answer, wait } = question ?? {};
  if (!answer) {
    return wait?.withdrawnAs
      ? WHY_WITHDRAWN[wait.withdrawnAs]
      : "The session no longer asks this. If it was reworded, it has a new issue.";
  }
  const words = `\n\n> ${prose(answer.text, 2000)}`;
  if (wait?.answeredInPane) return `Answered in the pane:${words}`;
  const by = answer.by ? ` from ${code(shorten(answer.by, 100))}` : "";
  const refusesInOwnWords = wait && needsApproval(wait) && ![ALLOW, REFUSE].includes(answer.text);
  const effect = refusesInOwnWords ? `\n\nThat refuses it, since only ${code(ALLOW)} allows.` : "";
  return `Stored the answer${by}:${words}${effect}`;
}

export const UNDELIVERED_MARKER = "<!-- sessledger:undelivered -->";

/** For an answer that the Action stored, and that its machine could not pass on. */
export const renderUndelivered = (why: keyof typeof WHY_UNDELIVERED, owners: readonly string[]): string =>
  `${UNDELIVERED_MARKER}\n${mentions(owners)} ${WHY_UNDELIVERED[why]}`;

/** The agent's reply to a question back. The marker is the same for the same reply, so it is posted once. */
export function renderExplanation(
  { text, at }: SignedText,
  owners: readonly string[],
): { marker: string; body: string } {
  const marker = `<!-- sessledger:explanation ${digest(JSON.stringify([text, at]))} -->`;
  return {
    marker,
    body: `${marker}\n${mentions(owners)} The agent replies:\n\n${proseLines(shorten(text, 4000))}`,
  };
}
