import { asList, asObject, asText, type JsonObject, parseObject } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import type { MachineView, Running, RunningOrUnknown } from "../harness.ts";
import { stillRunning } from "../terminal/processes.ts";
import { promptedBy } from "./launch.ts";

export const REGISTRY = "sessions";

type Registered = JsonObject & { pid: number };

/**
 * Each running Claude Code has an entry. Pressing ← moves a session into a background job under a new id, and
 * the pane's entry keeps the old id, with the job's beside it.
 */
export async function runningSessions(machine: MachineView): Promise<RunningOrUnknown[]> {
  const entries = (await entriesOf(machine)).filter(
    ({ spare, entrypoint }) => spare !== true && promptedBy(asText(entrypoint)) !== "script",
  );
  const viewers = new Map<number, unknown>([
    ...machine.own.flatMap(({ process, args }) =>
      args[0] === "attach" ? [[process.pid, args[1]] as const] : [],
    ),
    ...entries.flatMap(({ pid, parkedJobId }) => (parkedJobId ? [[pid, parkedJobId] as const] : [])),
  ]);
  const viewed = new Set(viewers.values());
  const isJob = ({ kind }: JsonObject): boolean => kind === "bg" || kind === "background";
  // From the list of jobs a person can open any other, and nothing says in which pane.
  const anotherIsOpen = entries.some((job) => isJob(job) && !job.unwatched && !viewed.has(job.jobId));
  const found = entries
    .filter(({ pid }) => !viewers.has(pid))
    .map((entry): Running => {
      if (!isJob(entry)) return { ...runningOf(entry), ...namesOf(entry) };
      const viewer = [...viewers].find(([, job]) => job === entry.jobId)?.[0];
      const howToEnd = `claude stop ${asText(entry.jobId) ?? asText(entry.id) ?? "ID"}`;
      return {
        ...runningOf(entry),
        background: { viewer: entry.unwatched && anotherIsOpen ? undefined : viewer, howToEnd },
      };
    });
  const lost = [...viewers.keys()].filter(
    (pid) => !found.some(({ background }) => background?.viewer === pid),
  );
  return [...found, ...lost.map((pid) => ({ pid }))];
}

async function entriesOf({ home, disk, processes, own, run }: MachineView): Promise<Registered[]> {
  const folder = `${home}/${REGISTRY}`;
  // The folder is undocumented. The documented command is far slower, so it is only a fallback for panes.
  if (!disk.modifiedAt(folder) && own.some(({ pane }) => pane)) {
    const listed = asList(parseObject(`{"list":${await run("claude", ["agents", "--json"])}}`)?.list).map(
      asObject,
    );
    return listed.flatMap((entry) => (typeof entry.pid === "number" ? [{ ...entry, pid: entry.pid }] : []));
  }
  return disk.list(folder).flatMap((path) => {
    const pid = Number(/\/(\d+)\.json$/.exec(path)?.[1]);
    // A file outlives a crash, and its process id may have gone to another program since.
    const entry = pid && stillRunning(processes, { pid }, disk.modifiedAt(path) ?? 0) && disk.json(path);
    return entry ? [{ ...entry, pid }] : [];
  });
}

export const showsDialog = ({ status, waitingFor }: JsonObject): boolean =>
  status === "waiting" || Boolean(waitingFor);

function runningOf({ pid, sessionId, cwd, status, waitingFor, statusUpdatedAt }: Registered): Running {
  // A panel such as /status counts as a wait there, though it asks nothing.
  const isPanel = waitingFor === "dialog open";
  return {
    id: asText(sessionId) ?? "",
    pid,
    cwd: asText(cwd),
    status: isPanel ? "dialog open" : waitingFor ? "waiting" : asText(status),
    statusSince: typeof statusUpdatedAt === "number" ? statusUpdatedAt : undefined,
    waitingFor: isPanel ? undefined : asText(waitingFor),
  };
}

/** Until a session has a title, its name is its folder's and two digits. */
export function isDerivedName(name: string | undefined, cwd: string | undefined): boolean {
  const stem = /^(.+)-[0-9a-f]{2}$/.exec(name ?? "")?.[1];
  return stem !== undefined && stem === lastSegment(cwd ?? "")?.toLowerCase();
}

/** Only the names that a person gave. */
function namesOf({ name, nameSource, formerNames, cwd }: JsonObject): Pick<Running, "name" | "formerNames"> {
  return {
    name: nameSource === "derived" || nameSource === "auto" ? undefined : asText(name),
    formerNames: asList(formerNames)
      .flatMap((former) => asText(asObject(former).name ?? former) ?? [])
      .filter((former) => !isDerivedName(former, asText(cwd))),
  };
}
