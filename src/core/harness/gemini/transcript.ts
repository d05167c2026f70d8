// Gemini CLI writes a message again, under its id, each time that it changes.

import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, type Json, type JsonObject } from "../../base/json/value.ts";
import { afterInjected, tasksIn, textOf, tokensIn, toolKinds, usualCall } from "../content.ts";
import type { Event, Result, TranscriptEntry } from "../conversation/event.ts";
import type { FileOnDisk, Parser } from "../harness.ts";
import { placeOf } from "./files.ts";

const MESSAGE_TYPES = new Set<unknown>(["user", "gemini", "info", "warning", "error"]);
const TOOLS = toolKinds({
  read: ["read_file"],
  write: ["write_file", "replace"],
  shell: ["run_shell_command"],
  ask: ["ask_user"],
});
const OUTCOMES = new Map<unknown, Result["outcome"]>([
  ["success", "ok"],
  ["error", "failed"],
  ["cancelled", "declined"],
]);

/** `$patch` and `$rewindTo` change what the model is shown. What was done stays done, so neither is read. */
export const knows = (line: JsonObject): boolean =>
  MESSAGE_TYPES.has(line.type) || ["projectHash", "$set", "$patch", "$rewindTo"].some((key) => key in line);

/** What Gemini CLI says in the person's name: the output of a `!` command, its nudges, and the state of an editor. */
const OWN_MESSAGE =
  /^(?:I ran the following shell command:\n```|System: (?:Please continue\.$|Potential loop)|\[System: |This is the Gemini CLI\. We are setting up|Here is (?:a summary of changes in )?the user's editor context)/;
const STEERING = /^User steering update:\s*<user_input>([^]*?)<\/user_input>/;

/** A hook's context and the files that `@` names come before or after the person's words. */
export function askedIn(prompt: string): string | undefined {
  const text = afterInjected(
    prompt.replace(
      /<hook_context>[^]*?(?:<\/hook_context>|(?![^]))|^--- Content from referenced files ---$[^]*/gm,
      "",
    ),
  );
  return OWN_MESSAGE.test(text) ? undefined : asText(STEERING.exec(text)?.[1]?.trim() ?? text);
}

interface Reading {
  session?: string;
  cwd?: string;
  subagent?: boolean;
  /** What has been reported already, such as the text of a message or the result of a call. */
  told: Set<string>;
}

function isNew({ told }: Reading, what: string, id: Json | undefined): boolean {
  const key = `${what} ${textOf(id)}`;
  return id === undefined || (!told.has(key) && Boolean(told.add(key)));
}

export function parser(session?: string, file?: FileOnDisk): Parser {
  const { parent, cwd } = file ? placeOf(file) : {};
  const reading: Reading = { session, cwd, told: new Set() };
  return (line): TranscriptEntry | undefined => {
    const events: Event[] = [];
    if (line.projectHash) {
      reading.subagent = line.kind === "subagent";
      reading.session ??= (reading.subagent ? parent : undefined) ?? asText(line.sessionId);
      events.push({ kind: "meta", cwd });
    }
    if (!reading.session) return undefined;
    const generatedTitle = asText(line.summary ?? asObject(line.$set).summary);
    if (generatedTitle) events.push({ kind: "meta", generatedTitle });
    if (line.type === "gemini") events.push(...modelEvents(reading, line));
    else if (line.type && isNew(reading, "text", line.id)) events.push(...otherEvents(line));
    const times = [
      line.timestamp ?? line.startTime,
      ...asList(line.toolCalls).map((call) => asObject(call).timestamp),
    ].flatMap((time) => timeOf(time) ?? []);
    return {
      session: reading.session,
      time: times.length > 0 ? Math.max(...times) : undefined,
      key: () => asText(line.id),
      subagent: reading.subagent,
      events,
    };
  };
}

function otherEvents({ type, content, displayContent }: JsonObject): Event[] {
  const text = textOf(displayContent ?? content).trim();
  if (type === "error") return [{ kind: "turn-end", outcome: "error", text }];
  if (type === "info" && text === "Request cancelled.") return [{ kind: "turn-end", outcome: "interrupted" }];
  if (type !== "user") return [];
  if (text.startsWith("<state_snapshot>")) return [{ kind: "compacted" }];
  const asked = askedIn(text);
  return asked ? [{ kind: "prompt", text: asked, by: "person" }] : [];
}

function modelEvents(reading: Reading, line: JsonObject): Event[] {
  const events: Event[] = [];
  const calls = asList(line.toolCalls).map(asObject);
  const parts = Array.isArray(line.content)
    ? line.content.filter((part) => !asObject(part).thought)
    : line.content;
  const text = textOf(parts).trim();
  // A message is first written without its calls, so none is known to be a turn's last.
  if (text && isNew(reading, "text", line.id)) {
    events.push({ kind: "reply", text, last: calls.length > 0 ? false : undefined });
  }
  if (line.tokens && isNew(reading, "tokens", line.id)) {
    const { input, output, thoughts } = asObject(line.tokens);
    events.push({
      kind: "usage",
      model: asText(line.model),
      input: tokensIn(input),
      output: tokensIn(output) + tokensIn(thoughts),
    });
  }
  return [...events, ...calls.flatMap((call) => callEvents(reading, call, timeOf(line.timestamp)))];
}

function callEvents(reading: Reading, call: JsonObject, startedAt: number | undefined): Event[] {
  const [id, name, input] = [textOf(call.id), textOf(call.name), asObject(call.args)];
  const outcome = OUTCOMES.get(call.status);
  // A question that is first seen with its answer keeps nobody waiting.
  const tool = TOOLS.get(name) === "ask" && outcome ? "other" : TOOLS.get(name);
  const events: Event[] = isNew(reading, "call", call.id)
    ? [{ ...usualCall({ id, name, tool }, input, reading.cwd), startedAt }]
    : [];
  if (!outcome || !isNew(reading, "result", call.id)) return events;
  const { output, error } = asObject(asObject(asObject(asList(call.result)[0]).functionResponse).response);
  const text = textOf(output ?? error).replace(/^(?:<untrusted_context>\n)?(?:Output: )?/, "");
  // A command that fails is still a success of the tool.
  const hasFailed = tool === "shell" && /^Exit Code: -?[1-9]/m.test(text.slice(-400));
  events.push({ kind: "result", id, outcome: hasFailed ? "failed" : outcome, text });
  if (name === "write_todos" && outcome === "ok") events.push({ kind: "tasks", tasks: tasksIn(input.todos) });
  return events;
}
