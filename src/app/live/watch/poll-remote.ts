import { toLedgerError } from "../../../core/base/errors.ts";
import type { MachineBoard } from "../../../core/live/board/board.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { remoteTip } from "../../../io/git/remote.ts";
import type { Boards } from "../../ledger/boards/board-cache.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { upstreamOf } from "../../ledger/remote/upstream.ts";
import { readBoards } from "../board/read-boards.ts";

const POLL_MS = { withBoards: 15_000, answersOnly: 45_000 };
const FIRST_FETCH_PATIENCE_MS = 10_000;

/** A watcher's link to the other machines. A remote that hangs never holds up the events of this one. */
export interface RemotePoller {
  /** The latest that are known. Only the first call waits for a fetch. */
  boards: () => Promise<MachineBoard[]>;
  /** Starts a look at the remote, and does not wait for it. */
  pollIfDue(wanted: { withBoards: boolean }): void;
  /** Why the news of other machines may be old or incomplete. */
  notices(): string[];
}

export function remotePoller(ledger: Ledger): RemotePoller {
  const { host } = ledger;
  let known: Boards | undefined;
  let [polledAt, fetchedAt, isPolling] = [0, 0, false];
  // A clock that was set back must not delay the next poll.
  const hasElapsed = (since: number, ms: number): boolean => Math.abs(host.now() - since) >= ms;
  const renewBoards = async (): Promise<void> => {
    fetchedAt = host.now();
    known = await readBoards(ledger).catch((error: unknown) => ({
      boards: known?.boards ?? [],
      passedOver: [],
      problem: toLedgerError(error).message,
    }));
  };
  return {
    async boards() {
      if (!known) await Promise.race([renewBoards(), host.sleep(FIRST_FETCH_PATIENCE_MS)]);
      known ??= { ...(await readBoards(ledger)), problem: "The remote is slow to answer." };
      return known.boards;
    },
    pollIfDue({ withBoards }) {
      const pause = withBoards ? POLL_MS.withBoards : POLL_MS.answersOnly;
      if (isPolling || !hasElapsed(polledAt, pause)) return;
      [polledAt, isPolling] = [host.now(), true];
      const renews = withBoards && hasElapsed(fetchedAt, pause / 2);
      void Promise.allSettled([syncIfMoved(ledger), renews && renewBoards()]).then(() => (isPolling = false));
    },
    notices: () => [
      ...(known?.problem ? [`The news of other machines may be old. ${known.problem}`] : []),
      ...(known?.passedOver ?? []).map(
        ({ key, fault }) => `The board ${key} is passed over. It is ${fault}.`,
      ),
    ],
  };
}

/** The sync is a process of its own, so that a watcher can return in the middle of it. It notes its own failure. */
async function syncIfMoved(ledger: Ledger): Promise<void> {
  const repo = ledger.delivery === "background" && (await ledger.repository());
  if (!repo) return;
  const refs = await readRefs(repo);
  const upstream = upstreamOf(repo, refs.branch);
  const tip = upstream && (await remoteTip(repo, upstream.remote, upstream.branch));
  if (tip && tip !== refs.all.get(upstream.tracking)) {
    ledger.host.startDetached(["sync", "--ledger", ledger.root]);
  }
}
