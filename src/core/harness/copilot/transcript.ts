import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, entriesOf, type JsonObject } from "../../base/json/value.ts";
import { UUID_SOURCE } from "../../base/uuid.ts";
import { afterInjected, textOf, tokensIn, toolKinds, usualCall } from "../content.ts";
import type { Event, Result, TranscriptEntry } from "../conversation/event.ts";
import type { Parser } from "../harness.ts";

const TOOLS = toolKinds({
  read: ["view"],
  write: ["create", "edit", "apply_patch"],
  shell: ["bash", "powershell"],
  ask: ["ask_user"],
});
const FORKED_FROM = new RegExp(`^Forked from [^]*\\((${UUID_SOURCE})\\) as `);

/** Copilot CLI has some seventy kinds of line and gains more with each release, all with these prefixes. */
export const knows = ({ type, data }: JsonObject): boolean =>
  data !== undefined &&
  /^(?:abort$|(?:session|user|assistant|tool|permission|subagent|hook|skill|system|mcp)\.)/.test(
    textOf(type),
  );

export function parser(given?: string): Parser {
  let session = given;
  let cwd: string | undefined;
  const usageIn = usageReader();
  return (line): TranscriptEntry | undefined => {
    const data = asObject(line.data);
    if (line.type === "session.start") session ??= asText(data.sessionId);
    if (!session) return undefined;
    const events = [...eventsOf(line.type, data, cwd), ...usageIn(line.type, data)];
    const place = line.type === "session.context_changed" ? data : asObject(data.context);
    if (asText(place.cwd)) {
      cwd = asText(place.cwd);
      const [host, repo] = [asText(place.repositoryHost), asText(place.repository)];
      const remoteUrl = host && repo ? `https://${host}/${repo}` : undefined;
      events.push({ kind: "meta", cwd, branch: asText(place.branch), remoteUrl });
    }
    return {
      session,
      time: timeOf(line.timestamp),
      key: () => asText(line.id),
      subagent: Boolean(line.agentId ?? data.parentToolCallId),
      inherited: events.some(({ kind }) => kind === "copied-so-far"),
      events,
    };
  };
}

function eventsOf(type: unknown, data: JsonObject, cwd: string | undefined): Event[] {
  const text = textOf(data.content).trim();
  switch (type) {
    case "user.message": {
      // A skill, another agent or the autopilot can speak in the user's place.
      const isOwn = data.isAutopilotContinuation || /^(?:agent|skill|system)/.test(textOf(data.source));
      const typed = !isOwn && afterInjected(text);
      return [typed ? { kind: "prompt", text: typed, by: "person" } : { kind: "turn-start" }];
    }
    // On autopilot the last word is the input of a tool.
    case "session.task_complete":
      if (data.success === false) return [];
      return [{ kind: "turn-end", outcome: "done", text: asText(data.summary) }];
    case "session.title_changed":
      return [{ kind: "meta", generatedTitle: asText(data.title) }];
    case "assistant.message": {
      const calls = asList(data.toolRequests).map((request) => callOf(asObject(request), cwd));
      if (text) return [{ kind: "reply", text, last: calls.length === 0 }, ...calls];
      return calls.length > 0 ? calls : [{ kind: "turn-end", outcome: "done" }];
    }
    case "tool.execution_complete":
      return [resultOf(data)];
    case "permission.requested": {
      const { toolCallId, fullCommandText, fileName, url, toolName, intention } = asObject(
        data.permissionRequest,
      );
      const about = textOf(fullCommandText ?? fileName ?? url ?? toolName ?? intention);
      return data.resolvedByHook
        ? []
        : [{ kind: "approval", id: textOf(toolCallId ?? data.requestId), text: about }];
    }
    case "permission.completed": {
      const isApproved = textOf(asObject(data.result).kind).startsWith("approved");
      return isApproved
        ? [{ kind: "approved", id: textOf(data.toolCallId ?? data.requestId) }]
        : [{ kind: "result", id: textOf(data.toolCallId), outcome: "declined", text: "" }];
    }
    case "session.compaction_complete":
      return data.success
        ? [{ kind: "compacted" }, { kind: "summary", text: textOf(data.summaryContent) }]
        : [];
    case "session.error":
      return [{ kind: "turn-end", outcome: "error", text: asText(data.message) }];
    case "abort":
      return [{ kind: "turn-end", outcome: "interrupted" }];
    case "session.info": {
      // A fork is a copy of its parent's file, with this line after it.
      const parent = data.infoType === "fork" ? FORKED_FROM.exec(textOf(data.message))?.[1] : undefined;
      return parent ? [{ kind: "meta", parent }, { kind: "copied-so-far" }] : [];
    }
    default:
      return [];
  }
}

/**
 * Releases tell of the same tokens in up to three ways: with each message, with each request, and at each exit as the
 * total so far. The largest count holds.
 */
function usageReader(): (type: unknown, data: JsonObject) => Event[] {
  const counts = new Map<unknown, { input: number; output: number }>();
  const most = (kind: "input" | "output"): number =>
    Math.max(0, ...[...counts.values()].map((one) => one[kind]));
  return (type, data) => {
    const parts = usagesIn(type, data);
    if (parts.length > 0 && type === "session.shutdown") counts.delete(type);
    return parts.map(({ model, inputTokens, outputTokens }) => {
      const { input = 0, output = 0 } = counts.get(type) ?? {};
      counts.set(type, { input: input + tokensIn(inputTokens), output: output + tokensIn(outputTokens) });
      const { input: toldIn = 0, output: toldOut = 0 } = counts.get("told") ?? {};
      counts.set("told", { input: most("input"), output: most("output") });
      return {
        kind: "usage",
        model: asText(model),
        input: most("input") - toldIn,
        output: most("output") - toldOut,
      };
    });
  };
}

function usagesIn(type: unknown, data: JsonObject): JsonObject[] {
  if (type === "assistant.message") return data.model || data.outputTokens ? [data] : [];
  if (type === "session.usage_record") return [asObject(data.usage)];
  const byModel = type === "session.shutdown" ? entriesOf(asObject(data.modelMetrics)) : [];
  return byModel.map(([model, metrics]) => ({ ...asObject(asObject(metrics).usage), model }));
}

function callOf({ toolCallId, name: given, arguments: input }: JsonObject, cwd: string | undefined): Event {
  const name = textOf(given);
  const fields = typeof input === "string" ? { patch: input } : asObject(input);
  return usualCall({ id: textOf(toolCallId), name, tool: TOOLS.get(name) }, fields, cwd);
}

function resultOf({ toolCallId, success, result, error, shellExecution, fileEdits }: JsonObject): Result {
  const text = textOf(asObject(result).content ?? asObject(error).message);
  // A command that fails is still a success of the tool.
  const hasFailed =
    success !== true || asObject(shellExecution).exitCode || /exit code -?[1-9]\d*>$/.test(text.slice(-40));
  return {
    kind: "result",
    id: textOf(toolCallId),
    outcome: hasFailed ? "failed" : "ok",
    text,
    paths: success ? asList(fileEdits).flatMap((edit) => asText(asObject(edit).path) ?? []) : [],
  };
}
