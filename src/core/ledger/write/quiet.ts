import { asObject, canonical } from "../../base/json/value.ts";
import { isWithoutWords } from "../../record/removal.ts";
import { messagesOf } from "../../record/session/messages.ts";
import {
  answeredQuestions,
  forwardedWaits,
  type Question,
  waitingQuestions,
} from "../../record/session/question.ts";
import { isClosed } from "../../record/status.ts";
import {
  checkFile,
  isValid,
  type LedgerFile,
  type RuleOptions,
  type ValidFile,
} from "../check/check-file.ts";
import { mentionsIn } from "../mentions.ts";
import type { Policy } from "../policy.ts";

/**
 * Whether a change to one session's files can wait for the Action's next run. A removal cannot, and neither can a
 * change of which one side is invalid or doubled, since its meaning is in doubt.
 */
export function isQuietChange(
  before: LedgerFile[],
  after: LedgerFile[],
  { policy, rules }: { policy: Policy; rules: RuleOptions },
): boolean {
  if (before.length > 1 || after.length !== 1) return false;
  const [now, old] = [...after, ...before].map((file) => checkFile(file, rules));
  if (!now || !isValid(now) || (old && !isValid(old))) return false;
  // An imported session may have been closed long ago, so its arrival does not count as a closing.
  const arrivesImported = !old && now.imported;
  return (
    (arrivesImported || closingOf(old) === closingOf(now)) &&
    isWithoutWords(old?.record) === isWithoutWords(now.record) &&
    questionsOf(old, policy) === questionsOf(now, policy) &&
    confirmationsOf(old) === confirmationsOf(now) &&
    backlinksOf(old, policy) === backlinksOf(now, policy)
  );
}

function closingOf(file: ValidFile | undefined): string {
  if (!file || !isClosed(file.record.status)) return "";
  return canonical([file.record.status ?? null, asObject(file.record.metadata).closed_at ?? null]);
}

/** An imported record's questions get no issues. One that is put off gets its issue once that is lifted. A reply to a question back is posted. */
function questionsOf(file: ValidFile | undefined, policy: Policy): string {
  if (!file || file.imported) return "";
  const { record } = file;
  const cap = policy.questions.waits_per_day;
  const hasIssue = ({ wait }: Question): boolean => (wait?.number ?? 0) <= cap;
  return [
    // The first wait past the cap starts the job that says so.
    ...forwardedWaits(record).flatMap(({ wait }) =>
      wait.number <= cap ? `${wait.id} ${wait.undelivered}` : wait.number === cap + 1 ? wait.id : [],
    ),
    ...waitingQuestions(record)
      .filter(hasIssue)
      .map(({ fingerprint, askedBack }) =>
        canonical([
          fingerprint,
          record.review_after ?? null,
          askedBack.flatMap(({ reply }) => reply?.text ?? []),
        ]),
      ),
    ...answeredQuestions(record)
      .filter(hasIssue)
      .map(({ fingerprint, answer }) => `${fingerprint} ${answer?.text}`),
  ]
    .sort()
    .join("\n");
}

/** Whoever sent a message by comment is told there of its delivery. */
function confirmationsOf(file: ValidFile | undefined): string {
  return messagesOf(file?.record ?? {})
    .flatMap(({ id, issue, deliveredAt }) => (issue && deliveredAt ? id : []))
    .join();
}

function backlinksOf(file: ValidFile | undefined, policy: Policy): string {
  return [...mentionsIn(file ? [file] : [], policy).keys()].sort().join(" ");
}
