import { groupBy } from "../base/group.ts";
import type { Draft } from "./draft.ts";
import { ended, isBlank, linesOf } from "./lines.ts";
import { lineHash } from "./stamp.ts";
import { taskIdsIn } from "./tasks.ts";

interface LineMerge {
  /** The text as the user left it. */
  current: string;
  /** The fingerprints of the lines that the last export wrote. */
  written: string[];
  /** What this export would write into an empty file. */
  fresh: string[];
  /** Bring back a line that the user deleted. */
  restore: boolean;
  ending: string;
  formerly?: Draft["formerly"];
}

/** A line of the current text is the user's, or the tool's and out of date, or the fresh line at an index. */
type Role = "user" | "stale" | number;

/** The user's lines after one of the tool's: those that touch it, and those beyond a blank line. */
interface Addition {
  touching: string[];
  apart: string[];
}

/** A three-way merge in which only fingerprints are left of the base. No line of the user's is dropped. */
export function mergeLines({ current, written, fresh, restore, ending, formerly }: LineMerge): string {
  const lines = linesOf(ended(current, ending));
  const takeWritten = writtenLineTest(written);
  const places = groupBy(fresh.keys(), (at) => fresh[at]?.trim());
  const roles = lines.map((line): Role => {
    if (isBlank(line)) return "user";
    const wasWritten = takeWritten(line);
    return places.get(line.trim())?.shift() ?? (wasWritten ? "stale" : "user");
  });
  placeEditedTasks(lines, roles, fresh);
  const kept = new Map(roles.map((role, at) => [role, lines[at]]));
  // A line that was written before and is gone now was deleted or reworded by the user.
  const wasRemoved = (line: string): boolean => [line, ...(formerly?.get(line) ?? [])].some(takeWritten);
  const isNew = fresh.map((line, at) => !isBlank(line) && !kept.has(at) && (restore || !wasRemoved(line)));
  if (!isNew.includes(true) && !roles.includes("stale")) return current;

  const additions = additionsByPlace(lines, roles, fresh, isNew);
  const merged = [...(additions.get(-1)?.touching ?? [])];
  let waiting = additions.get(-1)?.apart ?? [];
  let wantsBlank = false;
  fresh.forEach((line, at) => {
    if (isBlank(line)) wantsBlank = true;
    if (!kept.has(at) && !isNew[at]) return;
    // A new item joins its list before the user's next paragraph begins.
    if (waiting.some((one) => !isBlank(one)) && (wantsBlank || kept.has(at))) {
      for (const one of waiting.splice(0)) merged.push(one);
      wantsBlank &&= !kept.has(at);
    }
    if (wantsBlank && !isBlank(merged.at(-1) ?? "start")) merged.push(ending);
    wantsBlank = false;
    merged.push(kept.get(at) ?? line + ending);
    const { touching = [], apart = [] } = additions.get(at) ?? {};
    for (const one of touching) merged.push(one);
    waiting = waiting.some((one) => !isBlank(one)) ? [...waiting, ...apart] : apart;
  });
  return [...merged, ...waiting].join("");
}

/** A task that the user has ticked or reworded still stands for its step, which must not get a second line. */
function placeEditedTasks(lines: string[], roles: Role[], fresh: string[]): void {
  const placed = new Set(roles);
  const free = groupBy(fresh.keys(), (at) => (placed.has(at) ? undefined : taskIdsIn(fresh[at] ?? "")[0]));
  lines.forEach((line, at) => {
    if (roles[at] === "user") roles[at] = free.get(taskIdsIn(line)[0] ?? "")?.shift() ?? "user";
  });
}

/** The lines that the last export did not write. */
export function usersLines(current: string, written: string[]): string[] {
  const takeWritten = writtenLineTest(written);
  return linesOf(current).filter((line) => !takeWritten(line));
}

/** Gives a function that says whether the last export wrote a line. Each fingerprint is used up by one match. */
function writtenLineTest(hashes: string[]): (line: string) => boolean {
  const counts = new Map<string, number>();
  for (const hash of hashes) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  return (line) => {
    const hash = lineHash(line);
    const left = counts.get(hash) ?? 0;
    counts.set(hash, left - 1);
    return left > 0;
  };
}

function additionsByPlace(
  lines: string[],
  roles: Role[],
  fresh: string[],
  isNew: boolean[],
): Map<number, Addition> {
  const additions = new Map<number, Addition>();
  let place = -1;
  lines.forEach((line, at) => {
    const role = roles[at];
    if (typeof role === "number") place = role;
    else if (role === "stale") {
      // What followed a line that is replaced follows its replacement.
      const next = fresh[place + 1] === "" ? place + 2 : place + 1;
      if (isNew[next]) place = next;
    } else {
      const addition = additions.get(place) ?? { touching: [], apart: [] };
      additions.set(place, addition);
      const isSpareBlank = isBlank(line) && roles[at - 1] === "stale" && addition.apart.at(-1)?.trim() === "";
      if (isSpareBlank) return;
      (isBlank(line) || addition.apart.length > 0 ? addition.apart : addition.touching).push(line);
    }
  });
  return additions;
}
