import { asObject } from "../../base/json/value.ts";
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
export function chatsOf(disk: Disk, folders: string[], id: string): string[] {
  const own = folders
    .flatMap(disk.list)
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
  const project = /^(.*)\/chats\/(?:[^/]+\/)?[^/]+$/.exec(path)?.[1];
  const cwd =
    project && (disk.text(`${project}/.project_root`)?.trim() || hashedFolder({ disk, path }, project));
  return { parent: SUBAGENT_FILE.exec(path)?.[1], cwd: cwd || undefined };
}

const MAX_PATHS = 50;

/** Older releases keep only the SHA-256 of a project's path. It proves which of the paths that are known is the one. */
function hashedFolder({ disk, path }: FileOnDisk, project: string): string | undefined {
  const [hash = "", home] = [lastSegment(project), parentOf(parentOf(project))];
  if (!/^[0-9a-f]{64}$/.test(hash)) return undefined;
  const used = [...(disk.text(path) ?? "").matchAll(/"\w*path": ?"(\/[^"\\]{1,1000})"/g)].slice(0, MAX_PATHS);
  return [
    ...Object.keys(disk.json(`${home}/trustedFolders.json`) ?? {}),
    ...Object.keys(asObject(disk.json(`${home}/projects.json`)?.projects)),
    ...used.flatMap(([, file = ""]) =>
      file.split("/").map((_, at, names) => names.slice(0, at + 1).join("/")),
    ),
  ].find((folder) => disk.sha256(folder) === hash);
}
