import { asObject } from "../../base/json/value.ts";
import { isBelow } from "../../base/paths.ts";
import { timeInUuid, UUID_SOURCE } from "../../base/uuid.ts";
import type { MachineView, RunningOrUnknown } from "../harness.ts";
import { START_SLACK_MS } from "../terminal/processes.ts";
import { FOLDERS, idOfRollout, rolloutsOf } from "./files.ts";
import { parentOfSubagent } from "./transcript.ts";

/** A title has room for the first 29 characters of an id. */
const IN_TITLE = /(?<![\w-])([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{5})\.\.\./g;
/** A session has its lock from the start, and its rollout only from its first prompt. */
const LOCKS = "thread-writer-locks";
const LOCK = new RegExp(`/${LOCKS}/(${UUID_SOURCE})\\.lock$`);

type HarnessProcess = MachineView["own"][number];

const idOfFile = (path: string): string | undefined => idOfRollout(path) ?? LOCK.exec(path)?.[1];
const idPrefixesIn = (title: string): string[] =>
  [...title.matchAll(IN_TITLE)].map(([, start = ""]) => start);

export const inTitle = (title: string, id: string): boolean =>
  idPrefixesIn(title).some((start) => id.startsWith(start));

/** A pane's title says which session it shows. Without the daemon, so do the files that the process holds open. */
export function runningSessions(machine: MachineView): RunningOrUnknown[] {
  const terminals = machine.own.filter(({ role }) => role === "interactive");
  // npm's launcher stays as the parent of the program that it starts.
  return terminals
    .filter(({ process }) => !terminals.some((other) => other.process.parent === process.pid))
    .flatMap((own): RunningOrUnknown[] => {
      const { pid } = own.process;
      const titled = idInTitle(machine, own);
      const [id, another] = titled ? [titled] : idsHeldOpen(machine, own);
      return id === undefined ? [] : [another === undefined ? { id, pid } : { pid }];
    });
}

function idInTitle(machine: MachineView, { process, pane, args }: HarnessProcess): string | undefined {
  const { home, disk } = machine;
  const [start, another] = new Set(idPrefixesIn(pane?.title ?? ""));
  if (!start || another || !process.foreground) return undefined;
  const locks = disk.list(`${home}/${LOCKS}`).filter((path) => idOfFile(path)?.startsWith(start));
  const files = [
    ...rolloutsOf(
      disk,
      FOLDERS.map((folder) => `${home}/${folder}`),
      start,
    ),
    ...locks,
  ];
  const [id, twin] = new Set(files.map(idOfFile));
  if (!id || twin) return undefined;
  // A Codex that was killed leaves its title behind. This one must have made the session, or taken it up.
  const touchedAt = Math.max(timeInUuid(id) ?? 0, ...files.map((path) => disk.modifiedAt(path) ?? 0));
  if (touchedAt < process.startedAt - START_SLACK_MS && !args.includes(id)) return undefined;
  return rootSessionOf(machine, id, files);
}

function idsHeldOpen(machine: MachineView, { process, pane }: HarnessProcess): string[] {
  // Outside our panes, a Codex with another home is somebody else's, whatever its ids are.
  const files = machine.disk.openBy(process.pid).filter((path) => pane || isBelow(machine.home, path));
  return [
    ...new Set(files.flatMap((path) => idOfFile(path) ?? []).map((id) => rootSessionOf(machine, id, files))),
  ];
}

/** The session itself, or for a subagent the one that started it. */
function rootSessionOf({ disk }: MachineView, id: string, files: string[]): string {
  const rollout = files.find((path) => idOfRollout(path) === id);
  for (const line of rollout ? disk.jsonLines(rollout) : []) {
    return parentOfSubagent(asObject(line.payload), "root") ?? id;
  }
  return id;
}
