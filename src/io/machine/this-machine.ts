import { spawnSync } from "node:child_process";
import { readFileSync, readlinkSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/base/digest.ts";
import { asText, parseObject } from "../../core/base/json/value.ts";
import {
  hasClone,
  type MachineId,
  type NameUse,
  namesUsedBy,
  shortName,
} from "../../core/machine/host-names.ts";
import { attempt, listFolder, statOf, writeAtomically } from "../base/files.ts";
import type { Host } from "../base/host.ts";
import { isRootAsGuest } from "../base/ownership.ts";
import { machinePath } from "../base/state/stores.ts";
import { bootTime } from "./process-identity.ts";

// The one definition of "this machine". Each host name that is used in a home folder has a file there, which says
// which machine used it last. The file's time says when.

/** A query may ask about thousands of records, and a watcher must still learn of a new name. */
const FRESH_FOR_MS = 2000;

const folderOf = (host: Host): string => machinePath(host, "hostNames");
const fileOf = (host: Host, name: string): string => join(folderOf(host), `${encodeURIComponent(name)}.json`);

const lastAnswers = new WeakMap<Host, { at: number; names: string[] }>();

/** The host name to store in records and binding lines. It is noted as this machine's, and stays so after a rename. */
export function machineName(host: Host): string {
  return machineNames(host)[0] ?? host.hostname;
}

/** The present host name, then the former ones. */
export function machineNames(host: Host): string[] {
  const [{ hostname }, last] = [host, lastAnswers.get(host)];
  if (last?.names[0] === hostname && Math.abs(host.now() - last.at) < FRESH_FOR_MS) return last.names;
  const uses = readUses(host);
  const id = identify(host, uses);
  // A sandbox or a full disk may refuse the note. The name is this machine's for now all the same.
  if (id) attempt(() => noteUse(host, hostname, id, uses));
  const former = id ? namesUsedBy(uses, id, bootTime(host)).filter((name) => name !== hostname) : [];
  const names = [hostname, ...former.sort()];
  lastAnswers.set(host, { at: host.now(), names });
  return names;
}

/** Whether a host name is or was this machine's. What names no host is taken to be from here. */
export function isThisMachine(host: Host, name: string | undefined): boolean {
  return name === undefined || machineNames(host).some((own) => shortName(own) === shortName(name));
}

/** Takes a name as a former one of this machine. False where the machine has no id to keep it under. */
export function claimName(host: Host, name: string): boolean {
  const uses = readUses(host);
  const id = identify(host, uses);
  if (id) noteUse(host, name, id, uses);
  lastAnswers.delete(host);
  return id !== undefined;
}

export function disclaimName(host: Host, name: string): void {
  for (const own of machineNames(host).filter((one) => shortName(one) === shortName(name))) {
    rmSync(fileOf(host, own), { force: true });
  }
  lastAnswers.delete(host);
}

function identify(host: Host, uses: NameUse[]): MachineId | undefined {
  const id = readSystemId(host);
  // An agent's sandbox looks like a container, but has the name and the boot of the machine around it.
  const around = id?.isContained && uses.find(({ name, boot }) => name === host.hostname && boot === id.boot);
  return around || id;
}

function readUses(host: Host): NameUse[] {
  const folder = folderOf(host);
  const files = attempt(() => listFolder(folder))?.filter(({ name }) => name.endsWith(".json")) ?? [];
  return files.flatMap((file) => {
    const path = join(folder, file.name);
    const stored = attempt(() => parseObject(readFileSync(path, "utf8"))) ?? {};
    const [name, machine, boot = ""] = [stored.name, stored.machine, stored.boot].map(asText);
    const at = statOf(path)?.mtimeMs ?? 0;
    return name && machine ? [{ name, machine, boot, at, hasClone: stored.hasClone === true }] : [];
  });
}

function noteUse(host: Host, name: string, id: MachineId, uses: NameUse[]): void {
  const path = fileOf(host, name);
  if (isRootAsGuest(path)) return;
  const use = { name, machine: id.machine, boot: id.boot, hasClone: hasClone(uses, id, bootTime(host)) };
  const old = uses.find((one) => one.name === name);
  if (old?.machine !== use.machine || old.boot !== use.boot || old.hasClone !== use.hasClone) {
    writeAtomically(path, JSON.stringify(use), { mode: 0o600 });
  }
  utimesSync(path, host.now() / 1000, host.now() / 1000);
}

/** Linux gives this number to the one process namespace that is no container's. */
const OUTERMOST_NAMESPACE = "pid:[4026531836]";
const IOREG_DEADLINE_MS = 1000;

interface SystemId extends MachineId {
  /** In a container or a sandbox. */
  isContained: boolean;
}

const readLine = (path: string): string | undefined => attempt(() => readFileSync(path, "utf8").trim());

/**
 * Reads the ids from the system, since a home folder can be shared or copied. They are hashed, as systemd asks for its
 * machine id. Undefined where the system gives none.
 */
function readSystemId(host: Host): SystemId | undefined {
  if (host.platform === "darwin") {
    const hardware = hardwareUuid(host);
    // No two Macs share it, so boots need not be told apart.
    return hardware ? { machine: digest(hardware), boot: "", isContained: false } : undefined;
  }
  const boot = readLine("/proc/sys/kernel/random/boot_id");
  const namespace = attempt(() => readlinkSync("/proc/self/ns/pid"));
  if (!boot || !namespace) return undefined;
  const isContained = namespace !== OUTERMOST_NAMESPACE;
  // Every container of an image has the image's id, so a container is one machine only for as long as it runs.
  const lasting = isContained
    ? undefined
    : ["/etc/machine-id", "/var/lib/dbus/machine-id"]
        .map(readLine)
        .find((id) => /^[\da-f]{32}$/.test(id ?? ""));
  return { machine: digest(lasting ?? boot + namespace), boot: digest(boot), isContained };
}

let uuid: string | undefined;

function hardwareUuid({ variables }: Host): string | undefined {
  uuid ??= /"IOPlatformUUID" = "([\w-]+)"/.exec(
    spawnSync("ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"], {
      // cron's PATH lacks its folder.
      env: { PATH: `${variables.PATH ?? "/usr/bin"}:/usr/sbin` },
      encoding: "utf8",
      timeout: IOREG_DEADLINE_MS,
    }).stdout ?? "",
  )?.[1];
  return uuid;
}
