// Codex tells of a tool call up to three times: as the model made it, as it was run, and as its output.

import {
  asList,
  asObject,
  asText,
  entriesOf,
  type Json,
  type JsonObject,
  parseObject,
} from "../../base/json/value.ts";
import { resolveIn } from "../../base/paths.ts";
import { inputDetails, patchedFiles, questionIn, subjectOf, tasksIn, textOf } from "../content.ts";
import type { Call, Event, Result } from "../conversation/event.ts";

export interface Calls {
  /** The folder of the current turn. */
  cwd?: string;
  /** The calls that wait for their output. A script has `within`, and a call that reads on from a command `follows`. */
  open: Map<string, { within?: Call[]; follows?: string; answeredLater?: boolean }>;
  /** The call that started each command that still runs, by Codex's number for the process. */
  running: Map<string, string>;
}

const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`/g;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const MAX_SCRIPT = 200_000;

/** A command is a string, or the arguments of a shell that runs one. */
export function commandOf(command: Json | undefined): string {
  const words = asList(command).map(textOf);
  return words.length === 0
    ? textOf(command)
    : /^-l?c$/.test(words[1] ?? "")
      ? (words[2] ?? "")
      : words.join(" ");
}

function folderOf({ cwd }: Calls, given: Json | undefined): string | undefined {
  const path = asText(given);
  if (!path?.startsWith("file://")) return path ? resolveIn(cwd, path) : cwd;
  const encoded = path.replace(/^file:\/\/[^/]*/, "").replace(/^\/(?=[A-Za-z]:)/, "");
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

export function changedFiles({ cwd }: Calls, changes: Json | undefined): string[] {
  return entriesOf(asObject(changes))
    .flatMap(([path, change]) => [path, asText(asObject(change).move_path) ?? []].flat())
    .map((path) => resolveIn(cwd, path));
}

const writing = (id: string, paths: string[]): Call => ({
  kind: "call",
  id,
  tool: "write",
  name: "apply_patch",
  text: paths.join(" "),
  paths,
});

export function readCall(calls: Calls, item: JsonObject, time: number | undefined): Call {
  const [id, name] = [textOf(item.call_id), asText(item.name) ?? "shell"];
  const input = embeddedObject(item.arguments ?? item.input) ?? asObject(item.action);
  const [command, folder] = [commandOf(input.command ?? input.cmd), folderOf(calls, input.workdir)];
  const call: Call = { kind: "call", id, tool: "other", name, text: subjectOf(input), paths: [] };
  const follows = name === "write_stdin" ? calls.running.get(JSON.stringify(input.session_id)) : undefined;
  const answeredLater = name === "request_user_input_async";
  calls.open.set(id, { follows, answeredLater });
  if (name.startsWith("request_user_input")) {
    return { ...call, tool: "ask", ...questionIn(input), answeredLater };
  }
  if (name === "apply_patch") {
    const patch = textOf(input.patch ?? input.input ?? item.input);
    return { ...writing(id, patchedFiles(patch, folder)), details: () => patch };
  }
  if (command) {
    const paths = command.includes("apply_patch")
      ? patchedFiles(command.replace("apply_patch ", "\n"), folder)
      : [];
    return { ...call, tool: "shell", text: command, paths, folder };
  }
  if (name !== "exec") return { ...call, details: inputDetails("other", input) };
  const within = callsInScript(calls, textOf(item.input), id).map((one) => ({ ...one, startedAt: time }));
  calls.open.set(id, { within });
  const [commands, script] = [within.map(({ text }) => text).join("\n"), textOf(item.input)];
  return commands ? { ...call, text: commands, details: () => script } : { ...call, text: script };
}

/** The default model has one tool, which runs JavaScript that calls the others. Its string literals show those calls. */
function literalsIn(whole: string): { text: string; key?: string; index: number }[] {
  const script = whole.slice(0, MAX_SCRIPT);
  return [...script.matchAll(STRING_LITERAL)].map(({ 0: literal, index }) => ({
    text: literal.slice(1, -1).replace(/\\([^])/g, (_, escaped: string) => ESCAPED[escaped] ?? escaped),
    key: /(\w+)["']?\s*:\s*$/.exec(script.slice(Math.max(0, index - 20), index))?.[1],
    index,
  }));
}

function callsInScript(calls: Calls, script: string, id: string): Call[] {
  const literals = literalsIn(script);
  const folders = new Set(literals.filter(({ key }) => key === "workdir").map(({ text }) => text));
  // Which of several folders goes with which command, only running the script would tell.
  const folder = folders.size > 1 ? undefined : folderOf(calls, [...folders][0]);
  return literals.flatMap(({ text, key, index }): Call[] => {
    if (key === "cmd") {
      return [{ kind: "call", id: `${id} ${index}`, tool: "shell", name: "exec", text, paths: [], folder }];
    }
    const isPatch = text.startsWith("*** Begin Patch") && script.includes("apply_patch");
    return isPatch ? [writing(`${id} ${index}`, patchedFiles(text, calls.cwd))] : [];
  });
}

/** The task list that a call sets, directly or from a script. */
export function planIn({ name, arguments: given, input }: JsonObject): Event[] {
  if (name === "update_plan") return [{ kind: "tasks", tasks: tasksIn(embeddedObject(given)?.plan) }];
  const at = name === "exec" ? textOf(input).lastIndexOf("tools.update_plan(") : -1;
  const literals = at < 0 ? [] : literalsIn(textOf(input).slice(at));
  const statuses = literals.filter(({ key }) => key === "status");
  const plan = literals
    .filter(({ key }) => key === "step")
    .map(({ text }, index) => ({ step: text, status: statuses[index]?.text }));
  return plan.length > 0 ? [{ kind: "tasks", tasks: tasksIn(plan) }] : [];
}

/** A command or a patch as it was run. It is more exact than what can be read from a script. */
export function readFinished(calls: Calls, item: JsonObject, startedAt: Json | undefined): Event[] {
  const id = textOf(item.call_id ?? item.id);
  const ok = item.success === true || (item.changes ? item.status === "completed" : item.exit_code === 0);
  const paths = ok ? changedFiles(calls, item.changes) : [];
  const text = textOf(item.aggregated_output ?? item.stdout);
  const result: Result = {
    kind: "result",
    id,
    outcome: ok ? "ok" : item.status === "declined" ? "declined" : "failed",
    text,
    paths,
  };
  if (calls.open.delete(id)) return [result];
  for (const open of calls.open.values()) open.within = undefined;
  const call: Call = item.command
    ? {
        kind: "call",
        id,
        tool: "shell",
        name: "exec",
        text: commandOf(item.command),
        paths: [],
        folder: folderOf(calls, item.cwd),
      }
    : writing(id, paths);
  return [{ ...call, startedAt: typeof startedAt === "number" ? startedAt : undefined }, result];
}

export function readOutput(calls: Calls, item: JsonObject): Event[] {
  const id = textOf(item.call_id);
  const { within = [], follows, answeredLater } = calls.open.get(id) ?? {};
  calls.open.delete(id);
  const wrapped = embeddedObject(item.output);
  const text = textOf(wrapped?.output ?? item.output);
  const process = /^Process running with session ID (\d+)/m.exec(text.slice(0, 400))?.[1];
  if (process && !follows) calls.running.set(process, id);
  const outcome =
    process || answeredLater ? "running" : outcomeOf(text, asObject(wrapped?.metadata).exit_code);
  const result: Result = { kind: "result", id, outcome, text };
  if (follows) {
    return [
      { ...result, outcome: "ok" },
      { ...result, id: follows },
    ];
  }
  // A script prints each command's result as JSON.
  const printed =
    within.length > 0
      ? asList(item.output).map((block) => embeddedObject(textOf(block)) ?? { output: block })
      : [];
  const output = printed.map((one) => textOf(one.output)).join("\n");
  const inner = outcome === "ok" && printed.some(({ exit_code }) => exit_code) ? "failed" : outcome;
  return [
    ...within.flatMap((call) => [
      call,
      { ...result, id: call.id, outcome: call.tool === "shell" ? inner : outcome, text: output },
    ]),
    result,
  ];
}

function outcomeOf(text: string, exitCode: Json | undefined): Result["outcome"] {
  const head = text.slice(0, 400);
  const code = exitCode ?? /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(head)?.[1];
  if (code !== undefined) return code === 0 || code === "0" ? "ok" : "failed";
  if (/(?:rejected|aborted) by user/.test(head)) return "declined";
  return /^[^\n]{0,80}(?:rejected|failed|denied|error)/i.test(head) ? "failed" : "ok";
}

function embeddedObject(value: Json | undefined): JsonObject | undefined {
  return typeof value === "string" && value.startsWith("{") ? parseObject(value) : undefined;
}
