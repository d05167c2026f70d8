import { setTimeout as sleep } from "node:timers/promises";
import { idKey } from "../../core/record/id.ts";
import type { Pane } from "../../core/terminal/pane.ts";
import { promptText } from "../../core/terminal/screen.ts";
import type { Host } from "../../io/host.ts";
import { capturePane, sendKeys } from "../../io/tmux.ts";
import { readPane } from "./find-occupant.ts";
import { surveyWithPanes } from "./survey.ts";

const EXIT = "/exit";

/** The only place that types into an agent. Returns why it did not, if it did not. */
export async function exitAgent(host: Host, id: string): Promise<string | undefined> {
  // A fresh look: the commit took time, and the pane may have moved on.
  const survey = await surveyWithPanes(host);
  const readings = await Promise.all(survey.panes.map((pane) => readPane(survey, pane)));
  const { pane, agent } =
    readings.flatMap(({ occupants }) => occupants).find((one) => one.agent && idKey(one.id) === idKey(id)) ??
    {};
  if (!pane || !agent) return "it is not running in any tmux pane";
  if (pane.inMode) return "its pane is in copy mode";
  if (!agent.foreground) return "it is not in the foreground of its pane";
  const { status = "idle" } = survey.live.find(({ pid }) => pid === agent.pid) ?? {};
  if (status !== "idle") return `it is not idle (${status})`;
  const draft = await promptIn(host, pane);
  if (draft === undefined) return "its screen shows no idle prompt";
  if (draft !== "") return "its prompt is not empty";

  await sendKeys(host, pane, { text: EXIT });
  for (let tries = 0; tries < 20; tries++) {
    await sleep(100);
    // Anything else that has reached the prompt meanwhile would be sent with it.
    if ((await promptIn(host, pane))?.split("\n")[0]?.trim() === EXIT) {
      return sendKeys(host, pane, "Enter").then(() => undefined);
    }
  }
  return `${EXIT} was typed and not entered, because the prompt then showed something else`;
}

async function promptIn(host: Host, pane: Pane): Promise<string | undefined> {
  return promptText(await capturePane(host, pane, { styled: true }));
}
