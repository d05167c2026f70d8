import { type BoundSession, holderOf, isEnd, SAME_MOMENT_MS } from "../../machine/bound-sessions.ts";
import { isOnServer, type Machine } from "../../machine/machine.ts";
import { lifecycleOf } from "../../machine/observed-status.ts";

/**
 * Which of the sessions that have just stopped running died, with the time of the end where a line gives it.
 *
 * An agent that is killed outright writes no end line. One whose tmux server or machine goes down does write one, with
 * the reason `other`, which some harnesses also give for a normal exit. So that counts only if the server has gone, and
 * either the hook could no longer find its pane, or other sessions went with it.
 */
export function deathsAmong(stopped: BoundSession[], machine: Machine): { id: string; at?: number }[] {
  const killed = stopped.filter((session) => lifecycleOf(session, machine).status === "interrupted");
  const cutOff = stopped.flatMap((session) => {
    const [end, inPane] = [session.lines.findLast(isEnd), session.lines.findLast(({ tmux }) => tmux)];
    if (killed.includes(session) || !session.ended || end?.source !== "other" || !inPane) return [];
    if (machine.panes.some((pane) => isOnServer(inPane, pane))) return [];
    // A service writes the end line of its client, and never knows the pane.
    return [{ id: session.id, at: end.time, lostPane: !end.tmux && holderOf(session)?.role !== "client" }];
  });
  const isCertain = killed.length > 0 || cutOff.some(({ lostPane }) => lostPane);
  const wentTogether = ({ id, at }: { id: string; at: number }): boolean =>
    cutOff.some((other) => other.id !== id && Math.abs(other.at - at) <= SAME_MOMENT_MS);
  return [
    ...killed.map(({ id }) => ({ id })),
    ...cutOff.filter((one) => isCertain || wentTogether(one)).map(({ id, at }) => ({ id, at })),
  ];
}
