import { shortName } from "../../machine/host-names.ts";
import { idKey } from "../../record/id.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import { type Board, tmuxNameOf } from "./board.ts";
import { nameOnMachine, placeName, whereRuns } from "./where-runs.ts";

export type NamedRecord = Pick<
  SessionSummary,
  "id" | "names" | "host" | "status" | "startedAt" | "derivedFrom"
>;

/** A session that is in a pane now. `place` is absent where only its record tells. */
export interface Holder {
  id: string;
  place?: string;
}

const mayRun = ({ status }: NamedRecord): boolean => status === "in_progress" || status === "held";

const isParentOf = (id: string, { derivedFrom = "" }: NamedRecord): boolean =>
  idKey(derivedFrom) === idKey(id);

/** Whether a record has a name, given alone or as `HOST:NAME`. */
export const bearsName = (
  { names, host = "" }: Pick<NamedRecord, "names" | "host">,
  typed: string,
): boolean => names.includes(typed) || names.includes(nameOnMachine(typed, host) ?? "");

/**
 * The sessions that were in the panes of a tmux name at the time `at`, as the boards tell it. Several are a tie.
 * `records` must include those that bear the name: a board can be two minutes behind them.
 */
export function holdersOfName(
  boards: readonly Board[],
  records: readonly NamedRecord[],
  typed: string,
  at: number,
): Holder[] {
  const holders = whereRuns(boards, typed, at)
    .filter(({ isSilent, session }) => !isSilent && !(Date.parse(session.started_at ?? "") > at))
    .flatMap(({ machine, at: heardAt, place, session }): Holder[] => {
      const [id, name = ""] = [session.session_id, tmuxNameOf(session)];
      const isNewer = ({ startedAt = 0 }: NamedRecord): boolean =>
        startedAt > Date.parse(heardAt) && startedAt <= at;
      const newer = records.filter(
        (one) =>
          isNewer(one) && mayRun(one) && one.names.includes(name) && shortName(one.host ?? "") === machine,
      );
      const own = records.find((one) => idKey(one.id) === idKey(id));
      const hasGivenWay = newer.length > 0 && own !== undefined && !mayRun(own);
      return [
        ...(hasGivenWay ? [] : [{ id, place }]),
        ...newer.map((one) => ({ id: one.id, place: placeName(machine, name) })),
      ];
    });
  return [...new Map(holders.map((one) => [idKey(one.id), one])).values()];
}

/** With no board to ask: the one of these records that may still run, if all the others were cleared on the way to it. */
export function afterClearing(named: readonly NamedRecord[]): Holder[] {
  const [last, another] = named.filter(
    (one) => mayRun(one) || !named.some((next) => isParentOf(one.id, next)),
  );
  return last && !another && named.length > 1 && mayRun(last) ? [{ id: last.id }] : [];
}
