import { LedgerError } from "../../../core/base/errors.ts";
import type { RemoteFailure, RemoteFault } from "../../../io/git/remote.ts";

interface FaultHandling {
  /** How often one sync tries. */
  tries: number;
  cause: string;
  remedy: string;
}

const FAULT_HANDLING: Record<RemoteFault, FaultHandling> = {
  behind: { tries: 60, cause: "Other machines kept pushing first", remedy: "Run `sessledger sync` again." },
  // Simultaneous pushes cause this too, so the lock is not taken for a stale one at once.
  locked: {
    tries: 20,
    cause: "A lock on the branches stays taken",
    remedy:
      "If no git is at work on the remote, delete the .lock file that a killed one left there. In a reftable repository it is reftable/tables.list.lock. Then run `sessledger sync`.",
  },
  sha256: {
    tries: 1,
    cause: "The remote is a SHA-256 repository, and a ledger is a SHA-1 one",
    remedy:
      "Make a remote with `git init --bare --object-format=sha1`, or with that format on the forge, then run `sessledger init --remote URL`.",
  },
  refused: {
    tries: 8,
    cause: "The remote refused the push",
    remedy: "Remove the cause on the remote, then run `sessledger sync`.",
  },
  // The reply to a push can be lost, and the next fetch then shows that it arrived.
  unreachable: {
    tries: 3,
    cause: "The remote cannot be reached",
    remedy: "Check the network and the remote's URL, then run `sessledger sync`.",
  },
  timeout: {
    tries: 1,
    cause: "The remote timed out",
    remedy: "Run `sessledger sync` later. SESSLEDGER_TIMEOUT sets the deadline in seconds.",
  },
  protected: {
    tries: 1,
    cause: "The remote's branch is protected",
    remedy:
      "Give this machine's account a bypass in the branch's rules, then run `sessledger sync`. `close --pr` works without one.",
  },
  // A later commit does not help: the scan reads every commit of a push.
  secret: {
    tries: 1,
    cause: "The remote's secret scanning refused the push",
    remedy:
      "If it is no secret, allow it at GitHub's link. If it is one, take it out of the file, and fold the unpushed commits, which still hold it, into one: in the ledger, run `git reset --soft \"$(git merge-base HEAD @{u})\" && git commit -am 'Take out a secret'`. Then run `sessledger sync`.",
  },
  workflow: {
    tries: 1,
    cause: "The token may not push a workflow",
    remedy: "Give it the workflow permission, or push once over SSH.",
  },
  credentials: {
    tries: 1,
    cause: "The remote refused the credentials",
    remedy:
      "Set SESSLEDGER_TOKEN, set up a git credential helper, or load the key into ssh-agent. Unattended runs never prompt.",
  },
  "host-key": {
    tries: 1,
    cause: "The remote's SSH host key is not trusted",
    remedy: "Run `git fetch` once in the ledger from a terminal, and check the key.",
  },
  disk: { tries: 1, cause: "A disk is full", remedy: "Free some space, then run `sessledger sync`." },
};

const TRANSIENT_FAULTS: RemoteFault[] = ["behind", "locked", "refused", "unreachable", "timeout"];

export function mayRetry({ fault }: RemoteFailure, triesSoFar: number): boolean {
  return triesSoFar < FAULT_HANDLING[fault].tries;
}

export function remoteError({ fault, complaint }: RemoteFailure, data?: unknown): LedgerError {
  const { cause, remedy } = FAULT_HANDLING[fault];
  return new LedgerError("remote", `${cause}: ${complaint}`, {
    hint: `Every record is safe in the local ledger. ${remedy}`,
    data,
    passing: TRANSIENT_FAULTS.includes(fault),
  });
}
