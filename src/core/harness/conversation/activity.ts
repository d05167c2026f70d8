// The one place that decides what a running session is doing, and whether it waits for a person.

import { choicesOn, showsWork } from "../terminal/screen.ts";
import { closingChoice } from "./closing-choice.ts";
import type { ToolQuestion } from "./event.ts";

/** What a session waits for a person on. The texts are not masked. */
export interface Wait {
  /** A `question` comes from the harness's question tool. A `choice` is asked in plain words at the end of a turn. */
  kind: "question" | "plan" | "permission" | "choice" | "error";
  /** The same for as long as this wait lasts, for every reader, and another for the session's next wait. */
  key: string;
  since: number;
  /** The whole request, and the part of it that a status line or a record quotes. */
  text: string;
  summary: string;
  options: string[];
  /** All that a question tool asks. It is a function, so that a stored turn does not hold it. */
  questions?: () => ToolQuestion[];
}

/** `since` is 0 where nothing gives a time. */
export type Activity = { state: "busy" | "idle"; since: number } | ({ state: "waiting" } & Wait);

/** What the events say of a session's latest turn. `readTurns` keeps it up to date. */
export interface Turn {
  /** Whether the agent is at work, and when it began or stopped. */
  underWay?: boolean;
  since?: number;
  /** Names the reply or the event that ended the turn. */
  key?: string;
  outcome?: "interrupted" | "delegated";
  reply?: string;
  /** The calls that have no result yet, oldest first. */
  calls?: { id: string; text: string; time?: number; answeredLater?: boolean; details?: () => string }[];
  /** A question, a plan, a request for approval or an error that nobody has followed up. */
  request?: Wait;
  /** Background work that began after the last prompt and has not finished. */
  jobs?: string[];
}

/** What is known of a session beside its own events. Each part may be missing. */
export interface Signals {
  /** Its entry in the harness's registry. */
  registry?: { status?: string; statusSince?: number; waitingFor?: string };
  screen?: string;
  /** When its process started. */
  startedAt?: number;
  /** A prompt for permission may be about a subagent's call. */
  subagents?: Turn[];
}

export function activityOf(turn: Turn, signals: Signals = {}): Activity {
  const { registry: { status, statusSince } = {}, screen = "", startedAt = 0 } = signals;
  const { underWay, request, reply = "", key = "", since = startedAt } = turn;
  // Without a registry, only the screen tells a call that waits for approval from one that runs.
  const showsPrompt = status
    ? status === "waiting"
    : underWay !== false && turn.calls?.[0] && choicesOn(screen).length > 0;
  if (showsPrompt) return { state: "waiting", ...promptOf(turn, signals) };
  // A registry also says busy while only subagents are at work.
  if (status === "busy" && turn.outcome !== "delegated") {
    return { state: "busy", since: statusSince ?? since };
  }

  const idle: Activity = { state: "idle", since: statusSince ?? since };
  if (underWay) {
    // A turn from before this process was cut off, unless a daemon has gone on with it.
    if (status || (since < startedAt && !showsWork(screen))) return idle;
    return request ? { state: "waiting", ...request } : { state: "busy", since };
  }
  if (request) return { state: "waiting", ...request };
  // A person who has interrupted the agent knows that it stands still, and background work will wake it.
  const choice = turn.outcome || turn.jobs?.[0] ? undefined : closingChoice(reply);
  if (!choice) return idle;
  const { asking: summary, options } = choice;
  return { state: "waiting", kind: "choice", key, since, text: reply, summary, options };
}

/** What the dialog that the harness shows is about. */
function promptOf(turn: Turn, { registry = {}, subagents = [] }: Signals): Wait {
  const { request, calls = [] } = turn;
  if (request && (request.kind === "permission" || calls.some(({ id }) => id === request.key))) {
    return request;
  }
  // Each agent's calls are taken in order, and the agent that made one last is the one that asks.
  const [call] = [turn, ...subagents]
    .flatMap((one) => one.calls?.[0] ?? [])
    .sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  const since = call?.time ?? registry.statusSince ?? turn.since ?? 0;
  const summary = call?.text ?? registry.waitingFor ?? "";
  const text = [summary, call?.details?.()].filter(Boolean).join("\n\n");
  return { kind: "permission", key: call?.id ?? `prompt ${since}`, since, text, summary, options: [] };
}

/** Whether a dialog stands in place of the input box. After a turn has ended, the answer is an ordinary prompt. */
export function isInDialog(activity: Activity, { calls = [] }: Turn): activity is Activity & Wait {
  if (activity.state !== "waiting") return false;
  return activity.kind === "permission" || calls.some(({ id }) => id === activity.key);
}

/** Records and `status` report a question, a plan and a choice all as `question`. */
export function reportedKind({ kind }: Wait): "question" | "permission" | "error" {
  return kind === "permission" || kind === "error" ? kind : "question";
}
