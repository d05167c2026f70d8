import type { JsonObject } from "../../base/json/value.ts";
import { idKey, isSessionId } from "../id.ts";
import { isClosed } from "../status.ts";

export type Layout = "sharded" | "flat";

export const POLICY_FILE = "sessledger.json";
export const SESSIONS_FOLDER = "sessions";
export const WORKFLOW_FILE = ".github/workflows/sessledger.yml";
export const ACTION_FOLDER = ".github/actions/sessledger";
export const LINK_SECRET = "SESSLEDGER_LINK_TOKEN";
export const PUSH_SECRET = "SESSLEDGER_PUSH_TOKEN";
const ONGOING = "ONGOING-";

/** A JSON file in the root or under `sessions`, whatever the policy ignores. */
export function looksLikeRecord(path: string): boolean {
  return /^(?:sessions\/(?:[^./][^/]*\/)*)?[^./][^/]*\.(?:json|JSON)$/.test(path) && path !== POLICY_FILE;
}

/** Named after the id's end, since some ids start with a time. Dots are replaced: `.x` is hidden and `..` is the parent. */
export function shardFolder(id: string): string {
  return `${SESSIONS_FOLDER}/${idKey(id).slice(-2).replaceAll(".", "_")}`;
}

function fileName(id: string, ongoing: boolean): string {
  return `${ongoing ? ONGOING : ""}${id}.json`;
}

/** The four places where a record rests under its own id. */
export function likelyPaths(id: string): string[] {
  const names = [fileName(id, false), fileName(id, true)];
  return [...names.map((name) => `${shardFolder(id)}/${name}`), ...names];
}

/** `likelyPaths` in lower case, for comparing paths. */
export function usualPaths(id: string): string[] {
  return likelyPaths(id).map((path) => path.toLowerCase());
}

function isOngoingInRoot(path: string): boolean {
  return path.startsWith(ONGOING) && !path.includes("/");
}

/** Inventories mark an open session ONGOING by its file's name alone. */
export function withOngoingFromName(record: JsonObject, path: string): JsonObject {
  const implied = isOngoingInRoot(path) && record.do_not_close == null && !isClosed(record.status);
  return implied ? { ...record, do_not_close: true } : record;
}

export function fitsPath(id: string, record: JsonObject, path: string): boolean {
  if (!path.endsWith(".json")) return false;
  if (isOngoingInRoot(path) || idKey(path) === idKey(fileName(id, false))) return true;
  const folder = `${shardFolder(id)}/`;
  return (
    path.startsWith(folder) && idKey(path) === idKey(folder + fileName(id, record.do_not_close === true))
  );
}

/** Where to write a record. An existing one stays flat or sharded as it is, and keeps its name if that is valid. */
export function pathFor(id: string, record: JsonObject, layout: Layout, current?: string): string {
  const ongoing = record.do_not_close === true;
  if (current && ongoing && isOngoingInRoot(current) && current.endsWith(".json")) return current;
  const inRoot = current ? !current.includes("/") : layout === "flat";
  return `${inRoot ? "" : `${shardFolder(id)}/`}${fileName(id, ongoing)}`;
}

/** The id that a file's name claims, for a file whose content cannot say. */
export function idInName(path: string): string | undefined {
  const name = /(?:^|\/)(?:ONGOING-)?([^/]+)\.json$/.exec(path)?.[1];
  if (name === undefined) return undefined;
  return isSessionId(name, path.startsWith(`${shardFolder(name)}/`) ? "other" : undefined) ? name : undefined;
}
