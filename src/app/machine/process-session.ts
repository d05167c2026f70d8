import { LedgerError } from "../../core/base/errors.ts";
import { roleOf } from "../../core/harness/all.ts";
import type { Harness } from "../../core/harness/harness.ts";
import type { Process } from "../../core/harness/terminal/processes.ts";
import { harnessOfProcess } from "../../core/machine/occupant.ts";
import { HOW_TO_FIND_ID, isSessionId } from "../../core/record/id.ts";
import type { Host } from "../../io/base/host.ts";
import { readAncestors } from "../../io/machine/process-table.ts";
import { databasesHere, listSessions, rootTraceOf } from "../harness/databases.ts";
import { newDiskReader } from "../harness/disk-reader.ts";
import { findFiles } from "../harness/files.ts";
import { type Bindings, readBindings } from "./bindings/read-bindings.ts";
import { liveSessions } from "./live-sessions.ts";

/** The one session that an agent's process runs now. */
export async function sessionOfProcess(
  host: Host,
  { bound }: Bindings,
  harness: Harness,
  agent: Process,
): Promise<{ id: string } | undefined> {
  const processes = new Map([[agent.pid, agent]]);
  const { live, undecided } = await liveSessions(newDiskReader(host), processes, [], [harness]);
  if (live.length > 0) return live.length === 1 ? live[0] : undefined;
  const runsMany = roleOf(harness.name, agent.argv) === "service";
  if (undecided.has(agent.pid) || harness.program?.switchesSessionSilently || runsMany) return undefined;
  return bound.running(processes).find((session) => session.harness === harness.name);
}

/**
 * The session that runs this command, for a harness whose variable may hold a subagent's id or none. Undefined where
 * the variable was only inherited, and no agent of that harness is among this process's ancestors.
 */
export async function sessionAbove(host: Host, harness: Harness, named: string): Promise<string | undefined> {
  const bindings = readBindings(host);
  const known = isSessionId(named, harness.name) && (await knownSession(host, bindings, harness, named));
  if (known) return known;
  const ancestors = await readAncestors(host);
  // An agent further up may merely have started the nearest.
  const nearest = ancestors.findIndex((process) => harnessOfProcess(process) === harness.name);
  if (nearest < 0) return undefined;
  for (const process of ancestors.slice(0, nearest + 1)) {
    const found =
      (await sessionOfProcess(host, bindings, harness, process)) ??
      bindings.sessions.ofProcesses(new Map([[process.pid, process]])).find(({ headless }) => headless);
    if (found) return found.id;
  }
  throw new LedgerError(
    "ambiguous",
    `${harness.label} runs this command, and nothing shows which of its sessions does.`,
    {
      hint: `Run \`sessledger setup\` and start it again. ${HOW_TO_FIND_ID}`,
    },
  );
}

/** The session that an id stands for, if this machine knows it: itself, or for a subagent the one that started it. */
export async function knownSession(
  host: Host,
  { sessions }: Bindings,
  harness: Harness,
  id: string,
): Promise<string | undefined> {
  const reader = newDiskReader(host);
  if (sessions.get(id) || findFiles(reader, id)) return id;
  const { listed } = await listSessions(
    reader,
    databasesHere(reader).filter((one) => one.harness === harness),
  );
  const traces = new Map(listed.map(({ trace }) => [trace.id, trace]));
  const trace = traces.get(id);
  return trace && rootTraceOf(traces, trace).id;
}
