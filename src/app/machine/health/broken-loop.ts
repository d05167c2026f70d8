// This runs after every command and in the hook at each session's start: it reads three small files at most, and
// starts no process.

import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { DAY_MS, dayOf } from "../../../core/base/dates.ts";
import type { Host } from "../../../io/base/host.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { cloneAt, clonePath } from "../../../io/base/state/stores.ts";
import { FAULT_KINDS, type FaultKind, healthOf, readHealth } from "./faults.ts";
import { readInstallation } from "./installation.ts";

/**
 * How often a fault must be seen after its first day to raise the alarm. A machine that has just woken has missed its
 * timer and may have no network yet, so those two faults must be seen twice.
 */
export const ALARMS: Record<FaultKind, { sightings: number; words: string }> = {
  hooks: { sightings: 1, words: "an agent's hooks do not run" },
  records: { sightings: 1, words: "an agent's sessions get no record" },
  sweep: { sightings: 1, words: "sweeps fail" },
  timer: { sightings: 2, words: "the timer does not fire" },
  remote: { sightings: 1, words: "the ledger has lost its remote" },
  delivery: { sightings: 2, words: "commits do not reach the remote" },
};

/**
 * One line when capture or delivery has been broken for a day, and else nothing. Its words are fixed, with no text
 * from a record, a path or a remote, so it may go into an agent's context as it is.
 */
export function brokenLoopNotice(host: Host, { exceptDelivery = false } = {}): string | undefined {
  const [installation, health] = [readInstallation(host), readHealth(host)];
  // Neither the hooks nor the timer can start then, so no sweep is left to notice.
  if (installation?.program.some((path) => !existsSync(path))) {
    const since = Math.max(installation.at, health?.sweptAt ?? 0);
    const cause = "the Node or the sessledger that the hooks call is gone";
    if (host.now() - since >= DAY_MS) return line("Capture", since, [cause]);
  }
  const lasting = FAULT_KINDS.flatMap((kind) => {
    const fault = health?.faults[kind];
    if (!fault || fault.sightingsAfterADay < ALARMS[kind].sightings) return [];
    if (kind === "delivery" && (exceptDelivery || !lastSyncFailed(health.ledger))) return [];
    return { kind, since: fault.since };
  });
  if (lasting.length === 0) return undefined;
  return line(
    lasting.every(({ kind }) => kind === "remote" || kind === "delivery") ? "Delivery" : "Capture",
    Math.min(...lasting.map(({ since }) => since)),
    lasting.map(({ kind }) => ALARMS[kind].words),
  );
}

function line(part: string, since: number, causes: string[]): string {
  return `${part} has been broken on this machine since ${dayOf(since)}: ${causes.join(", and ")}. Run \`sessledger doctor\`.`;
}

/** A sync that succeeds ends the alarm at once, ahead of the next sweep. `deliveryState` would need git to find the file. */
function lastSyncFailed(ledger: string): boolean {
  const file = clonePath(cloneAt(ledger), "delivery");
  return readState(file, z.object({ problem: z.string() })) !== undefined;
}

/** Whether a machine that is set up for this ledger has gone a day with no sweep that checked its agents. */
export function isUnwatched(host: Host, ledger: string): boolean {
  const installation = readInstallation(host);
  if (installation?.ledger !== ledger) return false;
  return host.now() - Math.max(installation.at, healthOf(host, ledger).agentsCheckedAt ?? 0) >= DAY_MS;
}
