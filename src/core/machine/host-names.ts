// Records, binding lines and snapshots say which machine they are from by its host name alone. These rules say
// which names are one machine's. When in doubt a name is another's, whose panes and processes must be left alone.

/** What tells a machine from others, whatever it is called. */
export interface MachineId {
  /** The same after a reboot. Machines that were cloned from one disk may share it. */
  machine: string;
  /** The same until a reboot, and never shared between machines. */
  boot: string;
}

/** The last use of a host name in this home folder. */
export interface NameUse extends MachineId {
  name: string;
  at: number;
  /** Its machine has found a clone: another that runs at the same time with the same id. */
  hasClone: boolean;
}

/** `Laptop.local` is `laptop`. An address, which some networks give as a name, counts whole. */
export function shortName(name: string): string {
  return /^[\d.]+$/.test(name) ? name : (name.toLowerCase().split(".")[0] ?? "");
}

/** Another boot with this machine's id that was active since this one booted must be a clone. */
export function hasClone(uses: NameUse[], { machine, boot }: MachineId, bootedAt: number): boolean {
  return uses.some(
    (use) => use.machine === machine && (use.hasClone || (use.boot !== boot && use.at > bootedAt)),
  );
}

/** The names that this machine was the last to use. Among clones, only the present boot proves that. */
export function namesUsedBy(uses: NameUse[], id: MachineId, bootedAt: number): string[] {
  const isAmongClones = hasClone(uses, id, bootedAt);
  const isOwn = ({ machine, boot }: NameUse): boolean =>
    machine === id.machine && (boot === id.boot || !isAmongClones);
  const isTakenOver = ({ name, at }: NameUse): boolean =>
    uses.some((other) => !isOwn(other) && other.at > at && shortName(other.name) === shortName(name));
  return uses.filter((use) => isOwn(use) && !isTakenOver(use)).map(({ name }) => name);
}
