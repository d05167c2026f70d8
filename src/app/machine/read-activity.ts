import { type Activity, activityOf, type Turn } from "../../core/harness/conversation/activity.ts";
import { addEntry, emptyTrace, type Trace } from "../../core/harness/conversation/trace.ts";
import { liveSession } from "../../core/machine/machine.ts";
import type { Occupant } from "../../core/machine/occupant.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import { subagentsOf } from "../harness/files.ts";
import { entriesOfSession, transcriptsOf } from "./session-entries.ts";
import type { Survey } from "./survey.ts";

type RunningAgent = Pick<Occupant, "id" | "harness" | "pane" | "agent">;

/** Reads only the end of the conversation, so that seventy panes take a moment. */
export async function recentTrace(survey: Survey, session: RunningAgent): Promise<Trace> {
  const traces = new Map<string, Trace>();
  for (const entry of (await entriesOfSession(survey, session, "end")) ?? []) {
    addEntry(traces, session.harness, entry);
  }
  return [...traces.values()][0] ?? emptyTrace(session.harness, session.id);
}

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
