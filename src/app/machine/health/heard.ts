// When each harness last called a hook. Only that proves that it runs them: it may refuse a line that runs well by hand.

import { mkdirSync, writeFileSync } from "node:fs";
import { harnessNamed } from "../../../core/harness/all.ts";
import { attempt, readIfPresent } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { machinePath } from "../../../io/base/state/stores.ts";

export function noteHeard(host: Host, harness: string): void {
  if (!harnessNamed(harness)) return;
  attempt(() => {
    mkdirSync(machinePath(host, "heard"), { recursive: true });
    writeFileSync(machinePath(host, "heard", harness), `${host.now()}`);
  });
}

export const lastHeard = (host: Host, harness: string): number | undefined =>
  Number(attempt(() => readIfPresent(machinePath(host, "heard", harness)))?.toString()) || undefined;
