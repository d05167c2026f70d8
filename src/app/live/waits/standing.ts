import { harnessNamed } from "../../../core/harness/all.ts";
import {
  type Activity,
  isInDialog,
  type Turn,
  type Wait,
} from "../../../core/harness/conversation/activity.ts";
import type { TranscriptEntry } from "../../../core/harness/conversation/event.ts";
import { isUnder } from "../../../core/harness/terminal/processes.ts";
import { holderOf, processOf } from "../../../core/machine/bound-sessions.ts";
import { argvOf } from "../../../core/machine/launch.ts";
import { shownBy } from "../../../core/machine/machine.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { idOfKey } from "../../../core/questions/waits/in-pane.ts";
import type { Prompt } from "../../../core/questions/waits/to-decision.ts";
import { idKey } from "../../../core/record/id.ts";
import { attempt, statOf } from "../../../io/base/files.ts";
import { mayWake } from "../../config/wake-choice.ts";
import { type RunningAgent, readActivity, recentEntries, traceOf } from "../../machine/read-activity.ts";
import type { Survey } from "../../machine/survey.ts";
import { inboxOf } from "../../questions/answers/inbox.ts";
import { type HeldDialog, heldDialogs, letGo } from "./held-dialogs.ts";

/** The call is written at about the time that its hook starts. */
const HOOK_LEAD_MS = 5000;

/** The sessions that run here with a person at them, by `idKey`. */
export function runningAgents(survey: Survey): Map<string, RunningAgent> {
  const { processes, panes, live, bound } = survey;
  const paneOf = (pid = 0) => panes.find((pane) => isUnder(processes, pid, pane.pid));
  // A service holds its sessions long after anybody has looked at them.
  const byBinding = bound
    .running(processes)
    .filter((session) => holderOf(session)?.role !== "service" && presenceOf(survey, session.id, session))
    .map((session) => {
      const agent = processOf(session, processes);
      return { id: session.id, harness: session.harness, agent, pane: paneOf(agent?.pid) };
    });
  const registered = live.map((session) => ({
    id: session.id,
    harness: session.harness,
    agent: processes.get(session.pid),
    pane: paneOf(shownBy(session)),
  }));
  return new Map([...byBinding, ...registered].map((agent) => [idKey(agent.id), agent]));
}

/** What a session waits on, and the hook that can answer it, if one does. */
export interface OpenPrompt extends Prompt {
  since: number;
  isDialog: boolean;
  held?: HeldDialog;
}

/** Where one session stands at this moment. One that does not run has no activity. */
export interface Standing extends RunningAgent {
  entries: TranscriptEntry[];
  turn: Turn;
  activity?: Activity;
  prompt?: OpenPrompt;
}

export async function standingOf(survey: Survey, session: RunningAgent): Promise<Standing> {
  const { host } = survey;
  const [held, entries] = [heldDialogs(host, session.id), await recentEntries(survey, session)];
  const { turn } = traceOf(session, entries);
  const activity = session.agent && (await readActivity(survey, session, turn));
  const standing = { ...session, entries, turn, activity };
  if (activity?.state !== "waiting") return standing;
  const isDialog = isInDialog(activity, turn);
  const outdated = held.filter(({ at }) => at < activity.since - HOOK_LEAD_MS);
  for (const dialog of outdated) letGo(host, session.id, dialog);
  return {
    ...standing,
    prompt: promptOf(
      activity,
      isDialog,
      held.filter((one) => isDialog && !outdated.includes(one)),
    ),
  };
}

/** A hook knows exactly what it would allow, so where one waits, its words are shown and not the transcript's. */
function promptOf(wait: Wait, isDialog: boolean, dialogs: HeldDialog[]): OpenPrompt | undefined {
  const { kind, key, since, summary, text, options } = wait;
  // An error is no question. The board tells of it.
  if (kind === "error") return undefined;
  const held = dialogs.find((one) => one.summary === summary) ?? dialogs[0];
  if (held) {
    return { ...held, id: `${idOfKey(key)}-${held.name}`, since: Math.max(since, held.at), isDialog, held };
  }
  const listed = options.length > 0 ? [{ text: summary, options: options.map((label) => ({ label })) }] : [];
  return { kind, id: idOfKey(key), since, summary, text, questions: wait.questions?.() ?? listed, isDialog };
}

/** When the program last read a key. The system notes that for `w`, inside and outside tmux, to within eight seconds. */
export function lastKeyAt({ pane, agent }: RunningAgent): number {
  return attempt(() => statOf(pane?.tty ?? `/proc/${agent?.pid}/fd/0`))?.atimeMs ?? 0;
}

export function canBeWoken(survey: Survey, { id, harness }: RunningAgent): boolean {
  const wake = harnessNamed(harness)?.setup?.wake;
  const flag = wake?.by === "plugin" ? wake.onlyUnder : undefined;
  const lacksFlag = flag !== undefined && !argvOf(survey, id)?.includes(flag);
  return wake !== undefined && !lacksFlag && inboxOf(survey.host, id).hasHooks() && mayWake(survey.host);
}
