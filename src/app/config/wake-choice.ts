import { join } from "node:path";
import { HARNESSES } from "../../core/harness/all.ts";
import type { Harness } from "../../core/harness/harness.ts";
import type { FileChange } from "../../core/setup/change.ts";
import { ourHooksIn } from "../../core/setup/hook-settings.ts";
import { attempt, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { harnessHome } from "../../io/harness/disk.ts";
import { readSettingsText } from "./user-config.ts";

const choiceFile = (host: Host): string => machinePath(host, "noWake");

/** False from `setup --no-wake` until `setup --wake`. */
export function mayWake(host: Host): boolean {
  return (
    !statOf(choiceFile(host)) && !HARNESSES.some((harness) => attempt(() => lacksWakeHook(host, harness)))
  );
}

/** Installed hooks that give a brief and have no wake hook also mean `--no-wake`. Hooks without `--brief` show no choice. */
function lacksWakeHook(host: Host, harness: Harness): boolean {
  const { setup } = harness;
  if (setup?.wake?.by !== "hook") return false;
  const file = join(harnessHome(host, harness), setup.hooksFile);
  const text = readSettingsText(file);
  const hasBrief = ourHooksIn(file, text, setup).some((line) => line.includes(" --brief "));
  return hasBrief && ourHooksIn(file, text, setup, setup.wake.event).length === 0;
}

export function wakeChoiceChange(host: Host, wakes: boolean): FileChange {
  const path = choiceFile(host);
  const after = wakes ? undefined : "No answer wakes an agent here, until `sessledger setup --wake`.\n";
  return { path, before: readSettingsText(path), after };
}
