import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../core/base/digest.ts";
import { statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readState, writeStateIfPossible } from "../../io/base/state/state-files.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { lockHolder, tryLock } from "../../io/machine/lock.ts";

// The monitor is the one detached process that looks after this machine's running agents: see app/live/monitor.ts.

interface Monitored {
  host: Host;
  root: string;
  delivery?: string;
}

const lockOf = ({ host, root }: Monitored): string => machinePath(host, "monitors", `${digest(root)}.lock`);
const reportOf = ({ host, root }: Monitored): string => machinePath(host, "monitors", `${digest(root)}.json`);

export const isMonitoring = (ledger: Monitored): boolean =>
  lockHolder(ledger.host, lockOf(ledger)) !== undefined;

export function tryMonitorLock(ledger: Monitored): (() => void) | undefined {
  mkdirSync(dirname(lockOf(ledger)), { recursive: true, mode: 0o700 });
  return tryLock(ledger.host, lockOf(ledger));
}

/** Starts the monitor unless it runs. It ends by itself once no agent does. */
export function keepMonitoring(ledger: Monitored): void {
  const { host, root, delivery } = ledger;
  if (isMonitoring(ledger)) return;
  host.startDetached([
    "background",
    "monitor",
    "--ledger",
    root,
    ...(delivery === "offline" ? ["--no-sync"] : []),
  ]);
}

/** For callers that also run where nobody has agreed to `setup`. */
export function keepMonitoringIfSetUp(ledger: Monitored): void {
  if (statOf(machinePath(ledger.host, "installation"))) keepMonitoring(ledger);
}

/** What the monitor has failed at and not made good since. Nobody watches it, so `doctor` tells. */
export const monitorProblems = (ledger: Monitored): string[] =>
  readState(reportOf(ledger), z.array(z.string())) ?? [];

export const noteMonitorProblems = (ledger: Monitored, problems: string[]): void =>
  writeStateIfPossible(reportOf(ledger), problems);
