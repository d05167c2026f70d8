import { harnessNamed } from "../../core/harness/all.ts";
import { isInDialog } from "../../core/harness/conversation/activity.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import type { Process } from "../../core/harness/terminal/processes.ts";
import { choicesOn, promptText } from "../../core/harness/terminal/screen.ts";
import { liveSession } from "../../core/machine/machine.ts";
import { idKey } from "../../core/record/id.ts";
import type { Host } from "../../io/base/host.ts";
import { capturePane, pasteText, sendKeys } from "../../io/machine/tmux.ts";
import { readPane } from "./find-occupant.ts";
import { readActivity, recentTrace } from "./read-activity.ts";
import { surveyWithPanes } from "./survey.ts";

// The only place that types into an agent.

const ECHO_PATIENCE_MS = 5000;
/** An Enter that follows a paste at once can be taken as a part of it, or meet a menu that has not caught up. */
const SETTLE_MS = 400;

interface IdlePrompt {
  pane: Pane;
  agent: Process;
  harness?: string;
}

/** The pane in which a session's agent stands at an empty prompt, or the reason why nothing may be typed. */
export async function findIdlePrompt(
  host: Host,
  id: string,
): Promise<IdlePrompt | { reason: string; howToEnd?: string; inDialog?: boolean }> {
  // A new survey: a commit takes time, and the pane may have moved on.
  const survey = await surveyWithPanes(host);
  const registry = liveSession(survey, id);
  const { status = "idle", background } = registry ?? {};
  if (background) return { reason: "it runs in the background", howToEnd: background.howToEnd };
  const readings = await Promise.all(survey.panes.map((pane) => readPane(survey, pane)));
  const occupant = readings
    .flatMap(({ occupants }) => occupants)
    .find((one) => one.agent && idKey(one.id) === idKey(id));
  const { pane, agent, harness } = occupant ?? {};
  if (!occupant || !pane || !agent) return { reason: "it is not running in any tmux pane" };
  const { turn } = await recentTrace(survey, occupant);
  const activity = await readActivity(survey, occupant, turn);
  // Some harnesses write a call only once it has run, so a menu on the screen counts too.
  if (
    isInDialog(activity, turn) ||
    (!registry?.status && choicesOn(await capturePane(host, pane)).length > 0)
  ) {
    return { reason: "it is not idle, but waits for an answer in its pane", inDialog: true };
  }
  if (pane.inMode) return { reason: "its pane is in copy mode" };
  if (!agent.foreground) return { reason: "it is not in the foreground of its pane" };
  // With a panel open or background work running, `activityOf` says idle, but typing is still unsafe.
  if (status !== "idle") return { reason: `it is not idle (${status})` };
  const draft = await promptIn(host, { pane, harness });
  if (draft === undefined) return { reason: "its screen shows no idle prompt" };
  if (draft !== "") return { reason: "its prompt is not empty" };
  // The screen can lag behind the transcript.
  const isInTurn = turn.underWay && activity.state !== "idle";
  return isInTurn ? { reason: "it is not idle (busy)" } : { pane, agent, harness };
}

/** Presses Enter only once the prompt shows the text alone, since anything else there would be sent with it. */
export async function typeAndEnter(
  host: Host,
  prompt: IdlePrompt,
  text: string,
  isEcho: (shown: string) => boolean | Promise<boolean>,
): Promise<boolean> {
  const { pane } = prompt;
  await pasteText(host, pane, text);
  await host.sleep(SETTLE_MS);
  for (const deadline = host.now() + ECHO_PATIENCE_MS; host.now() < deadline; ) {
    if (await isEcho((await promptIn(host, prompt)) ?? "")) {
      await sendKeys(host, pane, "Enter");
      return true;
    }
    await host.sleep(100);
  }
  return false;
}

async function promptIn(
  host: Host,
  { pane, harness }: Omit<IdlePrompt, "agent">,
): Promise<string | undefined> {
  const draftOn = harnessNamed(harness)?.program?.draftOn;
  return (draftOn ?? promptText)(await capturePane(host, pane, { styled: !draftOn }));
}
