import { dirname, join } from "node:path";
import { POLICY_FILE, SESSIONS_FOLDER, WORKFLOW_FILE } from "../../core/record/format/layout.ts";
import { listFolder, statOf } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { cloneAt, cloneHome } from "../../io/base/state/stores.ts";
import { readConfig } from "../config/user-config.ts";

const DEFAULT_LEDGER = "~/workspace/.mino/session-inventory";

export function locateLedger(host: Host, flag: string | undefined): string {
  const { SESSLEDGER_DIR, WITNESS_INVENTORY_DIR } = host.variables;
  return resolvePath(
    host,
    flag || SESSLEDGER_DIR || WITNESS_INVENTORY_DIR || ledgerAround(host.cwd) || configuredLedger(host),
  );
}

export function configuredLedger(host: Host): string {
  return resolvePath({ ...host, cwd: host.home }, readConfig(host).ledger || DEFAULT_LEDGER);
}

const has = (folder: string, ...paths: string[]): boolean => paths.some((path) => statOf(join(folder, path)));

export function ledgerAround(folder: string): string | undefined {
  if (
    has(folder, ".git") &&
    (has(folder, POLICY_FILE, WORKFLOW_FILE) || statOf(cloneHome(cloneAt(folder))))
  ) {
    return folder;
  }
  return dirname(folder) === folder ? undefined : ledgerAround(dirname(folder));
}

/** A repository with the marks of a ledger. Any other could be someone's project, and is not written to. */
export function isLedger(root: string): boolean {
  return has(root, ".git") && has(root, POLICY_FILE, WORKFLOW_FILE, SESSIONS_FOLDER);
}

export function hasFiles(root: string): boolean {
  return listFolder(root).some(({ name }) => name !== ".git" && name !== ".DS_Store");
}
