import { LedgerError } from "../errors.ts";
import {
  asList,
  asObject,
  asText,
  fromPointer,
  type Json,
  type JsonObject,
  valueAt,
  withValueAt,
} from "../json/value.ts";

export interface Conflict {
  number: number;
  pointer: string;
  kept: Json;
  lost: Json;
}

export function conflictsOf(record: JsonObject): Conflict[] {
  return asList(record.conflicts).map((entry, index) => {
    const pointer = asText(asObject(entry).pointer) ?? "";
    const kept = pointer ? valueAt(record, fromPointer(pointer)) : null;
    return { number: index + 1, pointer, kept: kept ?? null, lost: asObject(entry).value ?? null };
  });
}

/** `which` is a conflict's number or pointer; without it, every conflict is meant. */
export function settleConflicts(record: JsonObject, choice: "keep" | "take", which?: string): JsonObject {
  const all = conflictsOf(record);
  const chosen = all.filter(({ number, pointer }) => [undefined, String(number), pointer].includes(which));
  if (which !== undefined && chosen.length === 0) {
    throw new LedgerError("usage", `The record has no conflict "${which}".`, {
      hint: "Leave out --keep and --take to list them.",
    });
  }
  let settled = record;
  if (choice === "take") {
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
    for (const { pointer, lost } of chosen) {
      settled = asObject(withValueAt(settled, fromPointer(pointer), lost));
    }
  }
  const left = asList(record.conflicts).filter(
    (_, index) => !chosen.some(({ number }) => number === index + 1),
  );
  return chosen.length === 0 ? record : { ...settled, conflicts: left.length > 0 ? left : undefined };
}
