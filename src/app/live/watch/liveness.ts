import { join } from "node:path";
import { HARNESSES, harnessNamed } from "../../../core/harness/all.ts";
import type { ActivityChange } from "../../../core/harness/conversation/turns.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import type { Pane } from "../../../core/harness/terminal/pane.ts";
import { isUnder, stillRunning } from "../../../core/harness/terminal/processes.ts";
import { holderOf, isEnd } from "../../../core/machine/bound-sessions.ts";
import { type LiveSession, liveSession, shownBy } from "../../../core/machine/machine.ts";
import { hasMovedOn, lifecycleOf, showsKilledAgent } from "../../../core/machine/observed-status.ts";
import { harnessOfProcess } from "../../../core/machine/occupant.ts";
import { existingBindingsFile } from "../../../io/base/binding-files.ts";
import { fingerprint } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { harnessHome, newDisk } from "../../../io/harness/disk.ts";
import { startTime } from "../../../io/machine/process-identity.ts";
import { databasesHere } from "../../harness/databases.ts";
import { databaseHarnessOf } from "../../machine/session-entries.ts";
import type { Survey } from "../../machine/survey.ts";
import type { Cursor } from "./seats.ts";

function registryOf(host: Host, harness: Harness | undefined): string | undefined {
  return harness?.program?.registry && join(harnessHome(host, harness), harness.program.registry);
}

/** A cheap fingerprint of the machine. While it stays the same, a new survey would show nothing new. */
export function machineFingerprint(host: Host, cursors: Pick<Cursor, "pid">[]): string {
  const disk = newDisk();
  const files = [
    machinePath(host, "bindings"),
    existingBindingsFile(host),
    ...HARNESSES.flatMap((harness) => registryOf(host, harness) ?? []).flatMap(disk.list),
    ...databasesHere({ host, disk }).flatMap(({ path }) => [path, `${path}-wal`]),
  ];
  const alive = cursors.map(({ pid }) => pid && (startTime(pid) ?? host.signal(pid, 0)));
  return [...files.map(fingerprint), ...alive].join();
}

export interface Liveness {
  pid?: number;
  pane?: Pane;
  live?: LiveSession;
  /** Set once it is known to be over. */
  end?: ActivityChange;
}

type LastSeen = Pick<Cursor, "id" | "harness" | "pid" | "pane">;

/** Whether a session runs, and if not how it ended. An empty answer means that nothing tells. */
export async function livenessOf(survey: Survey, known: LastSeen): Promise<Liveness> {
  const { id } = known;
  const [live, bound] = [liveSession(survey, id), survey.sessions.get(id)];
  const running = (pid: number, shownIn: number | undefined = pid): Liveness => ({
    pid,
    live,
    pane: survey.panes.find((pane) => isUnder(survey.processes, shownIn, pane.pid)),
  });
  const listed =
    databaseHarnessOf(known) && (await survey.listed()).find(({ trace }) => trace.id === id)?.trace;
  if (listed?.ending) {
    const detail = listed.ending === "continued" ? "compressed into a new id" : undefined;
    return { end: { event: "ended", key: `${listed.lastTime}`, time: listed.lastTime, detail } };
  }
  // The registry outranks an end line, since some harnesses fire the end hook at each edited message.
  if (live) return running(live.pid, shownBy(live) ?? 0);

  const holder = bound && holderOf(bound);
  const key = `${holder?.pid ?? known.pid} ${bound?.lines.filter((line) => line.event === "session.start").length}`;
  // A session can be resumed in another process without a new binding line.
  const lastSeenIn =
    survey.processes.has(known.pid ?? 0) || holder?.role === "client" ? known.pid : undefined;
  if (bound && !bound.headless && (bound.ended || (holder && holder.pid === (lastSeenIn ?? holder.pid)))) {
    const { status } = lifecycleOf(bound, survey);
    if (status === "in_progress") return running(holder?.pid ?? 0);
    const time = bound.ended ? bound.lines.findLast(isEnd)?.time : undefined;
    return { end: { event: status === "interrupted" ? "died" : "ended", key, time } };
  }
  if (known.pid === undefined) return {};
  const event = endWithoutLines(survey, known, known.pid);
  return event ? { end: { event, key } } : running(known.pid);
}

/** Whether a session that was last seen in `pid` has ended or died, where no binding line tells. */
function endWithoutLines(survey: Survey, known: LastSeen, pid: number): "ended" | "died" | undefined {
  if (hasMovedOn(survey, pid, known.id)) return "ended";
  const registry = registryOf(survey.host, harnessNamed(known.harness));
  if (registry) {
    // The file may be half written, so its session is missing from the survey while the process runs.
    const writtenAt = survey.disk.modifiedAt(join(registry, `${pid}.json`));
    if (writtenAt === undefined) return "ended";
    return stillRunning(survey.processes, { pid }, writtenAt) ? undefined : "died";
  }
  // The agent still runs. The sign of its id, such as an open file, can be missing for a while.
  const process = survey.processes.get(pid);
  if (process && harnessOfProcess(process) === known.harness) return undefined;
  const pane = survey.panes.find(({ id }) => id === known.pane);
  return pane && !showsKilledAgent(survey, pane, known) ? "ended" : "died";
}
