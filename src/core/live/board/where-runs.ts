import { groupBy } from "../../base/group.ts";
import { shortName } from "../../machine/host-names.ts";
import { idKey } from "../../record/id.ts";
import { type Board, type BoardSession, isSilent, runs, tmuxNameOf } from "./board.ts";

/** A running session, with what its machine last said of itself. */
export interface Placement extends Pick<Board, "machine" | "at" | "obey"> {
  session: BoardSession;
  /** As a person would type it: `laptop:build`, or the machine alone for a session outside tmux. */
  place: string;
  /** The machine has said nothing for a day, so the session may be long gone. */
  isSilent: boolean;
}

/** Whether a name is a pane's own, its window's or its tmux session's. */
const namesPane = (name: string, pane = ""): boolean =>
  pane !== "" && [pane, pane.replace(/\.\d+$/, ""), pane.split(":")[0]].includes(name);

/** The NAME of `HOST:NAME`, if HOST is this machine. */
export function nameOnMachine(typed: string, machine: string): string | undefined {
  const colon = typed.indexOf(":");
  const isThere = colon > 0 && shortName(typed.slice(0, colon)) === shortName(machine);
  return isThere ? typed.slice(colon + 1) : undefined;
}

/**
 * Where a session runs now, given its whole id, a tmux name or `HOST:NAME`. Several placements are a tie.
 * A silent machine is named only when no other has such a session.
 */
export function whereRuns(boards: readonly Board[], session: string, now: number): Placement[] {
  const found = boards.flatMap(({ machine, at, obey, sessions }) => {
    const there = nameOnMachine(session, machine) ?? "";
    const isMeant = ({ session_id, pane }: BoardSession): boolean =>
      idKey(session_id) === idKey(session) || namesPane(session, pane) || namesPane(there, pane);
    return sessions
      .filter((one) => runs(one) && isMeant(one))
      .map((one) => ({
        machine,
        at,
        obey,
        session: one,
        place: placeName(machine, paneNames(sessions)(one)),
        isSilent: isSilent({ at }, now),
      }));
  });
  const heard = found.filter((one) => !one.isSilent);
  return heard.length > 0 ? heard : found;
}

/** Names each pane as a person would type it: by its tmux name alone, unless several of `sessions` run under that. */
export function paneNames(sessions: readonly BoardSession[]): (session: BoardSession) => string | undefined {
  const byName = groupBy(sessions.filter(runs), (session) => tmuxNameOf(session) ?? "");
  return (session) => {
    const name = tmuxNameOf(session);
    return byName.get(name ?? "")?.some((other) => other !== session) ? session.pane : name;
  };
}

export const placeName = (machine: string, pane: string | undefined): string =>
  pane ? `${machine}:${pane}` : machine;
