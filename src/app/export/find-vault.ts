import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { mnemoModel, ownModel, type VaultSettings, vaultSettings } from "../../core/export/vault-settings.ts";
import { isFolder } from "../../io/base/files.ts";
import { type Host, resolvePath, xdgFolder } from "../../io/base/host.ts";
import { readState } from "../../io/base/state/state-files.ts";
import { configFile, readSettings } from "../config/user-config.ts";

const registryModel = z.object({ vaults: z.record(z.string(), z.object({ path: z.string() })) });

export function readVaultSettings(host: Host): VaultSettings {
  return vaultSettings(
    readSettings(ownModel, configFile(host)),
    readSettings(mnemoModel, join(host.home, ".mnemo/config.json")),
  );
}

/** As sessledger's own config names it. One that only mnemo's names is written to by an export, and never unasked. */
export function ownVault(host: Host): string | undefined {
  return readSettings(ownModel, configFile(host)).obsidian?.vault ?? undefined;
}

/** The vaults that Obsidian has opened on this machine. */
function knownVaults(host: Host): string[] {
  const folders = [
    dirname(xdgFolder(host, "CONFIG")),
    ...[
      "Library/Application Support",
      ".var/app/md.obsidian.Obsidian/config",
      "snap/obsidian/current/.config",
    ].map((folder) => join(host.home, folder)),
  ];
  const paths = folders.flatMap((folder) =>
    Object.values(readState(join(folder, "obsidian/obsidian.json"), registryModel)?.vaults ?? {}),
  );
  return [...new Set(paths.map(({ path }) => path))].filter(isFolder);
}

/** A vault is never made: a mistyped path would start a second one. mnemo holds a vault's name, not its path. */
export function findVault(host: Host, given: string | undefined, settings: VaultSettings): string {
  const vault = given ?? settings.vault;
  const hint = `Give the vault's folder, as in \`sessledger export obsidian ~/vault\`, or set obsidian.vault in ${configFile(host)}.`;
  if (!vault) throw new LedgerError("usage", "export obsidian needs a vault.", { hint });
  const path = resolvePath(given ? host : { ...host, cwd: host.home }, vault);
  if ((given || /[/~]/.test(vault)) && isFolder(path)) return path;
  const [found, other] = knownVaults(host).filter((known) => basename(known) === vault);
  if (found && !other) return found;
  const message = other
    ? `Obsidian knows two vaults named "${vault}": ${found} and ${other}.`
    : given || vault.includes("/")
      ? `There is no vault at ${path}.`
      : `The configured vault is "${vault}", and Obsidian knows none of that name on this machine.`;
  throw new LedgerError(given ? "usage" : "config", message, { hint });
}
