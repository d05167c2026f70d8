import { join } from "node:path";
import { idKey } from "../../core/record/id.ts";
import { isEnd, processOf } from "../../core/terminal/bound-sessions.ts";
import type { LiveSession } from "../../core/terminal/occupant.ts";
import { harnessOf, stillRunning } from "../../core/terminal/processes.ts";
import type { Wake } from "../../core/watch/turns.ts";
import { existingBindingsFile, ownBindingsFile } from "../../io/binding-files.ts";
import { fingerprint, listFolder, statOf } from "../../io/files.ts";
import { hermesDatabases } from "../../io/hermes.ts";
import type { Host } from "../../io/host.ts";
import { startTime } from "../../io/processes.ts";
import { registryFolder } from "../../io/registry.ts";
import type { Survey } from "../capture/survey.ts";
import type { Cursor } from "./seats.ts";

/** Changes whenever a new survey could differ, and costs a small part of one. */
export function machineMark(host: Host, cursors: Cursor[]): string {
  const registry = registryFolder(host);
  const files = [
    ownBindingsFile(host),
    existingBindingsFile(host),
    ...listFolder(registry).map(({ name }) => join(registry, name)),
    ...hermesDatabases(host).flatMap((path) => [path, `${path}-wal`]),
  ];
  const alive = cursors.map(({ pid }) => pid && (startTime(pid) ?? host.signal(pid, 0)));
  return [...files.map(fingerprint), ...alive].join();
}

export interface Life {
  pid?: number;
  live?: LiveSession;
  /** Set once it is known to be over. */
  end?: Wake;
}

export async function lifeOf(
  survey: Survey,
  { id, harness, pid: known }: Pick<Cursor, "id" | "harness" | "pid">,
): Promise<Life> {
  const live = survey.live.find((one) => idKey(one.id) === idKey(id));
  const bound = survey.sessions.get(idKey(id));
  const running = live?.pid ?? (bound && processOf(bound, survey.processes)?.pid);
  // After /clear the process goes on under another id.
  const hasMovedOn = !live && survey.live.some(({ pid }) => pid === (running ?? known));
  const pid = bound?.lines.findLast((line) => line.pid)?.pid ?? known;
  const key = `${pid} ${bound?.lines.filter((line) => line.event === "session.start").length}`;
  if (harness === "hermes") {
    const { trace } = (await survey.hermes()).find((one) => one.trace.id === id) ?? {};
    const detail = trace?.ending === "continued" ? "compressed into a new id" : undefined;
    if (trace?.ending) {
      return { end: { event: "ended", key: `${trace.lastTime}`, time: trace.lastTime, detail } };
    }
  }
  if (bound?.ended && !(live && live.pid !== pid)) {
    return { end: { event: "ended", key, time: bound.lines.findLast(isEnd)?.time } };
  }
  if (hasMovedOn) return { end: { event: "ended", key } };
  if (running) return { pid: running, live };
  if (pid === undefined) return {};
  if (bound) return { end: { event: "died", key } };
  // Without hooks. Codex is found by its open transcript, which it may close for a while.
  if (harness !== "claude") {
    return harnessOf(survey.processes.get(pid)?.argv ?? []) === harness
      ? { pid }
      : { end: { event: "died", key } };
  }
  // Claude Code takes its registry file away when it exits, and cannot when it is killed. The file may be half written.
  const entry = statOf(join(registryFolder(survey.host), `${pid}.json`));
  if (entry && stillRunning(survey.processes, { pid }, entry.mtimeMs)) return { pid };
  return { end: { event: entry ? "died" : "ended", key } };
}
