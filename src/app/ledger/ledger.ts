import { join } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { isFolder, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { hasUnfinishedMove } from "../../io/git/move-branch.ts";
import { openRepository, type Repository, refreshRepository } from "../../io/git/repository.ts";
import { hasFiles, isLedger, locateLedger } from "./location.ts";

/**
 * How commits reach the remote.
 * - `background`: each write starts a detached process that pushes.
 * - `manual`: they wait for a sync, or for a closing that asks for a pull request.
 * - `offline`: they wait for a sync.
 */
export type Delivery = "background" | "manual" | "offline";

/**
 * What a front end opens, hands to use cases, and closes. It may stay open for days: the policy and the user's
 * config are read at each use, and git's config again whenever one of its files has changed.
 */
export interface Ledger {
  host: Host;
  /** The ledger's folder, which may not exist yet. */
  root: string;
  delivery: Delivery;
  /** When this process last synced or started a delivery, so that a failure is not tried again at once. */
  lastDelivery: { at?: number };
  /** Set for writes that share one delivery: see `inBatch`. */
  batch?: { hasWritten: boolean };
  /** The folder's own repository, if it has one by now, with any interrupted write finished. */
  repository(): Promise<Repository | undefined>;
  /** Ends the git processes that read for this ledger. */
  close(): Promise<void>;
}

interface LedgerOptions {
  /** By default the ledger that the environment, the current folder or the user's config names. */
  root?: string;
  /** By default `background`, unless SESSLEDGER_SYNC says `manual`. */
  delivery?: Delivery;
}

/** Creates nothing: the first write does that. Use cases read all sessions through `openCatalogue`. */
export function openLedger(host: Host, options: LedgerOptions = {}): Ledger {
  const root = locateLedger(host, options.root);
  let opened: Repository | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  // One at a time, or callers that come together would each open a repository.
  const current = (): Promise<Repository | undefined> => {
    const next = queue.then(async () => {
      if (!statOf(join(root, ".git"))) return undefined;
      if (opened) return (await refreshRepository(opened)) ? opened : undefined;
      opened = await openRepository(host, root);
      return opened;
    });
    queue = next.catch(() => {});
    return next;
  };
  // git answers while the caller loads its code. A failure is met again at the first use.
  current().catch(() => {});

  return {
    host,
    root,
    delivery: options.delivery ?? (host.variables.SESSLEDGER_SYNC === "manual" ? "manual" : "background"),
    lastDelivery: {},
    async repository() {
      const repo = await current();
      if (repo && hasUnfinishedMove(repo)) await (await import("./write/transaction.ts")).recover(repo);
      return repo;
    },
    async close() {
      await queue;
      await opened?.close();
    },
  };
}

function noLedger(root: string): LedgerError {
  return new LedgerError("config", `There is no ledger at ${root}.`, {
    hint: "Run `sessledger init`, or name the ledger with --ledger or SESSLEDGER_DIR.",
  });
}

export function noRecord(root: string, id: string): LedgerError {
  return new LedgerError("not-found", `The ledger at ${root} has no record of ${id}.`, {
    hint: "Run `sessledger sync` if it was recorded on another machine.",
  });
}

/** For use cases that only read, and so also work on a plain folder of records. */
export function requireFolder(root: string): void {
  if (!isFolder(root)) throw noLedger(root);
}

export async function requireRepository(ledger: Ledger): Promise<Repository> {
  const { root } = ledger;
  const repo = await ledger.repository();
  if (!repo || (!isLedger(root) && hasFiles(root))) throw noLedger(root);
  return repo;
}
