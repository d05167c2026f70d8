import { harnessNamed } from "../../harness/all.ts";
import {
  ALLOW,
  needsApproval,
  REFUSE,
  type StoredWait,
  WHY_ONLY_REFUSE,
} from "../../record/questions/wait.ts";
import type { Session } from "../../record/session/session.ts";
import { harnessOf } from "../../record/session/summary.ts";
import { code, mentions, proseLines, verbatim } from "../../text/forge-markdown.ts";

// The parts of the Action's posts that only a forwarded wait has.

export const WAIT_MARKER = "<!-- sessledger:wait -->";

/** With backticks, as a message of ours has them. */
export function placeOf(
  session: Pick<Session, "id" | "harness" | "host">,
  { pane }: StoredWait,
  mark = code,
): string {
  const agent = harnessNamed(harnessOf(session))?.label ?? "The agent";
  return `${agent}${pane ? ` in tmux ${mark(pane)}` : ""}${session.host ? ` on ${mark(session.host)}` : ""}`;
}

export function requestBlock({ kind, quote }: StoredWait): string {
  if (!quote) return "";
  return kind === "permission" ? verbatim(quote) : proseLines(quote);
}

/** How to reply, where that is not as for any question. */
export function howToReply(session: Session, wait: StoredWait): string | undefined {
  if (wait.paneOnly) {
    return `**Answer in its pane.** ${placeOf(session, wait)} cannot take this answer from here.`;
  }
  if (wait.questions && wait.quote) {
    return `Reply here or by e-mail with an option for each question, as in ${code("1a 2b")}, or with your own words.`;
  }
  if (!needsApproval(wait)) return undefined;
  const reason = "other words refuse it too, and go to the agent as the reason";
  return wait.onlyRefuse
    ? `Reply ${code(REFUSE)}; ${reason}. It can be allowed only in its pane, since ${WHY_ONLY_REFUSE[wait.onlyRefuse]}.`
    : `Reply ${code(ALLOW)} to allow exactly this, once. Or ${code(REFUSE)}; ${reason}.`;
}

/** The one mention for all of a day's waits that get no issue. It names none, so nothing can be left behind in it. */
export function renderCapReached(
  day: string,
  cap: number,
  owners: readonly string[],
): { marker: string; body: string } {
  const marker = `<!-- sessledger:capped ${day} -->`;
  const lines = [
    marker,
    `${mentions(owners)} More agents stand still than the ${cap} a day that get an issue.`.trimStart(),
    "",
    `Comment ${code("/status")} to see them, and answer with ${code("/decide")}. The policy's ${code("questions.waits_per_day")} sets the number.`,
  ];
  return { marker, body: lines.join("\n") };
}
