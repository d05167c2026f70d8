import { groupBy } from "../../base/group.ts";
import { issueKey } from "../../text/references/references.ts";
import { idKey } from "../id.ts";
import type { Session } from "./session.ts";

const TRUNKS = ["main", "master", "trunk", "develop", "development", "dev", "HEAD"];

/** A branch that stands for one piece of work. */
export const workBranch = (branch: string | undefined): string | undefined =>
  branch === undefined || TRUNKS.includes(branch) ? undefined : branch;

/** The sessions of one piece of work. */
export interface Thread {
  branch?: string;
  sessions: Session[];
}

/**
 * Groups one repository's sessions by branch, by a pull request that they worked on, and by lineage. Two branches are
 * never joined, since one pane goes from task to task with a `/clear` between.
 */
export function threadsOf(sessions: readonly Session[]): Thread[] {
  const threadOf = new Map(
    sessions.map((one): [Session, Thread] => [one, { branch: workBranch(one.branch), sessions: [one] }]),
  );
  const join = (a: Thread | undefined, b: Thread | undefined): void => {
    if (!a || !b || a === b || (a.branch && b.branch && a.branch !== b.branch)) return;
    a.branch ??= b.branch;
    a.sessions.push(...b.sessions);
    for (const moved of b.sessions) threadOf.set(moved, a);
  };
  const tiesOf = (one: Session): string[][] => [
    [workBranch(one.branch) ?? []].flat(),
    one.recap.pullRequests.filter(({ role }) => role !== "read").map(({ ref }) => issueKey(ref)),
    [one.id, one.derivedFrom ?? []].flat().map(idKey),
  ];
  const ties = sessions.map((session) => ({ session, keys: tiesOf(session) }));
  for (const kind of [0, 1, 2]) {
    const tied = ties.flatMap(({ session, keys }) => keys[kind]?.map((key) => ({ key, session })) ?? []);
    for (const [first, ...others] of groupBy(tied, ({ key }) => key).values()) {
      for (const { session } of others) join(first && threadOf.get(first.session), threadOf.get(session));
    }
  }
  return [...new Set(threadOf.values())];
}
