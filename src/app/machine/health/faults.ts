// What unattended runs have seen go wrong, and for how long. Time alone proves nothing, since a laptop sleeps: a
// fault counts as lasting only when it is seen again.

import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { DAY_MS } from "../../../core/base/dates.ts";
import { type Host } from "../../../io/base/host.ts";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { readInstallation } from "./installation.ts";

/** Longer than the timer's period with its random delay, so a timer that works has fired in between. */
export const SIGHTING_GAP_MS = 30 * 60_000;

const faultModel = z.object({
  since: z.number(),
  details: z.array(z.string()),
  /**
   * A sighting is a run that saw the fault, and counts only `SIGHTING_GAP_MS` after the last. These are the time of the
   * last, their number, and how many came after the fault's first day.
   */
  countedAt: z.number(),
  sightings: z.number(),
  sightingsAfterADay: z.number(),
});

export const FAULT_KINDS = ["hooks", "records", "sweep", "timer", "remote", "delivery"] as const;

const healthModel = z.object({
  ledger: z.string(),
  sweptAt: z.optional(z.number()),
  /** The last sweep that the timer ran. */
  timerAt: z.optional(z.number()),
  /** When the hooks were last run as a check, and the newest sessions looked up. */
  agentsCheckedAt: z.optional(z.number()),
  faults: z.partialRecord(z.enum(FAULT_KINDS), faultModel),
});

export type FaultKind = (typeof FAULT_KINDS)[number];
type Fault = z.output<typeof faultModel>;
type Health = z.output<typeof healthModel>;

/** One part of capture or delivery. Empty `details` mean that it works. `since` is the fault's start, if known. */
export interface PartState {
  details: string[];
  since?: number;
}

export const WORKS: PartState = { details: [] };

const fileOf = (host: Host): string => machinePath(host, "health");

export function readHealth(host: Host): Health | undefined {
  return readState(fileOf(host), healthModel);
}

export function healthOf(host: Host, ledger: string): Health {
  const health = readHealth(host);
  return health?.ledger === ledger ? health : { ledger, faults: {} };
}

export function forgetHealth(host: Host): void {
  rmSync(fileOf(host), { force: true });
}

/** Updates only the parts in `seen`, and only for the ledger that `setup` installed. */
export function noteHealth(
  host: Host,
  ledger: string,
  seen: Partial<Record<FaultKind, PartState>>,
  times: Pick<Health, "sweptAt" | "timerAt" | "agentsCheckedAt"> = {},
): void {
  if ((readInstallation(host)?.ledger ?? ledger) !== ledger) return;
  const health = { ...healthOf(host, ledger), ...times };
  for (const kind of FAULT_KINDS) {
    const sighting = seen[kind];
    if (sighting) health.faults[kind] = withSighting(health.faults[kind], sighting, host.now());
  }
  writeStateIfPossible(fileOf(host), health);
}

function withSighting(
  known: Fault | undefined,
  { details, since }: PartState,
  now: number,
): Fault | undefined {
  if (details.length === 0) return undefined;
  const isSame = known && (since === undefined || since === known.since);
  if (isSame && now - known.countedAt < SIGHTING_GAP_MS) return { ...known, details };
  const before = isSame ? known : { since: since ?? now, sightings: 0, sightingsAfterADay: 0 };
  return {
    since: before.since,
    details,
    countedAt: now,
    sightings: before.sightings + 1,
    sightingsAfterADay: before.sightingsAfterADay + (now - before.since >= DAY_MS ? 1 : 0),
  };
}
