import { lastSegment, parentOf } from "../../base/paths.ts";
import { UUID_SOURCE } from "../../base/uuid.ts";
import type { Disk, FileOnDisk } from "../harness.ts";

const SUBAGENT_FILE = new RegExp(`/chats/(${UUID_SOURCE})/[^/]+$`);
export const TRANSCRIPT = new RegExp(`/chats/(?:session-[^/]+\\.jsonl?|${UUID_SOURCE}/[^/]+\\.jsonl)$`);

/** A file's name has only the first eight characters of its id. */
const isNamedFor = (path: string, id: string): boolean =>
  /^session-.*-(\w{8})\.jsonl?$/.exec(lastSegment(path) ?? "")?.[1] === id.slice(0, 8);

function idIn(disk: Disk, path: string): unknown {
  if (path.endsWith(".json")) return disk.json(path)?.sessionId;
  for (const { sessionId } of disk.jsonLines(path)) return sessionId;
  return undefined;
}

function hasReply(disk: Disk, path: string): boolean {
  for (const { type } of disk.jsonLines(path)) if (type === "gemini") return true;
  return false;
}

/** A session's files, oldest first. */
export function chatsOf(disk: Disk, home: string, id: string): string[] {
  const own = disk
    .list(`${home}/tmp`)
    .flatMap((project) => disk.list(`${project}/chats`))
    .filter((path) => isNamedFor(path, id) && idIn(disk, path) === id)
    .sort();
  // Resuming turns a whole file into lines. It also starts a file that it never uses, and goes on in the old one.
  const current = own.filter((path) => !own.includes(`${path}l`));
  return current.filter((path, index) => index === 0 || hasReply(disk, path));
}

export function subagentFiles(disk: Disk, path: string, id: string): string[] {
  return disk
    .list(`${parentOf(path)}/${id}`)
    .filter((file) => file.endsWith(".jsonl"))
    .sort();
}

export function parentFile(disk: Disk, path: string, id: string): string | undefined {
  return disk
    .list(parentOf(parentOf(path)))
    .sort()
    .find((file) => isNamedFor(file, id) && idIn(disk, file) === id);
}

/** Only a transcript's path says which session started a subagent, and in which folder a session ran. */
export function placeOf({ disk, path }: FileOnDisk): { parent?: string; cwd?: string } {
  const marker = path.replace(/\/chats\/(?:[^/]+\/)?[^/]+$/, "/.project_root");
  return {
    parent: SUBAGENT_FILE.exec(path)?.[1],
    cwd: (marker !== path && disk.text(marker)?.trim()) || undefined,
  };
}
