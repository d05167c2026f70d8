// Which sessions a model has been asked about. That is noted before it is asked, so a crash cannot lead to a second try.

import { DAY_MS } from "../../../core/base/dates.ts";
import { idKey } from "../../../core/record/id.ts";
import { listFolder, statOf, writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { MACHINE_STORES, machinePath } from "../../../io/base/state/stores.ts";

export const TRIES_KEPT_MS = Number(MACHINE_STORES.summariesTried.pruned) * DAY_MS;

const markOf = (host: Host, id: string): string => machinePath(host, "summariesTried", idKey(id));

export const noteTry = (host: Host, id: string): void => writeAtomically(markOf(host, id), "");

export const wasTried = (host: Host, id: string): boolean => statOf(markOf(host, id)) !== undefined;

/** Over the past 24 hours, so that midnight cannot double the cap. */
export function triesInPastDay(host: Host): number {
  return listFolder(machinePath(host, "summariesTried")).filter(
    ({ name }) => (statOf(machinePath(host, "summariesTried", name))?.mtimeMs ?? 0) > host.now() - DAY_MS,
  ).length;
}
