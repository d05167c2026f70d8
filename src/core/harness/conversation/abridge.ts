import { utc } from "../../base/dates.ts";
import { count, oneLine } from "../../base/text.ts";
import { excerpt, startAndEnd } from "../../text/secrets/excerpt.ts";
import { type Call, describeCall, type Task, type TranscriptEntry } from "./event.ts";
import { ownWords } from "./own-words.ts";

/** About three thousand tokens. */
const MAX_LENGTH = 12_000;
const MAX_ACTS = 8;
/** Of a long session, the turns at its start and its end are kept. */
const [FIRST_TURNS, LAST_TURNS] = [3, 37];

interface ShortTurn {
  time?: number;
  prompt?: string;
  acts: { call: Call; failed?: boolean }[];
  /** Reads and searches are only counted. */
  lookups: number;
  reply?: string;
  ending?: string;
}

/** A conversation in short: each prompt, what the agent changed or ran, and how it answered. Every line of theirs is marked as a quote. */
export function abridge(entries: Iterable<TranscriptEntry>): string[] {
  const { turns, skipped, tasks } = turnsOf(entries);
  const taskLines = tasks
    .slice(0, 20)
    .map(({ text, done }) => `  [${done ? "x" : " "}] ${shortLine(text, 120)}`);
  const closing = tasks.length > 0 ? ["Its last task list:", ...taskLines] : [];
  for (let room = 2000; ; room = Math.floor(room * 0.7)) {
    const blocks = turns.map((turn, index) =>
      linesOf(turn, index === turns.length - 1 ? Math.max(room, 1000) : room),
    );
    if (skipped > 0) blocks.splice(FIRST_TURNS, 0, [`(${count(skipped, "turn")} left out)`, ""]);
    const lines = [...blocks.flat(), ...closing];
    if (lines.join("\n").length <= MAX_LENGTH || room < 40) return lines;
  }
}

function turnsOf(entries: Iterable<TranscriptEntry>): { turns: ShortTurn[]; skipped: number; tasks: Task[] } {
  let [turns, skipped, tasks]: [ShortTurn[], number, Task[]] = [[], 0, []];
  for (const { events, time, subagent, inherited } of entries) {
    if (inherited) [turns, skipped] = [[], 0];
    for (const event of subagent || inherited ? [] : events) {
      const isFirstAct = turns.length === 0 && (event.kind === "reply" || event.kind === "call");
      if (event.kind === "prompt" || isFirstAct) turns.push({ time, acts: [], lookups: 0 });
      if (turns.length > FIRST_TURNS + LAST_TURNS) skipped += turns.splice(FIRST_TURNS, 1).length;
      const turn = turns.at(-1);
      if (!turn) continue;
      if (event.kind === "prompt") turn.prompt = ownWords(event.text) || "[pasted text]";
      if (event.kind === "reply") turn.reply = event.text;
      if (event.kind === "tasks") tasks = event.tasks;
      if (event.kind === "call" && (event.tool === "read" || event.tool === "other")) turn.lookups++;
      else if (event.kind === "call") {
        turn.acts.push({ call: { ...event, content: undefined, details: undefined } });
      }
      const act = event.kind === "result" && turn.acts.findLast(({ call }) => call.id === event.id);
      if (act) act.failed = event.outcome === "failed" || event.outcome === "declined";
      if (event.kind === "turn-end" && event.outcome === "interrupted") turn.ending = "interrupted";
      if (event.kind === "turn-end" && event.outcome === "error") {
        turn.ending = `stopped on an error: ${event.text ?? ""}`;
      }
    }
  }
  return { turns, skipped, tasks };
}

const shortLine = (text: string, length: number): string => oneLine(excerpt(text, length));

function linesOf({ time, prompt, acts, lookups, reply, ending }: ShortTurn, room: number): string[] {
  const quoted = (who: string, text: string | undefined, length: number): string[] => {
    const lines = startAndEnd(text ?? "", length).split("\n");
    return text ? [`${who}:`, ...lines.filter((line) => line.trim()).map((line) => `  | ${line}`)] : [];
  };
  const asked = time === undefined ? "Asked" : `Asked at ${utc(time).slice(0, 16)}Z`;
  const distinct = [...new Map(acts.map((act) => [describeCall(act.call), act])).values()];
  const shown = distinct.slice(Math.max(0, distinct.length - Math.min(MAX_ACTS, Math.floor(room / 150))));
  const others = lookups + acts.length - shown.length;
  return [
    ...quoted(asked, prompt, Math.ceil(room / 2)),
    ...shown.map(
      ({ call, failed }) => `  - ${shortLine(describeCall(call), 140)}${failed ? " (failed)" : ""}`,
    ),
    ...(others > 0 ? [`  - ${count(others, shown.length > 0 ? "other call" : "call")}`] : []),
    ...quoted("Replied", reply, room),
    ...(ending ? [`(${shortLine(ending, 200)})`] : []),
    "",
  ];
}
