import { type Activity, activityOf, type Turn } from "../../core/harness/conversation/activity.ts";
import type { TranscriptEntry } from "../../core/harness/conversation/event.ts";
import { addEntry, emptyTrace, type Trace } from "../../core/harness/conversation/trace.ts";
import { liveSession } from "../../core/machine/machine.ts";
import type { Occupant } from "../../core/machine/occupant.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import { subagentsOf } from "../harness/files.ts";
import { entriesOfSession, transcriptsOf } from "./session-entries.ts";
import type { Survey } from "./survey.ts";

export type RunningAgent = Pick<Occupant, "id" | "harness" | "pane" | "agent">;

/** Reads only the end of the conversation, so that seventy panes take a moment. */
export async function recentEntries(survey: Survey, session: RunningAgent): Promise<TranscriptEntry[]> {
  return [...((await entriesOfSession(survey, session, "end")) ?? [])];
}

export function traceOf({ id, harness }: RunningAgent, entries: TranscriptEntry[]): Trace {
  const traces = new Map<string, Trace>();
  for (const entry of entries) addEntry(traces, harness, entry);
  return [...traces.values()][0] ?? emptyTrace(harness, id);
}

export const recentTrace = async (survey: Survey, session: RunningAgent): Promise<Trace> =>
  traceOf(session, await recentEntries(survey, session));

/** What a running session is doing. Its screen and its subagents are read only where they can matter. */
export async function readActivity(survey: Survey, session: RunningAgent, turn: Turn): Promise<Activity> {
  const { id, harness, pane, agent } = session;
  const registry = liveSession(survey, id);
  const needsScreen = pane && !registry?.status && turn.underWay !== false;
  const [path] = registry?.status === "waiting" ? transcriptsOf(survey, session) : [];
  return activityOf(turn, {
    registry,
    screen: needsScreen ? await capturePane(survey.host, pane) : undefined,
    startedAt: agent?.startedAt,
    subagents: path
      ? subagentsOf(survey, emptyTrace(harness, id), path, []).map((one) => one.subagentTurn)
      : [],
  });
}
