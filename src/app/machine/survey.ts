import { LedgerError } from "../../core/base/errors.ts";
import type { Processes } from "../../core/harness/terminal/processes.ts";
import type { Machine } from "../../core/machine/machine.ts";
import type { Host } from "../../io/base/host.ts";
import { readProcesses } from "../../io/machine/process-table.ts";
import { listPanes } from "../../io/machine/tmux.ts";
import { databasesHere, type ListedSession, listSessions, mayBeInDatabase } from "../harness/databases.ts";
import { type DiskReader, newDiskReader } from "../harness/disk-reader.ts";
import { type Bindings, readBindings } from "./bindings/read-bindings.ts";
import { liveSessions } from "./live-sessions.ts";

/** A snapshot of this machine's agents: processes, panes, registries and binding lines. */
export interface Survey extends Machine, DiskReader, Bindings {
  /** When it was taken, or last found to be still true. */
  at: number;
  /** The coding sessions in the harnesses' databases. Read when first asked for. */
  listed: () => Promise<ListedSession[]>;
  problems: string[];
}

/** Throws where tmux or the processes cannot be seen: every pane would seem to have lost its agent. */
export const surveyWithPanes = (host: Host): Promise<Survey> => surveyMachine(host, "strict");

/** For work that must go on where tmux cannot be reached, or ps fails. */
export const surveyWhatAnswers = (host: Host): Promise<Survey> => surveyMachine(host, "lenient");

async function surveyMachine(host: Host, mode: "strict" | "lenient"): Promise<Survey> {
  const tolerated = (error: unknown): Promise<string> =>
    mode === "lenient" && error instanceof LedgerError
      ? Promise.resolve(error.message)
      : Promise.reject(error);
  const panes = await listPanes(host).catch((error: unknown) => tolerated(error).then(() => []));
  const [at, problems] = [host.now(), [] as string[]];
  // Read before the processes, or a session that starts in between would seem to have died.
  const { sessions, bound, unreadable } = readBindings(host);
  const seen = await readProcesses(host).catch(
    async (error: unknown) => void problems.push(await tolerated(error)),
  );
  const processes: Processes = seen ?? new Map();
  const reader = newDiskReader(host);
  const { live: all, undecided } = await liveSessions(reader, processes, panes);
  let read: Promise<ListedSession[]> | undefined;
  const readDatabases = async (): Promise<ListedSession[]> => {
    const found = await listSessions(reader, databasesHere(reader));
    problems.push(...found.unreadable.map(({ file, reason }) => `${file} ${reason}`));
    return found.listed;
  };
  const listed = () => (read ??= readDatabases());
  // A harness's file for a terminal can still name a session that its database says has ended.
  const ended = all.some(mayBeInDatabase) ? (await listed()).filter(({ trace }) => trace.ending) : [];
  const live = all.filter(
    ({ id }) =>
      (!sessions.get(id)?.besideResume || bound.get(id)?.id === id) &&
      !ended.some(({ trace }) => trace.id === id),
  );
  return {
    ...reader,
    at,
    ownPid: host.pid,
    panes,
    unreadable,
    problems,
    sessions,
    processes,
    processesUnknown: !seen,
    bound,
    live,
    undecided,
    listed,
  };
}
