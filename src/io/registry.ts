import { join } from "node:path";
import * as z from "zod/mini";
import { cleanId, isUuid } from "../core/record/id.ts";
import { namesModel } from "../core/terminal/binding.ts";
import type { LiveSession } from "../core/terminal/occupant.ts";
import type { Pane } from "../core/terminal/pane.ts";
import {
  harnessOf,
  isHeadless,
  isUnder,
  type Process,
  type Processes,
  stillRunning,
} from "../core/terminal/processes.ts";
import { attempt, listFolder, statOf } from "./files.ts";
import { harnessHome } from "./harness-files.ts";
import type { Host } from "./host.ts";
import { openFiles } from "./process-table.ts";
import { run } from "./run.ts";
import { readState } from "./state-files.ts";

const text = z.catch(z.optional(z.string()), undefined);
const entryModel = z.object({
  sessionId: z.string(),
  pid: z.optional(z.number()),
  name: text,
  formerNames: namesModel,
  cwd: text,
  status: text,
  waitingFor: text,
});

export const registryFolder = (host: Host): string => join(harnessHome(host, "claude"), "sessions");

/** The interactive sessions that run now, as their harnesses tell it. */
export async function liveSessions(host: Host, processes: Processes, panes: Pane[]): Promise<LiveSession[]> {
  const all = [...(await claudeSessions(host, processes, panes)), ...codexSessions(processes)];
  return all.filter(
    ({ id, harness, pid }) =>
      isUuid(id) && processes.has(pid) && !isHeadless(harness, processes.get(pid)?.argv ?? []),
  );
}

async function claudeSessions(host: Host, processes: Processes, panes: Pane[]): Promise<LiveSession[]> {
  const folder = registryFolder(host);
  const entries = listFolder(folder).flatMap(({ name }) => {
    const pid = Number(/^(\d+)\.json$/.exec(name)?.[1]);
    // A file outlives a crash, and its process id may have gone to another program since.
    const entry =
      stillRunning(processes, { pid }, statOf(join(folder, name))?.mtimeMs ?? 0) &&
      readState(join(folder, name), entryModel);
    return entry ? [{ ...entry, pid }] : [];
  });
  const isClaudeInPane = ({ pid, argv }: Process): boolean =>
    harnessOf(argv) === "claude" && panes.some((pane) => isUnder(processes, pid, pane.pid));
  // That folder is undocumented. The documented command takes far longer, so it is asked only about a pane.
  if (!statOf(folder) && [...processes.values()].some(isClaudeInPane)) {
    const { stdout } = await run(host, "claude", ["agents", "--json"], { silenceMs: 5000 });
    const listed = attempt(() =>
      z.parse(z.array(z.catch(z.optional(entryModel), undefined)), JSON.parse(stdout.toString())),
    );
    entries.push(...(listed ?? []).flatMap((entry) => (entry?.pid ? [{ ...entry, pid: entry.pid }] : [])));
  }
  return entries.map(({ sessionId, ...rest }) => ({ ...rest, id: cleanId(sessionId), harness: "claude" }));
}

/** Codex has no registry, but keeps its transcript open. With several open, that says nothing. */
function codexSessions(processes: Processes): LiveSession[] {
  return [...processes.values()]
    .filter(({ argv }) => harnessOf(argv) === "codex")
    .flatMap(({ pid }) => {
      const [id, other] = new Set(
        openFiles(pid).flatMap((path) => /\/rollout-.*-([0-9a-f-]{36})\.jsonl$/.exec(path)?.[1] ?? []),
      );
      return id !== undefined && other === undefined ? [{ id, harness: "codex", pid }] : [];
    });
}
