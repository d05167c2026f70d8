import { dayAhead, dayOf } from "../../base/dates.ts";
import { LedgerError } from "../../base/errors.ts";
import { asList, asObject, type JsonObject } from "../../base/json/value.ts";
import { foldProse, itemText } from "../items.ts";
import { numberSteps, stepsOf } from "./steps.ts";

/** A checkpoint in plain words. */
interface Checkpoint {
  did?: string[];
  /** Commits and files that show the last of `did`. */
  evidence?: string[];
  next?: string[];
  reviewAfter?: string;
}

export function checkpointPatch({ did, evidence, next, reviewAfter }: Checkpoint, now: number): JsonObject {
  if (evidence?.length && !did?.length) {
    throw new LedgerError("usage", "There is evidence, and no work that it shows.", {
      hint: "Say what was done, with --did.",
    });
  }
  const day = reviewAfter && dayAhead(reviewAfter, now);
  if (reviewAfter !== undefined && !day) {
    throw new LedgerError("usage", `"${reviewAfter}" is no day to review it after.`, {
      hint: `Write a day such as ${dayOf(now)}, or days (7d) or weeks (2w) from now.`,
    });
  }
  const work = did?.map((title, at) =>
    at === did.length - 1 && evidence?.length ? { title, evidence } : { title },
  );
  return {
    ...(work?.length && { work_completed: work }),
    ...(next?.length && { next_steps: next.map((title) => ({ title })) }),
    ...(day && { review_after: day }),
  };
}

/** Keeps a step in one state: doing it in its own words finishes it, and naming a finished one as next opens it again. */
export function withStepStates(
  patch: JsonObject,
  stored: JsonObject,
  { did = [], next = [] }: Checkpoint,
): JsonObject {
  const steps = numberSteps(stepsOf(stored));
  const [done, due] = [new Set(did.map(foldProse)), new Set(next.map(foldProse))];
  const finished = steps
    .filter((step) => !step.done && done.has(foldProse(step.title)) && !due.has(foldProse(step.title)))
    .map(({ title }) => ({ title, done: true }));
  const isOnlyDone = (title: string): boolean => {
    const namesakes = steps.filter((step) => foldProse(step.title) === title);
    return due.has(title) && namesakes.length > 0 && namesakes.every((step) => step.done);
  };
  const listed = asList(patch.next_steps).map((step) =>
    isOnlyDone(foldProse(itemText(step))) ? { ...asObject(step), title: itemText(step), done: false } : step,
  );
  return due.size + finished.length > 0 ? { ...patch, next_steps: [...listed, ...finished] } : patch;
}
