import { utc } from "../../core/base/dates.ts";
import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { oneLine } from "../../core/base/text.ts";
import { type Activity, reportedKind } from "../../core/harness/conversation/activity.ts";
import type { Occupant } from "../../core/machine/occupant.ts";
import { itemText } from "../../core/record/items.ts";
import { waitingDecisions } from "../../core/record/questions/decisions.ts";
import { titleOf } from "../../core/record/session/summary.ts";
import { excerpt, startAndEnd } from "../../core/text/secrets/excerpt.ts";
import { readActivity, recentTrace } from "../machine/read-activity.ts";
import type { Survey } from "../machine/survey.ts";

/** What `status` and the board say of a session. Its text is masked. */
export interface Overview {
  title: string | null;
  /** For a running agent, what it is doing and since when. */
  state: Activity["state"] | null;
  since: string | null;
  /** A question, a permission, an error, or a decision in its record. */
  waits_on: { kind: string; text: string } | null;
}

/** `folder` is where the end of its transcript says that it works. */
export async function overviewOf(
  survey: Survey,
  occupant?: Occupant,
  record?: JsonObject,
): Promise<{ overview: Overview; folder?: string }> {
  const trace = occupant?.agent && (await recentTrace(survey, occupant));
  const activity = trace && (await readActivity(survey, occupant, trace.turn));
  const [decision] = record && activity?.state === "idle" ? waitingDecisions(record) : [];
  const waitsOn =
    activity?.state === "waiting"
      ? { kind: reportedKind(activity), text: activity.summary }
      : decision && { kind: "decision", text: itemText(decision) };
  const { custom, generated, prompt } = trace?.titles ?? {};
  const title = asText(record?.title) ?? custom ?? generated ?? prompt ?? (record && titleOf(record));
  const overview: Overview = {
    title: title ? oneLine(excerpt(title, 100)) : null,
    state: waitsOn ? "waiting" : (activity?.state ?? null),
    since: activity?.since ? utc(activity.since) : null,
    waits_on: waitsOn ? { kind: waitsOn.kind, text: oneLine(startAndEnd(waitsOn.text, 300)) } : null,
  };
  return { overview, folder: trace?.cwd };
}
