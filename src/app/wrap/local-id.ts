import { basename, join } from "node:path";
import { entriesOf, type JsonObject } from "../../core/base/json/value.ts";
import { isLocalId, localId } from "../../core/record/id.ts";
import { listFolder, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { fingerprintOf, progressFolder, savedProgress } from "./progress.ts";
import { plansFolder, savedPlan } from "./saved-plan.ts";

const ANOTHER_SESSION_AFTER_MS = 60 * 60_000;
const RETRY_MS = 24 * 60 * 60_000;

/** Tells one session's handover from another's. Mending an action, after a failure, does not change it. */
export function handoverFingerprint(patch: JsonObject): string {
  const account = entriesOf(patch).filter(([key]) => key !== "actions");
  return fingerprintOf(account.length > 0 ? account : patch);
}

/** The id for a session that has none: that of its own failed wrap, or of the plan that it was shown, or a new one. */
export function chooseLocalId(host: Host, handover: string): string {
  const failed = idsSavedIn(host, progressFolder(host), RETRY_MS).find((id) => {
    const { unfinished } = savedProgress(host, id) ?? {};
    return unfinished?.cwd === host.cwd && unfinished.handover === handover;
  });
  const known = failed ?? pendingLocalId(host, handover) ?? pendingLocalId(host);
  if (known) return known;
  // Another session in a folder of this name may have got the id of this very second.
  for (let time = host.now(); ; time += 1000) {
    const id = localId(time, basename(host.cwd));
    if (!savedProgress(host, id) && !savedPlan(host, id)) return id;
  }
}

/** The generated ids that have a state file in the folder, written within the last `ageMs`. */
function idsSavedIn(host: Host, folder: string, ageMs: number): string[] {
  return listFolder(folder)
    .map(({ name }) => name.replace(/\.json$/, ""))
    .filter((id) => isLocalId(id) && host.now() - (statOf(join(folder, `${id}.json`))?.mtimeMs ?? 0) < ageMs);
}

/**
 * An id made from the clock must be the same when its plan is approved. The same handover finds it at any time,
 * and an edited one for an hour. Once a wrap has run under an id, it is that session's and is not handed out.
 */
export function pendingLocalId(host: Host, handover?: string): string | undefined {
  return idsSavedIn(host, plansFolder(host), handover ? Infinity : ANOTHER_SESSION_AFTER_MS)
    .filter((id) => !savedProgress(host, id))
    .map((id) => savedPlan(host, id))
    .find((shown) => shown?.cwd === host.cwd && (!handover || shown.handover === handover))?.id;
}
