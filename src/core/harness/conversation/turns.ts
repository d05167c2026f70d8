import { digest } from "../../base/digest.ts";
import { activityOf, type Turn, type Wait } from "./activity.ts";
import {
  type Call,
  describeCall,
  type Event,
  type Reply,
  type TranscriptEntry,
  type TurnEnd,
} from "./event.ts";
import { hasWords } from "./own-words.ts";

const MAX_OPEN = 20;
const WAIT_DETAILS = {
  question: "it asked a question",
  plan: "it asked a question",
  choice: "it asked a question",
  permission: "it asks for approval",
  error: "it stopped on an error",
};

/** A change that a watcher reports. `key` is the same for every seat that sees it. */
export interface ActivityChange {
  event: "idle" | "waiting" | "ended" | "died";
  key: string;
  time?: number;
  /** The last reply, or for a wait what is being asked. */
  reply?: string;
  detail?: string;
}

/** A turn, and what it takes to report its end exactly once. */
export interface TurnState extends Turn {
  /** Set once this turn's end is accounted for, since later entries can tell of the same end. */
  ended?: string;
  /** The last reply may have ended the turn. What follows it decides. */
  pending?: { markedLast: boolean };
}

export function changeToWaiting(
  { kind, key, since, text, summary }: Wait,
  detail = WAIT_DETAILS[kind],
): ActivityChange {
  const reply = kind === "choice" ? text : summary;
  return { event: "waiting", key, time: since || undefined, reply, detail };
}

/** Applies an entry to `state`, and returns the waits that it began and the turns that it ended. */
export function readTurns(state: TurnState, entry: TranscriptEntry): ActivityChange[] {
  if (entry.subagent) return [];
  if (entry.inherited) return readEvent(state, entry, { kind: "copied-so-far" });
  return entry.events.flatMap((event) => readEvent(state, entry, event));
}

/** Ends the turn at its pending reply, if it has one. */
export function finishTurn(state: TurnState): ActivityChange[] {
  if (!state.pending) return [];
  state.pending = undefined;
  state.ended ??= state.key;
  return [changeAtTurnEnd(state)];
}

function changeAtTurnEnd(state: TurnState): ActivityChange {
  const { key = "", since: time, reply, outcome: detail } = state;
  const activity = activityOf(state);
  return activity.state === "waiting"
    ? { ...changeToWaiting(activity), key, time }
    : { event: "idle", key, time, reply, detail };
}

function readEvent(state: TurnState, entry: TranscriptEntry, event: Event): ActivityChange[] {
  switch (event.kind) {
    case "prompt":
    case "turn-start": {
      const finished = finishTurn(state);
      continueTurn(state, entry);
      state.reply = state.calls = undefined;
      if (event.kind === "prompt") state.request = state.jobs = undefined;
      return finished;
    }
    case "reply":
      return addReply(state, entry, event);
    case "call":
      return addCall(state, entry, event);
    case "approval":
      return [changeToWaiting(addRequest(state, entry, "permission", event.id, event.text))];
    case "woken":
      state.request = undefined;
      return [];
    case "approved":
      if (state.request?.key === event.id) state.request = undefined;
      return [];
    case "result": {
      const { id, outcome, job = outcome === "running" ? id : undefined } = event;
      const staysOpen = outcome !== "failed" && state.calls?.find((call) => call.id === id)?.answeredLater;
      if (state.request?.key === id && !staysOpen) state.request = undefined;
      state.calls = state.calls?.filter((call) => call.id !== id);
      state.jobs = state.jobs?.filter((one) => one !== id);
      if (job && !staysOpen) state.jobs = [...(state.jobs ?? []), job].slice(-MAX_OPEN);
      return [];
    }
    case "job-end":
      state.jobs = state.jobs?.filter((job) => job !== event.job);
      return [];
    case "turn-end":
      return endTurn(state, entry, event);
    case "copied-so-far":
      state.pending = state.calls = state.request = state.jobs = state.reply = state.underWay = undefined;
      state.ended = keyOf(entry);
      return [];
    default:
      return [];
  }
}

const keyOf = ({ key, time }: TranscriptEntry, text = ""): string => key?.() ?? `${time} ${digest(text)}`;

/** Notes that the agent works on. A pending reply that was marked as the last did end a turn, and any other did not. */
function continueTurn(state: TurnState, { time }: TranscriptEntry): ActivityChange[] {
  const finished = state.pending?.markedLast ? finishTurn(state) : [];
  if (!state.underWay) Object.assign(state, { underWay: true, since: time });
  if (state.request?.kind === "error") state.request = undefined;
  state.pending = state.ended = state.outcome = undefined;
  return finished;
}

function stopTurn(state: TurnState, entry: TranscriptEntry, text: string | undefined): void {
  Object.assign(state, { underWay: false, since: entry.time, key: keyOf(entry, text) });
}

function addRequest(
  state: TurnState,
  { time }: TranscriptEntry,
  kind: Wait["kind"],
  key: string,
  asked = "",
): Wait {
  const text = asked || (state.reply ?? "");
  return (state.request = { kind, key, since: time ?? 0, text, summary: text, options: [] });
}

function addReply(
  state: TurnState,
  entry: TranscriptEntry,
  { text, last, message }: Reply,
): ActivityChange[] {
  const isFurtherPart = message !== undefined && message === state.ended;
  const finished = isFurtherPart ? [] : continueTurn(state, entry);
  if (hasWords(text) || !state.reply) state.reply = text;
  if (isFurtherPart || last === false) return finished;
  stopTurn(state, entry, text);
  state.pending = { markedLast: last === true };
  if (last) state.ended = message;
  return finished;
}

function addCall(state: TurnState, entry: TranscriptEntry, call: Call): ActivityChange[] {
  const { id, text, details, options = [], questions, isPlan, answeredLater } = call;
  const finished = continueTurn(state, entry);
  const open = { id, text: describeCall(call), time: call.startedAt ?? entry.time, answeredLater, details };
  state.calls = [...(state.calls ?? []), open].slice(-MAX_OPEN);
  if (call.tool !== "ask") return finished;
  const request = addRequest(state, entry, isPlan ? "plan" : "question", id, text);
  return [
    ...finished,
    changeToWaiting(Object.assign(request, { text: details?.() || request.text, options, questions })),
  ];
}

function endTurn(state: TurnState, entry: TranscriptEntry, { outcome, text }: TurnEnd): ActivityChange[] {
  state.calls = undefined;
  if (outcome === "done" && state.pending) return finishTurn(state);
  // A delegated turn is reported when its subagents have finished and the agent has had its last word.
  const finished = state.pending?.markedLast && outcome !== "delegated" ? finishTurn(state) : [];
  const isNews = outcome === "error" || (outcome !== "delegated" && state.ended === undefined);
  if (isNews || state.underWay !== false) stopTurn(state, entry, text);
  state.pending = undefined;
  state.ended ??= state.key;
  if (outcome === "interrupted") state.request = undefined;
  if (outcome === "interrupted" || outcome === "delegated") state.outcome = outcome;
  if (outcome === "error") addRequest(state, entry, "error", keyOf(entry, text), text);
  else if (isNews) state.reply = text ?? state.reply;
  return isNews ? [...finished, changeAtTurnEnd(state)] : finished;
}
