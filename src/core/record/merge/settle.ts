import { LedgerError } from "../../base/errors.ts";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  sameJson,
  toPointer,
  valueAt,
  withValueAt,
} from "../../base/json/value.ts";
import { holdDecision } from "../edit/patch-questions.ts";
import { itemText, withoutKeys } from "../items.ts";
import { isAnswered, replaceAnswer } from "../questions/decisions.ts";
import { ANSWER_KEYS, asDecision, wordingOf } from "../questions/wording.ts";
import { isOpen } from "../status.ts";
import { followConflicts, locateConflict, questionPath } from "./conflicts.ts";

export interface Conflict {
  number: number;
  /** Where the kept value is now. */
  pointer: string;
  kept: Json;
  lost: Json;
  /** What the question or list item in that place says. */
  item?: string;
}

interface Located extends Conflict {
  /** Absent when the conflict names no place, or its item has gone. */
  path?: Path;
  filedAt?: Json;
}

export function conflictsOf(record: JsonObject): Conflict[] {
  return locateAll(record).map(({ number, pointer, kept, lost, item }) => ({
    number,
    pointer,
    kept,
    lost,
    item,
  }));
}

function locateAll(record: JsonObject): Located[] {
  return asList(record.conflicts).map((entry, index) => {
    const conflict = asObject(entry);
    const stored = asText(conflict.pointer);
    const path = stored?.startsWith("/") ? locateConflict(record, conflict) : undefined;
    return {
      number: index + 1,
      pointer: path ? toPointer(path) : (stored ?? ""),
      kept: (path && valueAt(record, path)) ?? null,
      lost: conflict.value ?? null,
      item: path && nameOfItemAt(record, path),
      path,
      filedAt: conflict.at,
    };
  });
}

function nameOfItemAt(record: JsonObject, path: Path): string | undefined {
  const toQuestion = questionPath(path);
  if (toQuestion) return itemText(asDecision(valueAt(record, toQuestion) ?? null));
  const step = path.findIndex((one) => typeof one === "number");
  return step < 0 ? undefined : itemText(valueAt(record, path.slice(0, step + 1)) ?? null);
}

/** `which` is a conflict's number or pointer; without it, every conflict is meant. */
export function settleConflicts(
  record: JsonObject,
  choice: "keep" | "take",
  which?: string,
  decisionsElsewhere: Json[] = [],
): { record: JsonObject; notices: string[] } {
  const all = locateAll(record);
  const named = all.filter(({ number, pointer }) => [undefined, String(number), pointer].includes(which));
  if (which !== undefined && named.length === 0) {
    throw new LedgerError("usage", `The record has no conflict "${which}".`, {
      hint: "Leave out --keep and --take to list them.",
    });
  }
  if (named.length === 0) return { record, notices: [] };
  const chosen = all.filter((one) => named.some((other) => one === other || arePartsOfOneAnswer(one, other)));
  const taken = choice === "take" ? take(record, chosen, decisionsElsewhere) : { record, notices: [] };
  const left = asList(record.conflicts).filter(
    (_, index) => !chosen.some(({ number }) => number === index + 1),
  );
  return {
    ...taken,
    record: followConflicts(record, { ...taken.record, conflicts: left.length > 0 ? left : undefined }),
  };
}

/** Earlier releases filed an answer's text, signer and time as a conflict each. */
function arePartsOfOneAnswer(a: Located, b: Located): boolean {
  const answerOf = ({ path = [] }: Located): string | undefined =>
    path.at(-2) === "answer" && questionPath(path) ? toPointer(path.slice(0, -1)) : undefined;
  return answerOf(a) !== undefined && answerOf(a) === answerOf(b) && a.filedAt === b.filedAt;
}

function take(
  record: JsonObject,
  chosen: Located[],
  elsewhere: Json[],
): { record: JsonObject; notices: string[] } {
  const pointers = new Set(chosen.map(({ pointer }) => pointer));
  if (pointers.size < chosen.length || pointers.has("")) {
    throw new LedgerError(
      "usage",
      "Several values lost in one place, or one names no place. Nothing was written.",
      {
        hint: "Take one conflict by its number.",
      },
    );
  }
  let taken = record;
  const questions = new Map<string, Path>();
  for (const { number, path, lost } of chosen) {
    if (!path) {
      throw new LedgerError(
        "not-applied",
        `Conflict ${number} is about an item that has since been removed or reworded. Nothing was written.`,
        { hint: "Record its value where it belongs, then drop the conflict with --keep." },
      );
    }
    taken = asObject(withValueAt(taken, path, lost));
    const toQuestion = questionPath(path);
    if (toQuestion) questions.set(toPointer(toQuestion), toQuestion);
  }

  const notices: string[] = [];
  for (const path of questions.values()) {
    const [old, changed] = [valueAt(record, path), valueAt(taken, path)];
    if (!isObject(old) || !isObject(changed) || !isAnswered(old)) continue;
    const hasOtherAnswer = !sameJson(old.answer, changed.answer);
    if (wordingOf(old) === wordingOf(changed)) {
      const settled = hasOtherAnswer
        ? replaceAnswer({ ...changed, answer: old.answer }, changed.answer ?? null)
        : changed;
      taken = asObject(withValueAt(taken, path, settled));
      continue;
    }
    // The answer stays with its wording. The other side's wording is a new question, with that side's answer if it gave one.
    const asked = {
      ...withoutKeys(asDecision(changed), ANSWER_KEYS),
      answer: hasOtherAnswer ? changed.answer : undefined,
    };
    const [held, id] = holdDecision(asObject(withValueAt(taken, path, old)), asked, elsewhere);
    taken = isOpen(held.status) && !hasOtherAnswer ? { ...held, status: "held" } : held;
    notices.push(`${toPointer(path)} keeps the wording that was answered. The new question is ${id}.`);
  }
  return { record: taken, notices };
}
