import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../../../core/base/shell-word.ts";
import {
  agentsOf,
  type Layout,
  type Snapshot,
  serverKey,
  snapshotModel,
} from "../../../core/live/restore/snapshot.ts";
import { attempt, listFolder, statOf, writeAtomically } from "../../../io/base/files.ts";
import { type Host } from "../../../io/base/host.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";

// Snapshots are kept per tmux server, so that those after a reboot cannot push out those before it.
const KEPT_SERVERS = 8;
const KEPT_OF_LATEST = 8;
const KEPT_OF_EARLIER = 2;
const NAME = /^\d{17}_(\d+-\d+)_(.*)\.json$/;

export function snapshotsFolder(host: Host): string {
  return machinePath(host, "snapshots");
}

interface Generation {
  path: string;
  server: string;
  hostName: string;
}

/** This machine's snapshots, newest first. */
function generations(host: Host): Generation[] {
  return generationsOfAll(host).filter(({ hostName }) => isThisMachine(host, hostName));
}

function generationsOfAll(host: Host): Generation[] {
  const names = listFolder(snapshotsFolder(host))
    .map(({ name }) => name)
    .sort()
    .reverse();
  return names.flatMap((name) => {
    const [, server, encoded = ""] = NAME.exec(name) ?? [];
    const hostName = attempt(() => decodeURIComponent(encoded)) ?? encoded;
    return server ? [{ path: join(snapshotsFolder(host), name), server, hostName }] : [];
  });
}

export function saveSnapshot(host: Host, snapshot: Snapshot): string {
  const folder = snapshotsFolder(host);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A home can itself be a git work tree.
  if (!statOf(join(folder, ".gitignore"))) {
    writeAtomically(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
  }
  const path = join(
    folder,
    `${snapshot.at.replace(/\D/g, "")}_${serverKey(snapshot)}_${encodeURIComponent(snapshot.host)}.json`,
  );
  writeAtomically(path, JSON.stringify(snapshot), { mode: 0o600 });
  const kept = new Map([[serverKey(snapshot), 1]]);
  for (const { path: older, server } of generations(host).filter((one) => one.path !== path)) {
    const number = (kept.get(server) ?? 0) + 1;
    const limit = server === serverKey(snapshot) ? KEPT_OF_LATEST : KEPT_OF_EARLIER;
    if (number > limit || (number === 1 && kept.size === KEPT_SERVERS)) rmSync(older, { force: true });
    else kept.set(server, number);
  }
  for (const { name } of listFolder(folder).filter((entry) => entry.name.startsWith(".sessledger-"))) {
    const age = host.now() - (statOf(join(folder, name))?.mtimeMs ?? Infinity);
    if (age > 60_000) rmSync(join(folder, name), { force: true });
  }
  return path;
}

/** Prefers the last snapshot of the latest lost tmux server that had agents. Once that is restored, takes the running server's. */
export function chooseSnapshot(
  host: Host,
  layout: Layout | undefined,
  notices: string[],
): { path: string; snapshot: Snapshot } | undefined {
  const latest = new Map<string, { path: string; snapshot: Snapshot }>();
  for (const { path, server } of generations(host)) {
    const snapshot = latest.has(server) ? undefined : readState(path, snapshotModel);
    if (snapshot) latest.set(server, { path, snapshot });
    else if (!latest.has(server)) notices.push(`${path} cannot be read, and was passed over.`);
  }
  const own = layout && latest.get(serverKey(layout));
  const lost = [...latest.values()].filter((one) => one !== own);
  if (lost.length === 0) notices.push(...noticesOfOtherNames(host));
  return (
    (layout?.restored ? own : undefined) ??
    lost.find(({ snapshot }) => agentsOf(snapshot).length > 0) ??
    lost[0] ??
    own
  );
}

/** Snapshots under a former host name that was never noted look like another machine's, so the user is told how to claim them. */
function noticesOfOtherNames(host: Host): string[] {
  const names = new Set(generationsOfAll(host).map(({ hostName }) => hostName));
  return [...names]
    .filter((name) => !isThisMachine(host, name))
    .slice(0, 3)
    .map(
      (name) =>
        `There are snapshots of ${name}. If that was this machine, run \`sessledger machine --was ${shellWord(name)}\` and restore again.`,
    );
}
