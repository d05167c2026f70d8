import { asList, asText, type JsonObject } from "../base/json/value.ts";
import { harnessNamed } from "../harness/all.ts";
import { eventsOf, USUAL_EVENTS, wakeEventOf } from "../harness/hooks.ts";
import { cleanId, isSessionId } from "../record/id.ts";

export interface HookCall {
  harness: string;
  kind: "start" | "prompt" | "turnEnd" | "end" | "wake" | "dialog";
  /** The harness's own name for the event. */
  event: string;
  id: string;
  /** Why a session starts or ends: startup, resume, clear, compact and so on. */
  source: string;
  cwd: string;
  transcriptPath: string;
  /** The words that a person typed. */
  prompt?: string;
  /** Launch arguments that the process table does not show. */
  args?: string[];
  /** Where a pane's program and its server each call the hook: the one notes the event, and the other speaks to the model. */
  only?: string;
}

const KINDS = ["start", "prompt", "turnEnd", "end"] as const;

/** Nothing for an event of no use, or one that names no session. */
export function readHookCall(harness: string, given: JsonObject): HookCall | undefined {
  const setup = harnessNamed(harness)?.setup;
  const { wake, dialogHook, askedIn = (text: string) => text, readPayload } = setup ?? {};
  const payload = readPayload ? readPayload(given) : given;
  if (!payload) return undefined;
  const [event, id] = [asText(payload.hook_event_name) ?? "", cleanId(asText(payload.session_id) ?? "")];
  const kind =
    event === wakeEventOf(wake)
      ? "wake"
      : event === dialogHook?.event
        ? "dialog"
        : KINDS.find((one) => eventsOf(setup)[one] === event || USUAL_EVENTS[one] === event);
  if (!kind || !isSessionId(id, harness)) return undefined;
  const typed = kind === "prompt" ? asText(payload.prompt) : undefined;
  return {
    harness,
    kind,
    event,
    id,
    source: kind === "prompt" ? "prompt" : (asText(payload.source) ?? asText(payload.reason) ?? ""),
    cwd: asText(payload.cwd) ?? "",
    transcriptPath: asText(payload.transcript_path) ?? "",
    prompt: typed && askedIn(typed),
    only: asText(payload.only),
    args: payload.args ? asList(payload.args).flatMap((arg) => asText(arg) ?? []) : undefined,
  };
}
