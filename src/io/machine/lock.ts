import { mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digest } from "../../core/base/digest.ts";
import { LedgerError, systemCode } from "../../core/base/errors.ts";
import { listFolder, statOf, unlessMissing } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { bootTime, hasRunSince, pidSpace, startTime } from "./process-identity.ts";
import { machineName, machineNames } from "./this-machine.ts";

// A lock is a folder that holds one file, named after its holder. Renaming a folder onto it succeeds
// only while it is absent or empty. A dead holder's file is removed by its own name, so two waiters
// can never both break a lock and both win, and nobody waits out a timeout after a crash.

const HEARTBEAT_MS = 2000;
/** Only for a holder that cannot be seen: on another machine, or in another container. */
const SILENT_FOR_MS = 20_000;

function spaceOf(host: Host): string {
  return digest(pidSpace() ?? machineName(host));
}

/** Without /proc a holder is identified by its host name, and a laptop may wake up under another. */
function isOwnSpace(host: Host, space: string | undefined): boolean {
  const own = pidSpace();
  return (own === undefined ? machineNames(host) : [own]).some((one) => digest(one) === space);
}

function isAlive(host: Host, holder: string, lastBeat: number): boolean {
  const [pid, space, started] = holder.split("-");
  const isBeating = host.now() - lastBeat < SILENT_FOR_MS;
  if (!isOwnSpace(host, space)) return isBeating;
  if (!host.signal(Number(pid), 0)) return false;
  const actual = startTime(Number(pid));
  if (actual !== undefined) return actual === started;
  // A holder is also silent while it is stopped or the machine sleeps. It is dead only if its id has gone to another.
  return isBeating || (hasRunSince(host, Number(pid), lastBeat) ?? lastBeat > bootTime(host));
}

/** The live holder of a lock, if any. A dead one is cleared. */
export function lockHolder(host: Host, lock: string): string | undefined {
  for (const { name } of listFolder(lock)) {
    if (isAlive(host, name, statOf(join(lock, name))?.mtimeMs ?? 0)) return name;
    rmSync(join(lock, name), { force: true });
  }
  return undefined;
}

/** Takes the lock if it is free, and returns what releases it. */
export function tryLock(host: Host, lock: string): (() => void) | undefined {
  if (lockHolder(host, lock)) return undefined;
  const name = [host.pid, spaceOf(host), startTime(host.pid) ?? "", host.random().toString(36).slice(2)].join(
    "-",
  );
  const claim = `${lock}.${name}`;
  try {
    mkdirSync(claim);
    writeFileSync(join(claim, name), "");
    renameSync(claim, lock);
  } catch (error) {
    rmSync(claim, { recursive: true, force: true });
    if (["ENOTEMPTY", "EEXIST"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
  clearDeadClaims(host, lock);
  const beat = (): void =>
    unlessMissing(() => utimesSync(join(lock, name), host.now() / 1000, host.now() / 1000));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(join(lock, name), { force: true });
  };
}

function clearDeadClaims(host: Host, lock: string): void {
  const prefix = `${basename(lock)}.`;
  for (const { name } of listFolder(dirname(lock)).filter((entry) => entry.name.startsWith(prefix))) {
    const claim = join(dirname(lock), name);
    const made = statOf(claim)?.mtimeMs ?? host.now();
    if (!isAlive(host, name.slice(prefix.length), made)) rmSync(claim, { recursive: true, force: true });
  }
}

/** Waits for as long as the lock keeps changing hands, and gives up when one holder keeps it for `patienceMs`. */
export async function withLock<Result>(
  host: Host,
  lock: string,
  patienceMs: number,
  work: () => Promise<Result>,
): Promise<Result> {
  mkdirSync(dirname(lock), { recursive: true });
  let waiting = { holder: "", since: host.now() };
  for (let tries = 0; ; tries++) {
    const release = tryLock(host, lock);
    if (release) return work().finally(release);
    const holder = lockHolder(host, lock) ?? "";
    if (holder !== waiting.holder) waiting = { holder, since: host.now() };
    if (host.now() - waiting.since > patienceMs) {
      throw new LedgerError("locked", `Process ${holder.split("-")[0]} holds ${lock}. Nothing was written.`, {
        hint: "Repeat the command when it has finished. The lock frees itself if that process ends.",
      });
    }
    await host.sleep(5 + host.random() * Math.min(10 + tries * 10, 200));
  }
}
