import type { Disk } from "../../core/harness/harness.ts";
import type { ReflogEntry } from "../../core/record/facts/commits.ts";
import type { Checkout } from "../../core/record/facts/to-facts.ts";
import type { Host } from "../../io/base/host.ts";
import { newDisk } from "../../io/harness/disk.ts";

/** Reads the disk and git, and remembers the answers, since many sessions share a folder. Make a new one to see later changes. */
export interface DiskReader {
  host: Host;
  disk: Disk;
  checkouts: Map<string, Promise<Checkout | undefined>>;
  reflogs: Map<string, Promise<ReflogEntry[]>>;
}

export function newDiskReader(host: Host): DiskReader {
  return { host, disk: newDisk(), checkouts: new Map(), reflogs: new Map() };
}
