import { oneLine } from "../../../core/base/text.ts";
import type { MachineBoard } from "../../../core/live/board/board.ts";
import { passedOverLine } from "../../../core/live/board/overview.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { remoteTip } from "../../../io/git/remote.ts";
import type { Boards } from "../../ledger/boards/board-cache.ts";
import { readBoards } from "../../ledger/boards/other-boards.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { upstreamOf } from "../../ledger/remote/upstream.ts";

const POLL_MS = { withBoards: 15_000, answersOnly: 45_000 };

/** A watcher's link to the other machines. Once the watch has begun, a remote that hangs holds up no event of this one. */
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
  let [polledAt, isPolling] = [0, false];
  // Several watchers on a machine share one fetch, and so do the calls of one seat.
  const renewBoards = async (): Promise<Boards> =>
    (known = await readBoards(ledger, { maxAgeMs: POLL_MS.withBoards / 3 }));
  return {
    boards: async () => (known ?? (await renewBoards())).boards,
    pollIfDue({ withBoards }) {
      // A clock that was set back must not delay the next poll.
      if (isPolling || Math.abs(host.now() - polledAt) < POLL_MS[withBoards ? "withBoards" : "answersOnly"]) {
        return;
      }
      const renews = withBoards && polledAt > 0;
      [polledAt, isPolling] = [host.now(), true];
      void Promise.allSettled([syncIfMoved(ledger), renews && renewBoards()]).then(() => (isPolling = false));
    },
    notices: () => boardNotices(known),
  };
}

export const boardNotices = (read: Boards | undefined): string[] => [
  ...(read?.problem ? [read.problem] : []),
  ...(read?.passedOver ?? []).map((one) => passedOverLine(one, oneLine)),
];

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
