import { digest } from "../../base/digest.ts";
import { asObject, parseObject } from "../../base/json/value.ts";
import { textOf } from "../../harness/content.ts";
import type { TranscriptEntry } from "../../harness/conversation/event.ts";
import { ALLOW, needsApproval, REFUSE, type StoredWait } from "../../record/questions/wait.ts";

// What the conversation says happened in the pane, since a wait began.

/** A wait's id starts with this, made of the id of its call or of the reply that ended its turn. */
export const idOfKey = (key: string): string => digest(key);

/** A person's first prompt after a time. */
export function promptAfter(entries: TranscriptEntry[], time: number): string | undefined {
  return entries
    .filter((entry) => !entry.subagent && (entry.time ?? 0) >= time)
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.kind === "prompt" ? event.text : []))[0];
}

/** What a person answered at the harness's own prompt. `isAtWork` says that the turn has gone on. */
export function answerInPane(
  entries: TranscriptEntry[],
  wait: StoredWait,
  { since, isAtWork }: { since: number; isAtWork: boolean },
): string | undefined {
  const isOwn = (id: string): boolean => wait.id.split("-")[0] === idOfKey(id);
  const events = entries.flatMap((entry) => entry.events);
  const [result] = events.flatMap((event) => (event.kind === "result" && isOwn(event.id) ? event : []));
  if (needsApproval(wait)) {
    if (result?.outcome === "declined") return REFUSE;
    // A command that was allowed has no result for as long as it runs.
    const runs = isAtWork && events.some((event) => event.kind === "call" && isOwn(event.id));
    return (result ? result.outcome !== "failed" || wait.kind === "permission" : runs) ? ALLOW : undefined;
  }
  return result?.outcome === "ok" ? picksIn(result.text) : promptAfter(entries, since);
}

/** Harnesses wrap the answers for their model, in JSON or as `"question"="answer"`. */
function picksIn(result: string): string {
  const { answers, user_response } = parseObject(result) ?? {};
  const picks = [
    ...[user_response, ...Object.values(asObject(answers))].map((one) =>
      textOf(asObject(one).answers ?? one),
    ),
    ...Array.from(result.matchAll(/"="(.*?)"(?=[,.] |$)/gm), ([, pick]) => pick),
  ].filter(Boolean);
  return picks.join("; ") || result.replace(/^User (?:responded|selected): /, "");
}

/** Whether the latest turn called sessledger, as it does to ask a question of its own. */
export function turnUsedLedger(entries: TranscriptEntry[]): boolean {
  const events = entries.flatMap((entry) => entry.events);
  const start = events.findLastIndex(({ kind }) => kind === "prompt" || kind === "turn-start");
  return events
    .slice(start + 1)
    .some((event) => event.kind === "call" && `${event.name} ${event.text}`.includes("sessledger"));
}
