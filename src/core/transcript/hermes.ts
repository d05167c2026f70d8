import { asText, type JsonObject } from "../json/value.ts";
import { emptyTrace, type Trace } from "./harness.ts";

/** Every column is optional, since they arrive by migration. The prompt and the reply come from `messages`. */
export function hermesTrace(row: JsonObject): Trace {
  const time = (column: string): number[] => {
    const seconds = row[column];
    return typeof seconds === "number" && seconds > 0 && seconds < 1e11 ? [Math.round(seconds * 1000)] : [];
  };
  const times = ["started_at", "ended_at", "last_activity_at", "last_message_at"].flatMap(time);
  const parent = asText(row.parent_session_id);
  return {
    ...emptyTrace("hermes", asText(row.id) ?? ""),
    titles: { generated: asText(row.title), prompt: asText(row.first_prompt) },
    cwd: asText(row.cwd) ?? asText(row.git_repo_root),
    branch: asText(row.git_branch),
    source: asText(row.source),
    derivedFrom: parent,
    subagentOf: row.source === "subagent" ? parent : undefined,
    firstTime: times.length > 0 ? Math.min(...times) : undefined,
    lastTime: times.length > 0 ? Math.max(...times) : undefined,
    used: Number(row.messages) > 0 || Number(row.message_count) > 0,
    lastReply: asText(row.last_reply),
    // Compression goes on under a child id, so it ends no work.
    ending:
      time("ended_at").length === 0
        ? undefined
        : /compress/.test(asText(row.end_reason) ?? "")
          ? "continued"
          : "ended",
  };
}
