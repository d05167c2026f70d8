// What every write needs: Node, git, a valid config and a ledger.

import { accessSync, constants } from "node:fs";
import { count } from "../../../core/base/text.ts";
import { statOf } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { namesNoFolder } from "../../config/excluded-folders.ts";
import { readSummarySettings } from "../../config/summary-settings.ts";
import { configFile, privacySettings, readConfig } from "../../config/user-config.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { existingLedger } from "../../ledger/write/open-for-writing.ts";
import { currentBranch } from "../../ledger/write/transaction.ts";
import { runBriefly, whyItFailed } from "../run-briefly.ts";
import {
  broken,
  type CheckContext,
  command,
  off,
  ok,
  repeatSetup,
  unchecked,
  type Verdict,
} from "./check.ts";

const [OLDEST_NODE, OLDEST_GIT] = ["20.12", "2.31"];

/** The Node that the hooks and the timer call, which need not be the one that runs now. */
export function checkNode(context: CheckContext): Promise<Verdict> {
  const path = context.installation?.program[0] ?? context.host.nodePath;
  const remedy = `${repeatSetup(context)} It needs Node ${OLDEST_NODE} or later.`;
  return checkVersion(context.host, path, path, OLDEST_NODE, remedy);
}

export async function checkGit(context: CheckContext): Promise<Verdict> {
  const { host, timer } = context;
  const own = await checkVersion(host, "git", "git", OLDEST_GIT, `Install git ${OLDEST_GIT} or later.`);
  if (own.state === "broken" || !timer) return own;
  const asTimer = { ...host, variables: timer.variables };
  const timers = await checkVersion(asTimer, "git", "The timer's git", OLDEST_GIT, repeatSetup(context));
  return timers.state === "broken" ? timers : own;
}

async function checkVersion(
  host: Host,
  program: string,
  name: string,
  oldest: string,
  remedy: string,
): Promise<Verdict> {
  const ran = await runBriefly(host, program, ["--version"]);
  if (!ran.ok) return broken(`${name} ${whyItFailed(ran)}`, remedy);
  const version = /\d+(?:\.\d+)+/.exec(ran.stdout.toString())?.[0];
  if (!version) return broken(`${name} names no version.`, remedy);
  return version.localeCompare(oldest, "en", { numeric: true }) < 0
    ? broken(`${name} is ${version}, which is too old.`, remedy)
    : ok(`${name} is ${version}.`);
}

// The next two checks do what a write does first, so whatever would stop a write is thrown here, with its remedy.

export function checkConfig({ host }: CheckContext): Verdict {
  const { exclude, mask, fault } = privacySettings(host);
  if (fault) throw fault;
  readConfig(host);
  readSummarySettings(host);
  if (!statOf(configFile(host))) return ok("None is written, so the defaults hold.");
  const valid = `${configFile(host)} is valid, with ${count(exclude.length, "excluded folder")} and ${count(mask.length, "private word")}.`;
  const missing = exclude.filter(namesNoFolder);
  // One config may serve several machines, so a folder that is not here stops nothing.
  return missing.length > 0
    ? unchecked(
        `${valid} This machine has no ${missing.join(", no ")}.`,
        "If that is a slip, mend it in `exclude`.",
      )
    : ok(valid);
}

export async function checkLedger(context: CheckContext): Promise<Verdict> {
  const { ledger, installation } = context;
  const repo = await existingLedger(ledger);
  if (!repo) {
    const remedy = `Run ${command(context, "setup --remote URL")}.`;
    return installation?.hasRemote
      ? broken(`${ledger.root} is gone.`, remedy)
      : off(`There is none at ${ledger.root} yet. The first write creates one, with no remote.`, remedy);
  }
  const { branch } = await currentBranch(repo);
  await rulebookOnDisk(ledger.root);
  accessSync(repo.gitDir, constants.W_OK);
  return ok(`${ledger.root}, on ${branch}.`);
}
