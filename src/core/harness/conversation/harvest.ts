import type { JsonObject } from "../../base/json/value.ts";
import { excerpt } from "../../text/secrets/excerpt.ts";
import { type Call, describeCall, type Result, type TranscriptEntry } from "./event.ts";

export const MINED_SHAPES = [
  "blocked-recovery",
  "question-answer",
  "correction",
  "verify-act-readback",
] as const;
type Shape = (typeof MINED_SHAPES)[number];

const MAX_OF_A_SHAPE = 10;
const MAX_QUOTE = 500;
const BLOCKED =
  /permission|requires? approval|was blocked|denied|rejected|not permitted|has not been read yet|sandbox/i;
const CORRECTS =
  /^(?:no[,.!]|nope\b|wrong\b|stop[,.!]|don'?t\b|do not\b|actually,|that'?s (?:not|wrong)|i (?:said|meant)\b)/i;

/** Finds the harvest items that the order of events alone shows. The other shapes need a model or a person. */
export function mineHarvest(entries: Iterable<TranscriptEntry>): JsonObject[] {
  let items: JsonObject[] = [];
  const keep = (shape: Shape, note: string, parts: [who: string, text: string][]): void => {
    if (items.filter((item) => item.shape === shape).length >= MAX_OF_A_SHAPE) return;
    const quote = parts.map(([who, text]) => `${who}: ${excerpt(text, MAX_QUOTE)}`).join("\n");
    items.push({ shape, note, quote, mined: true });
  };
  const calls = new Map<string, Call>();
  /** For each file: that it was read, and then the edit that followed. */
  const files = new Map<string, string | undefined>();
  let last: { reply?: string; act?: string; stopped?: boolean; blocked?: [call: string, answer: string] } =
    {};

  const keepAnswer = (question: string, answer: string): void =>
    keep("question-answer", "The agent asked, and the operator answered.", [
      ["agent", question],
      ["operator", answer],
    ]);
  const prompted = (text: string): void => {
    const { reply, act, stopped } = last;
    const question = reply?.split(/\n\s*\n/).at(-1);
    if (question?.endsWith("?") && !stopped) keepAnswer(question, text);
    else if (act && (stopped || CORRECTS.test(text))) {
      keep("correction", stopped ? "The operator stopped the agent." : "The operator objected.", [
        ["agent", act],
        ["operator", text],
      ]);
    }
    last = {};
  };
  const answered = (call: Call, { text, outcome }: Result): void => {
    const [question, path = ""] = [call.tool === "ask" ? call.text : "", ...call.paths];
    if (outcome === "declined") last.stopped = true;
    if (outcome === "failed" && BLOCKED.test(text.slice(0, 400))) last.blocked ??= [describeCall(call), text];
    if (outcome === "declined" || outcome === "failed") return;
    if (question) keepAnswer(question, text);
    if (last.blocked) {
      keep("blocked-recovery", "A call was blocked. This is the next that worked.", [
        ["call", last.blocked[0]],
        ["result", last.blocked[1]],
        ["call", describeCall(call)],
      ]);
    }
    last.blocked = undefined;
    const edit = files.get(path);
    if (call.tool === "read" && edit) {
      keep("verify-act-readback", "A file was read, changed and read again.", [
        ["call", describeCall(call)],
        ["wrote", edit],
        ["read back", text],
      ]);
    }
    if (call.tool === "read") files.set(path, undefined);
    else if (files.has(path)) files.set(path, call.content?.slice(0, 30_000) || edit);
  };

  for (const { events, subagent, inherited } of entries) {
    for (const event of subagent || inherited ? [] : events) {
      if (event.kind === "copied-so-far") [items, last] = [[], {}];
      if (event.kind === "prompt") prompted(event.text);
      if (event.kind === "reply") last.reply = last.act = event.text;
      if (event.kind === "turn-end" && event.outcome === "interrupted") last.stopped = true;
      if (event.kind === "call") {
        calls.set(event.id, event);
        [last.reply, last.act] = [undefined, describeCall(event)];
      }
      const call = event.kind === "result" && calls.get(event.id);
      if (call && calls.delete(call.id)) answered(call, event);
    }
  }
  return items;
}
