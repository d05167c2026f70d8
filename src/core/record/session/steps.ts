import { LedgerError } from "../../base/errors.ts";
import { isObject, type JsonObject } from "../../base/json/value.ts";
import { oneLine, shorten } from "../../base/text.ts";
import { foldProse, itemText } from "../items.ts";
import { followUpsOf } from "./follow-ups.ts";
import { entriesIn, type Item, inWords, toItem, toItems } from "./item.ts";
import type { Question } from "./question.ts";
import type { StoredFields } from "./stored.ts";

/** `number` is what `done` takes: the step's place among all of its session's steps, finished ones too. */
export interface NumberedStep {
  readonly number: number;
  readonly title: string;
  readonly done: boolean;
}

const MAX_NAMED = 10;

/**
 * The listed steps, and then those that are not listed yet: `next`, which a receipt repeats and an agent may write
 * alone, and the answers that nobody has acted on.
 */
export function stepsOf(record: StoredFields): Item[] {
  const steps = toItems(record.next_steps);
  const followUps = followUpsOf(record).map(({ title }) => toItem({ title }));
  const isListed = ({ name }: Item): boolean =>
    name !== "" && steps.some((step) => foldProse(step.name) === foldProse(name));
  return [...steps, ...[...toItems(record.next), ...followUps].filter((step) => !isListed(step))];
}

export function numberSteps(steps: readonly Item[]): NumberedStep[] {
  return steps.map(({ name, value, done }, index) => ({
    number: index + 1,
    title: oneLine(name || inWords(value)),
    done,
  }));
}

/** The number of the open step that an answer has become, if it has. */
export function openStepFor(record: StoredFields, { name, fingerprint }: Question): number | undefined {
  const isIt = ({ question }: { question: Question }) =>
    question.name === name && question.fingerprint === fingerprint;
  const wanted = foldProse(followUpsOf(record).findLast(isIt)?.title ?? "");
  return numberSteps(stepsOf(record)).find(({ title, done }) => !done && foldProse(title) === wanted)?.number;
}

/** Marks steps as done, each named by its number, its title, or words that only its title has. */
export function withStepsDone(
  record: JsonObject,
  named: string[],
): { record: JsonObject; finished: NumberedStep[] } {
  const items = stepsOf(record);
  const steps = numberSteps(items);
  const finished = [...new Set(named.map((typed) => stepNamed(steps, typed)))];
  const newlyDone = new Set(finished.filter(({ done }) => !done).map(({ number }) => number));
  if (newlyDone.size === 0) return { record, finished };
  // A step that is not listed yet joins the list, with those before it, so that no number changes.
  const kept = items.slice(0, Math.max(entriesIn(record.next_steps).length, ...newlyDone));
  const next_steps = kept.map(({ value }, index) =>
    newlyDone.has(index + 1)
      ? { ...(isObject(value) ? value : { title: itemText(value) }), done: true }
      : value,
  );
  return { record: { ...record, next_steps }, finished };
}

function stepNamed(steps: NumberedStep[], typed: string): NumberedStep {
  const wanted = foldProse(typed);
  const open = steps.filter(({ done }) => !done);
  const isTitled = ({ title }: NumberedStep): boolean => foldProse(title) === wanted;
  const candidates = /^\d+$/.test(wanted)
    ? steps.filter(({ number }) => number === Number(wanted))
    : ([
        open.filter(isTitled),
        steps.filter(isTitled).slice(0, 1),
        open.filter(({ title }) => wanted !== "" && foldProse(title).includes(wanted)),
      ].find((found) => found.length > 0) ?? []);
  const [step, other] = candidates;
  if (step && !other) return step;
  const choices = (step ? candidates : open)
    .slice(0, MAX_NAMED)
    .map(({ number, title }) => `${number} "${shorten(title, 80)}"`);
  throw new LedgerError(
    step ? "ambiguous" : "not-found",
    `${step ? "More than one step fits" : "No step fits"} "${shorten(typed, 80)}". Nothing was written.`,
    { hint: choices.length > 0 ? `Give a number: ${choices.join(", ")}.` : "The session has no open step." },
  );
}
