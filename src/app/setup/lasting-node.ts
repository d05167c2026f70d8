import { realpathSync } from "node:fs";
import { join } from "node:path";
import { attempt, isWithin } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readInstallation } from "../machine/health/installation.ts";

/** A folder's name that is, or ends in, a version: `22.1.0_1`, `v22.1.0`, `node-v22.1.0-linux-x64`, or a snap's `9876`. */
const VERSIONED = /^(?:(.+?)[-@_])??v?\d+(?:\.\d+.*)?$/;
/** fnm makes a link for each shell. */
const OF_ONE_SHELL = /\/fnm_multishells\/|^\/run\/user\//;

export const pathFolders = ({ variables }: Host): string[] =>
  (variables.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));

/**
 * Node, as the hooks and the timer are to name it. A process knows only its real path, which an upgrade deletes where it
 * holds a version. So a link that leads there is preferred.
 */
export function lastingNode(host: Host): string {
  const real = host.nodePath;
  if (!real.split("/").some((name) => VERSIONED.test(name))) return real;
  const temporary = [host.variables.TMPDIR || "/tmp", "/tmp"].filter((folder) => !isWithin(folder, real));
  const candidates = [
    // This comes first, so that a shell with another PATH plans the same lines.
    readInstallation(host)?.program[0] ?? [],
    pathFolders(host).map((folder) => join(folder, "node")),
    // Homebrew's own link.
    real.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/"),
    besideVersions(real),
  ].flat();
  const exactVersions = (path: string): number => path.match(/\d+\.\d+/g)?.length ?? 0;
  const links = candidates.filter(
    (path) =>
      path !== real &&
      !OF_ONE_SHELL.test(path) &&
      !temporary.some((folder) => isWithin(folder, path)) &&
      attempt(() => realpathSync(path)) === real,
  );
  return links.toSorted((a, b) => exactVersions(a) - exactVersions(b))[0] ?? real;
}

/** The names under which people and package managers link to the version in use. */
function besideVersions(real: string): string[] {
  const names = real.split("/");
  return names.flatMap((name, at) => {
    const match = VERSIONED.exec(name);
    return match
      ? [match[1] ?? [], "current", "latest"].flat().map((link) => names.with(at, link).join("/"))
      : [];
  });
}
