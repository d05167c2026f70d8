import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asObject, parseObject } from "../../core/base/json/value.ts";
import { harnessNamed, launchOf, roleOf, withArgs } from "../../core/harness/all.ts";
import type { Harness } from "../../core/harness/harness.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import { hookCaller, isUnder, type Process } from "../../core/harness/terminal/processes.ts";
import type { Binding } from "../../core/machine/binding.ts";
import type { HookCall } from "../../core/machine/hook-call.ts";
import { pathFor } from "../../core/record/format/layout.ts";
import { idKey } from "../../core/record/id.ts";
import { isClosed } from "../../core/record/status.ts";
import { maskRecord } from "../../core/text/secrets/mask.ts";
import { appendBinding } from "../../io/base/binding-files.ts";
import { attempt, statOf } from "../../io/base/files.ts";
import { type Host, type Variables } from "../../io/base/host.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { readAncestors, readProcesses, variablesOf } from "../../io/machine/process-table.ts";
import { machineName } from "../../io/machine/this-machine.ts";
import { listPanes, ownPane } from "../../io/machine/tmux.ts";

const EVENTS = { start: "session.start", prompt: "session.observed", end: "session.end" };
/** Short, because a harness gives the hook at a session's end only 1.5 s. */
const TMUX_DEADLINE_MS = 500;
const CLIENT_DEADLINE_MS = 1000;

/** Appends a hook's event as a binding line. The record is written by a detached sweep, which outlives the pane. */
export async function noteEvent(
  host: Host,
  { harness, kind, id, source, cwd, transcriptPath, prompt, args }: HookCall,
  { ledger, noSync }: { ledger?: string; noSync: boolean },
): Promise<void> {
  if (kind !== "start" && kind !== "prompt" && kind !== "end") return;
  const [event, isPrompt] = [EVENTS[kind], kind === "prompt"];
  // Only the first prompt after a start or a closing is noted, so that turns do not each make a commit.
  const prompted = machinePath(host, "prompted", idKey(id));
  if (isPrompt && statOf(prompted) && !(prompt && (await isClosedIn(host, ledger, id)))) return;

  const at = new Date(host.now()).toISOString();
  const { role, agent, pane, variables } = await originOf(host, harness, id);
  // A service also ends a session to rewind it, while its client goes on showing it.
  if (role === "client" && event === "session.end") return;
  // A repeated end comes after the agent has gone, when the hook's parent is some other process. The first end removed `prompted`.
  const isRepeatedEnd = kind === "end" && harnessNamed(harness)?.setup?.repeatsEnd && !statOf(prompted);
  if (isRepeatedEnd && !launchOf(agent?.argv ?? [])) return;
  const { SESSLEDGER_TEAM, SESSLEDGER_LAUNCH_ALIAS = "" } = variables;
  const line = {
    at,
    event,
    source,
    agent: harness,
    session_id: id,
    host: machineName(host),
    pid: agent?.pid ?? null,
    pid_stamp: agent?.stamp,
    role,
    cwd,
    transcript_path: transcriptPath,
    launch_alias: SESSLEDGER_LAUNCH_ALIAS,
    argv: agent ? withArgs(agent.argv, args).map((word) => word.slice(0, 4000)) : [],
    name: null,
    tmux: pane
      ? {
          session: pane.sessions[0],
          window: pane.window,
          pane: pane.index,
          pane_id: pane.id,
          socket: pane.socket,
          server_started: pane.serverStarted,
        }
      : null,
    team: SESSLEDGER_TEAM
      ? { id: SESSLEDGER_TEAM, source: "env" }
      : pane?.team
        ? { id: pane.team, source: "tmux" }
        : null,
    // The transcript may not hold the prompt yet.
    title: prompt && (await import("../../core/record/facts/title.ts")).titleOfPrompt(prompt),
  };
  appendBinding(host, maskRecord(asObject(line)).record);

  if (isPrompt) {
    mkdirSync(dirname(prompted), { recursive: true });
    writeFileSync(prompted, "");
  } else if (line.source !== "compact") rmSync(prompted, { force: true });
  if (role !== "headless" && line.source !== "startup") {
    const flags = [...(ledger ? ["--ledger", ledger] : []), ...(noSync ? ["--no-sync"] : [])];
    host.startDetached(["background", "sweep", ...flags]);
  }
}

/** Whether a session's record is closed. A hook asks at every prompt, so this reads one file and starts no git. */
async function isClosedIn(host: Host, ledger: string | undefined, id: string): Promise<boolean> {
  const root = ledger ?? (await import("../ledger/location.ts")).locateLedger(host, undefined);
  return (["sharded", "flat"] as const)
    .map((layout) => pathFor(id, {}, layout))
    .some((path) =>
      isClosed(parseObject(attempt(() => readFileSync(join(root, path), "utf8")) ?? "")?.status),
    );
}

interface HookOrigin {
  role: Binding["role"];
  agent?: Process;
  pane?: Pane;
  /** The variables that the session was launched with. */
  variables: Variables;
}

/** A service runs its hooks with the pane and the variables of whichever session first started it. */
async function originOf(host: Host, name: string, id: string): Promise<HookOrigin> {
  const [pane, ancestors] = await Promise.all([ownPane(host, TMUX_DEADLINE_MS), readAncestors(host)]);
  const [agent, harness] = [hookCaller(ancestors), harnessNamed(name)];
  const role = roleOf(name, agent?.argv ?? [], host.variables);
  if (role === "interactive" || role === "headless") return { role, agent, pane, variables: host.variables };
  const client = role === "service" && harness && (await clientOf(host, harness, id));
  return client || { role, agent, variables: {} };
}

/** The terminal program that shows a session which a service runs, if exactly one pane does. */
async function clientOf(host: Host, harness: Harness, id: string): Promise<HookOrigin | undefined> {
  const [panes, processes, { liveSessions }, { newDisk }] = await Promise.all([
    listPanes(host, CLIENT_DEADLINE_MS).catch(() => []),
    readProcesses(host),
    import("../machine/live-sessions.ts"),
    import("../../io/harness/disk.ts"),
  ]);
  const { live } = await liveSessions({ host, disk: newDisk() }, processes, panes, [harness]);
  const [session, another] = live.filter((one) => idKey(one.id) === idKey(id));
  const agent = session && !another ? processes.get(session.pid) : undefined;
  const pane = agent && panes.find(({ pid }) => isUnder(processes, agent.pid, pid));
  return agent && pane && { role: "client", agent, pane, variables: variablesOf(agent.pid) };
}
