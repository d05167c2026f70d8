import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt } from "../files.ts";
import { type Host, xdgFolder } from "../host.ts";

// Everything that the tool keeps outside the ledger's history. No other module spells one of these paths.

export interface Store {
  /** Inside its home. */
  name: string;
  /** Deleting or damaging a `cache` changes no answer. A `lock` means something only while its process runs. */
  kind: "cache" | "data" | "lock";
  /** `owner`: it may hold words of a record or a conversation, so nobody else may read it. */
  readers: "owner" | "anyone";
  /**
   * A number: each entry is deleted after this many days without a change. `bounded`: it is replaced whole, or its
   * writer deletes what is outdated. `never`: it was made for the user, who decides.
   */
  pruned: number | "bounded" | "never";
}

const cache = (name: string, days: number): Store => ({
  name,
  kind: "cache",
  readers: "owner",
  pruned: days,
});
const data = (name: string, readers: Store["readers"], pruned: Store["pruned"] = "bounded"): Store => ({
  name,
  kind: "data",
  readers,
  pruned,
});
const lock = (name: string, pruned: Store["pruned"] = "bounded"): Store => ({
  name,
  kind: "lock",
  readers: "anyone",
  pruned,
});

/** In `.git/sessledger`, so that a shell, a timer and a sandbox with different homes share them. */
export const CLONE_STORES = {
  /** A folder for each release: the catalogue's tables, the brief's shortlists, and what sweeps and imports have read. */
  caches: cache("caches", 14),
  /** The move of the branch that is under way. Whoever finds it finishes it. */
  journal: data("move.json", "anyone"),
  /** What our `index.lock` holds, to tell it from git's own. */
  indexLockText: data("index-lock-text", "anyone"),
  /** How the last sync went. */
  delivery: data("delivery.json", "owner"),
  /** Which version each hand edit started from. */
  editBases: data("unseen.json", "anyone"),
  /** The ids in `Removes:` lines, also of commits that a forced push has taken away. */
  removed: data("removed.json", "anyone"),
  /** The purges that this clone has followed. */
  purges: data("purges.json", "anyone"),
  /** The backups that no person has been told of yet. */
  untoldBackups: data("untold-backups", "anyone", 365),
  /** For each machine that uses this clone: which sessions its last board showed, and how its push went. */
  boardStates: data("boards", "owner", 90),
  /** There while a board on the remote may hold what was removed. */
  boardsOwed: data("boards-owed", "anyone"),
  /** The objects of boards, for as long as one fetch or push takes. Only a killed process leaves any. */
  passingObjects: data("passing-objects", "owner", 1),
  boardLock: lock("board.lock"),
  boardQueueLock: lock("board-queue.lock"),
  writeLock: lock("write.lock"),
  syncLock: lock("sync.lock"),
  delivererLock: lock("deliverer.lock"),
  shortlistsLock: lock("shortlists.lock"),
} satisfies Record<string, Store>;

/** In `$XDG_STATE_HOME/sessledger`. */
export const MACHINE_STORES = {
  /** A folder for each release: the parsed binding lines, and what each export derived from the records. */
  caches: cache("caches", 14),
  /** V8's compiled code. It is here, since sandboxes often let a program write to the user's cache folder. */
  compiledCode: cache("code-cache", 30),
  /** The lines of our own hooks. The sweep drops those of sessions that ended over a year ago. */
  bindings: data("terminal_bindings.jsonl", "owner"),
  /** When `setup` first ran. Older sessions are recorded only by an import. */
  baseline: data("baseline.json", "anyone"),
  installation: data("installation.json", "anyone"),
  /** There while `setup --no-wake` holds. */
  noWake: data("no-wake", "anyone"),
  health: data("health.json", "owner"),
  /** A file for each test record that `doctor --loop` has yet to remove. */
  loopTests: data("loop-tests", "anyone", 90),
  /** For each harness, when it last called a hook. */
  heard: data("heard", "anyone"),
  /** What went wrong in the last sweep. */
  sweepReport: data("sweep.json", "owner"),
  /** The names that this machine has had. */
  hostNames: data("host-names", "anyone"),
  /** A file for each session that has had a prompt since its start. */
  prompted: data("prompted", "anyone", 90),
  /** What each session's agent has been told. Without its inbox, a session hears its answers again. */
  inboxes: data("inboxes", "anyone", 90),
  /** For each ledger, the sessions that the listener listens for. */
  waiting: data("waiting", "anyone", 90),
  /** For each session: the dialogs that its hooks hold open, and a sign that a wait of it was forwarded. */
  waits: data("waits", "owner", 30),
  /** For each ledger, the lock of its monitor and what that has failed at. */
  monitors: data("monitors", "owner", 30),
  seats: data("seats", "owner", 365),
  snapshots: data("snapshots", "owner"),
  /** The plan of a wrap that was shown, and how far an approved one has got. */
  plans: data("plans", "owner", 90),
  wraps: data("wraps", "owner", 90),
  /** Files as they were before the tool changed them, and words that a removal overruled. */
  backups: data("backups", "owner", 365),
  /** Where `wrap --harvest-only` writes its log, unless the user names a folder. */
  logs: data("logs", "owner", "never"),
  /** An empty file for each session that a model was asked about, dated when it was. */
  summariesTried: data("summaries-tried", "anyone", 365),
  /** Why the sweep's last summary failed. */
  summariesFault: data("summaries-fault.json", "owner"),
  summariesLock: lock("summaries.lock"),
  /** One for each destination. */
  exportLocks: lock("exports", 30),
  sweepLock: lock("sweep.lock"),
  sweepQueueLock: lock("sweep-queue.lock"),
  restoreLock: lock("restore.lock"),
} satisfies Record<string, Store>;

/** Where caches lay before each release had a folder. They hold words, so they are purged and pruned like the present ones. */
export const FORMER_CACHES = {
  clone: [
    "catalogue",
    "shortlists.json",
    "swept.json",
    "imported.json",
    "harvested.json",
    "sweep-cursor.json",
  ],
  machine: ["binding-index"],
};

type User = Pick<Host, "variables" | "home">;

export const machineHome = (user: User): string => xdgFolder(user, "STATE");
export const cloneHome = ({ gitDir }: { gitDir: string }): string => join(gitDir, "sessledger");

export const machinePath = (user: User, store: keyof typeof MACHINE_STORES, ...inner: string[]): string =>
  join(machineHome(user), MACHINE_STORES[store].name, ...inner);

export const clonePath = (
  clone: { gitDir: string },
  store: keyof typeof CLONE_STORES,
  ...inner: string[]
): string => join(cloneHome(clone), CLONE_STORES[store].name, ...inner);

/** Beside the machine's home, where other tools look for a wrap's receipt. It is the user's, and is never pruned. */
export const receiptsFolder = (user: User): string => join(dirname(machineHome(user)), "session-wrap");

/** For a hook, which has no time to start git. With `--separate-git-dir`, `.git` is a file that names the folder. */
export function cloneAt(root: string): { gitDir: string } {
  const named = /^gitdir: (.+)/.exec(attempt(() => readFileSync(join(root, ".git"), "utf8")) ?? "")?.[1];
  return { gitDir: resolve(root, named?.trim() ?? ".git") };
}
