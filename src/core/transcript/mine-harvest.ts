import { asList, asObject, asText, type Json, type JsonObject, parseObject } from "../json/value.ts";
import { harvestYield } from "../record/harvest.ts";
import { excerpt } from "../secrets/excerpt.ts";
import { textOf } from "./harness.ts";
import { ASKS_A_PERSON, type Moment, momentsOf, questionIn } from "./moments.ts";

export const MINED_SHAPES = [
  "blocked-recovery",
  "question-answer",
  "correction",
  "verify-act-readback",
] as const;

const MAX_OF_A_SHAPE = 10;
const MAX_QUOTE = 500;
const BLOCKED =
  /permission|requires? approval|was blocked|denied|rejected|not permitted|has not been read yet|sandbox/i;
const TURNED_DOWN = /doesn't want to proceed|rejected by user/;
const CORRECTS =
  /^(?:no[,.!]|nope\b|wrong\b|stop[,.!]|don'?t\b|do not\b|actually,|that'?s (?:not|wrong)|i (?:said|meant)\b)/i;

type Call = Extract<Moment, { kind: "call" }>;

function callText({ name, input }: Call): string {
  const subject = input.command ?? input.cmd ?? input.file_path ?? input.query ?? input.url ?? input.pattern;
  return `${name} ${textOf(subject)}`.trim();
}

/** The moments that the structure of a transcript shows. The other kinds take a reader who understands it. */
export function mineHarvest(lines: Iterable<string | null>, id: string): JsonObject[] {
  const items: JsonObject[] = [];
  const keep = (
    shape: (typeof MINED_SHAPES)[number],
    note: string,
    parts: [who: string, text: string][],
  ): void => {
    if (items.filter((item) => item.shape === shape).length >= MAX_OF_A_SHAPE) return;
    const quote = parts.map(([who, text]) => `${who}: ${excerpt(text, MAX_QUOTE)}`).join("\n");
    items.push({ shape, note, quote, mined: true });
  };
  const calls = new Map<string, Call>();
  /** For each file: that it was read, and then the edit that followed. */
  const files = new Map<string, string | undefined>();
  let last: { reply?: string; act?: string; stopped?: boolean; blocked?: [call: string, answer: string] } =
    {};

  const prompted = (text: string): void => {
    const { reply, act, stopped } = last;
    const question = reply?.split(/\n\s*\n/).at(-1);
    if (question?.endsWith("?") && !stopped) {
      keep("question-answer", "The agent asked, and the operator answered.", [
        ["agent", question],
        ["operator", text],
      ]);
    } else if (act && (stopped || CORRECTS.test(text))) {
      keep("correction", stopped ? "The operator stopped the agent." : "The operator objected.", [
        ["agent", act],
        ["operator", text],
      ]);
    }
    last = {};
  };
  const answered = (call: Call, { text, failed }: { text: string; failed: boolean }): void => {
    const [question, path] = [
      ASKS_A_PERSON.has(call.name) && questionIn(call.input),
      asText(call.input.file_path) ?? "",
    ];
    if (failed) {
      if (TURNED_DOWN.test(text)) last.stopped = true;
      else if (BLOCKED.test(text.slice(0, 400))) last.blocked ??= [callText(call), text];
      return;
    }
    if (question) {
      keep("question-answer", "The agent asked, and the operator answered.", [
        ["agent", question],
        ["operator", text],
      ]);
    }
    if (last.blocked) {
      keep("blocked-recovery", "A call was blocked. This is the next that worked.", [
        ["call", last.blocked[0]],
        ["result", last.blocked[1]],
        ["call", callText(call)],
      ]);
    }
    last.blocked = undefined;
    const edit = files.get(path);
    if (call.name === "Read" && edit) {
      keep("verify-act-readback", "A file was read, changed and read again.", [
        ["call", callText(call)],
        ["wrote", edit],
        ["read back", text],
      ]);
    }
    if (call.name === "Read") files.set(path, undefined);
    else if (files.has(path)) {
      files.set(path, asText(call.input.new_string ?? call.input.content)?.slice(0, 30_000) ?? edit);
    }
  };

  for (const text of lines) {
    const line = parseObject(text ?? "") ?? {};
    for (const moment of (line.sessionId ?? id) === id ? momentsOf(line) : []) {
      if (moment.kind === "prompt") prompted(moment.text);
      if (moment.kind === "reply") last.reply = last.act = moment.text;
      if (moment.kind === "stop") last.stopped = true;
      if (moment.kind === "call") {
        calls.set(moment.id, moment);
        [last.reply, last.act] = [undefined, callText(moment)];
      }
      const call = moment.kind === "result" && calls.get(moment.id);
      if (call && calls.delete(call.id)) answered(call, moment);
    }
  }
  return items;
}

/** Mined moments join those that an agent chose. A yield that it stated for its own stays. */
export function withMined(record: JsonObject, mined: Json[], compacted: boolean | undefined): JsonObject {
  const before = asObject(record.harvest);
  const chosen = asList(before.items).filter((item) => asObject(item).mined !== true);
  const known = new Set(asList(before.items).map((item) => asObject(item).quote));
  const items = [...asList(before.items), ...mined.filter((item) => !known.has(asObject(item).quote))];
  if (items.length === chosen.length) return record;
  const stated = chosen.length > 0 && before.compacted !== true ? before.yield : undefined;
  const harvest = { ...before, items, mined: true, compacted: compacted || before.compacted, yield: stated };
  return { ...record, harvest: { ...harvest, yield: harvestYield({ harvest }) } };
}
