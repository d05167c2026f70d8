import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { statOf } from "../base/files.ts";
import type { Host } from "../base/host.ts";

/** The `HostName` that the user's SSH configuration gives a name. `ssh -G` only prints settings, and connects to nothing. */
export function sshHostName({ home, variables }: Host, name: string): string | undefined {
  const config = join(home, ".ssh/config");
  if (!/^\w[\w.-]*$/.test(name) || !statOf(config)) return undefined;
  const { status, stdout } = spawnSync("ssh", ["-G", "-F", config, "-o", "CanonicalizeHostname=no", name], {
    env: variables,
    encoding: "utf8",
    timeout: 3000,
  });
  return status === 0 ? /^hostname ([\w.-]+)$/m.exec(stdout)?.[1] : undefined;
}
