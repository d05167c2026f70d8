import { HARNESSES, launchOf } from "../../core/harness/all.ts";
import type { Harness, MachineView } from "../../core/harness/harness.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import { lineage, type Processes } from "../../core/harness/terminal/processes.ts";
import type { LiveSession, Machine } from "../../core/machine/machine.ts";
import { cleanId, isSessionId } from "../../core/record/id.ts";
import { run } from "../../io/base/run.ts";
import { harnessHome } from "../../io/harness/disk.ts";
import type { DiskReader } from "../harness/disk-reader.ts";

/** The attended sessions that run now, as their harnesses tell it. */
export async function liveSessions(
  { host, disk }: Pick<DiskReader, "host" | "disk">,
  processes: Processes,
  panes: Pane[],
  harnesses: Harness[] = HARNESSES,
): Promise<Pick<Machine, "live" | "undecided">> {
  const [live, undecided] = [[] as LiveSession[], new Set<number>()];
  const paneOf = new Map(panes.map((pane) => [pane.pid, pane]));
  const launches = [...processes.values()].map((process) => ({ process, ...launchOf(process.argv) }));
  for (const harness of harnesses) {
    const { program, name } = harness;
    if (!program?.runningSessions) continue;
    const own = launches
      .filter((launch) => launch.harness === harness)
      .map(({ process, args = [] }) => ({
        process,
        args,
        role: program.role(args, {}),
        pane: lineage(processes, process.pid).flatMap(({ pid }) => paneOf.get(pid) ?? [])[0],
      }));
    const machine: MachineView = {
      home: harnessHome(host, harness),
      disk,
      processes,
      own,
      run: async (command, args) => (await run(host, command, args, { silenceMs: 5000 })).stdout.toString(),
    };
    for (const seen of await program.runningSessions(machine)) {
      const isHeadless = own.some(({ process, role }) => process.pid === seen.pid && role === "headless");
      if (seen.id === undefined) undecided.add(seen.pid);
      else if (isSessionId(cleanId(seen.id), name) && processes.has(seen.pid) && !isHeadless) {
        live.push({ ...seen, id: cleanId(seen.id), harness: name });
      }
    }
  }
  return { live, undecided };
}
