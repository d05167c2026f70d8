import { mkdirSync, rmSync } from "node:fs";
import * as z from "zod/mini";
import { type Host } from "../../../io/base/host.ts";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { machineHome, machinePath } from "../../../io/base/state/stores.ts";

/** What `setup` last installed. It tells a part that has gone from one that was never wanted. */
const model = z.object({
  at: z.number(),
  ledger: z.string(),
  /** Node and this program, by the paths that the hooks and the timer use. */
  program: z.tuple([z.string(), z.string()]),
  timer: z.string(),
  /** The harnesses that got hooks. */
  harnesses: z.array(z.string()),
  hasRemote: z.boolean(),
});

export type Installation = z.output<typeof model>;

const fileOf = (host: Host): string => machinePath(host, "installation");

export function readInstallation(host: Host): Installation | undefined {
  return readState(fileOf(host), model);
}

export function saveInstallation(host: Host, installation: Installation): void {
  mkdirSync(machineHome(host), { recursive: true });
  writeStateIfPossible(fileOf(host), installation);
}

export function forgetInstallation(host: Host): void {
  rmSync(fileOf(host), { force: true });
}
