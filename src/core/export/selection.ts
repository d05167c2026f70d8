import { compareText } from "../base/json/value.ts";
import { idKey } from "../record/id.ts";
import type { Session } from "../record/session/session.ts";
import type { SessionSummary } from "../record/session/summary.ts";

/** The same order on every machine, so that the same session gets the plain name. */
export function oldestFirst<One extends SessionSummary>(sessions: One[]): One[] {
  return sessions.toSorted(
    (a, b) =>
      compareText(a.day ?? "", b.day ?? "") ||
      (a.startedAt ?? 0) - (b.startedAt ?? 0) ||
      compareText(a.id, b.id),
  );
}

/** Whole records, read only when they are needed. Both give nothing for a record that has gone meanwhile. */
export interface Records {
  read(summary: SessionSummary): Session | undefined;
  /**
   * What `derive` makes of a session, as plain JSON. It is cached under `name` from one export to the next, until the
   * record changes, or `inputs`, which must hold all else that it depends on.
   */
  cached<Value>(
    summary: SessionSummary,
    name: string,
    derive: (session: Session) => Value,
    inputs?: string,
  ): Value | undefined;
}

export interface Selection {
  /** Every session of the ledger, oldest first. Lists and links need them all, also in an export of a few. */
  sessions: SessionSummary[];
  records: Records;
  /** The keys of the ids that were named, or that pass the filters. Absent in an export of the whole ledger. */
  only?: Set<string>;
  /** The sessions in `only` were named, and so are exported even if they hold facts alone. */
  isNamed?: boolean;
}

export const selectedSessions = ({ sessions, only }: Selection): SessionSummary[] =>
  only ? sessions.filter(({ id }) => only.has(idKey(id))) : sessions;

const hasStory = ({ hasWrittenWords, retelling }: Session): boolean =>
  hasWrittenWords || retelling.some(({ quote }) => quote !== undefined);

/** The selected sessions that were named, have written or quoted words, or have a page already. */
export function chosenSessions(selection: Selection, hasPage: (key: string) => boolean): SessionSummary[] {
  const { records, isNamed } = selection;
  return selectedSessions(selection).filter(
    (summary) => isNamed || hasPage(idKey(summary.id)) || records.cached(summary, "story", hasStory),
  );
}
