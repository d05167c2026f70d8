import { asText, compareText } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import { UUID_SOURCE } from "../../base/uuid.ts";
import type { Meta } from "../conversation/event.ts";
import type { Disk } from "../harness.ts";

export const FOLDERS = ["sessions", "archived_sessions"];

/** Editing an earlier message starts a second file, with a suffix. After a week Codex compresses a file. */
const ROLLOUT = new RegExp(`/rollout-[^/]*?-(${UUID_SOURCE})(?:_[^/]*)?\\.jsonl(?:\\.zst)?$`);
const BELOW_HOME = new RegExp(`/(?:${FOLDERS.join("|")})(?:/\\d+)*/[^/]+$`);

export const idOfRollout = (path: string): string | undefined => ROLLOUT.exec(path)?.[1];

/** The files of the sessions whose id starts so, oldest first. */
export function rolloutsOf(disk: Disk, folders: string[], id: string): string[] {
  return folders
    .flatMap((folder) => disk.filesBelow(folder))
    .filter((path) => path.includes(id) && idOfRollout(path)?.startsWith(id))
    .sort((a, b) => compareText(lastSegment(a) ?? "", lastSegment(b) ?? ""));
}

const indexes = new WeakMap<Disk, Map<string, Map<unknown, string[]>>>();

/** An import asks about thousands of sessions, so each index is read once per `Disk`. */
function namesIn(disk: Disk, index: string): Map<unknown, string[]> {
  const known = indexes.get(disk) ?? new Map<string, Map<unknown, string[]>>();
  const names = known.get(index) ?? new Map<unknown, string[]>();
  for (const { id, thread_name } of known.has(index) ? [] : disk.jsonLines(index)) {
    names.set(id, [...(names.get(id) ?? []), asText(thread_name) ?? ""]);
  }
  indexes.set(disk, known.set(index, names));
  return names;
}

/** The index has a line for each name that a session has had. Codex makes the first, so a different last one is a person's. */
export function nameBeside(disk: Disk, path: string, id: string): Meta | undefined {
  const names =
    BELOW_HOME.test(path) && namesIn(disk, path.replace(BELOW_HOME, "/session_index.jsonl")).get(id);
  const name = names ? asText(names.at(-1)) : undefined;
  if (!names || !name) return undefined;
  return name === names[0]
    ? { kind: "meta", generatedTitle: name }
    : { kind: "meta", customTitle: name, name };
}
