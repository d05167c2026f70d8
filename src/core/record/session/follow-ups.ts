import { timeOf } from "../../base/dates.ts";
import { asObject, asText } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { quoteBareReferences } from "../../text/references/references.ts";
import { foldProse } from "../items.ts";
import { isKnownToBeOver } from "../status.ts";
import { answeredQuestions, lastAnswerTime, type Question } from "./question.ts";
import type { StoredFields } from "./stored.ts";

/** The step that an answer leaves behind when its agent is no longer there to act on it. */
interface FollowUp {
  question: Question;
  title: string;
}

/**
 * One for each answer that came after a session's agent had stopped for good. They are worked out when reading, so it
 * does not matter who stored the answer, nor whether the session's end was known by then. `done` stores one by its title.
 */
export function followUpsOf(record: StoredFields): FollowUp[] {
  const answeredAt = lastAnswerTime(record);
  if (answeredAt === undefined || !isKnownToBeOver(record)) return [];
  const stoppedAt = lastActedAt(record);
  if (answeredAt <= stoppedAt) return [];
  const timesGiven = new Map<string, number>();
  // The same answer may be given to the same words again, and the step that was done for the first is not the second's.
  const titleFor = (question: Question, answer: string): string => {
    const asked = `${question.kind === "proposal" ? "the proposal " : ""}"${clipped(question.text, 120)}"`;
    const title = quoteBareReferences(`Act on the answer "${clipped(answer, 80)}" to ${asked}`);
    const times = (timesGiven.get(foldProse(title)) ?? 0) + 1;
    timesGiven.set(foldProse(title), times);
    return times > 1 ? `${title} (${times})` : title;
  };
  return answeredQuestions(record).flatMap((question) => {
    const { answer, earlierAnswers, wait } = question;
    // An agent's own prompt that was forwarded has gone with the agent.
    if (!answer || wait) return [];
    const title = [...earlierAnswers, answer].map(({ text }) => titleFor(question, text)).at(-1);
    return title && (timeOf(answer.at) ?? 0) > stoppedAt ? { question, title } : [];
  });
}

const clipped = (text: string, length: number): string => shorten(oneLine(text), length);

/** Where the conversation is known only a reply or the agent's own closing counts, since leaving it is activity too. */
function lastActedAt({ session_id, recap, last_activity_at, metadata }: StoredFields): number {
  const { closed_by, closed_at } = asObject(metadata);
  const active = recap ? asObject(asObject(recap).reply).at : (last_activity_at ?? closed_at);
  const closedItself = asText(closed_by)?.endsWith(` session ${asText(session_id)}`);
  return Math.max(timeOf(active) ?? 0, (closedItself && timeOf(closed_at)) || 0);
}
