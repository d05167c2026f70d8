import { asText, type Json, type JsonObject } from "../json/value.ts";

export const ANY_ID = /^[A-Za-z0-9][A-Za-z0-9._-]{7,127}$/;

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const STORED_UUID = new RegExp(UUID.source);
const HERMES = /^\d{8}_\d{6}_[0-9a-f]+$/i;
const OPENCODE = /^ses_[a-z0-9]+$/i;
const LOCAL = /^local-\d{8}-\d{6}-.+$/i;

export const HOW_TO_FIND_ID =
  "Use the harness's own id: /status shows it in Claude Code and Codex, and `sessledger record --transcript FILE` reads it from a transcript.";

export function isUuid(id: string): boolean {
  return UUID.test(id);
}

export function isLocalId(id: string): boolean {
  return LOCAL.test(id);
}

/** Only a record that names another harness may use a free-form id: otherwise a tmux name would pass as one. */
export function isSessionId(id: Json | undefined, harness?: Json): id is string {
  if (typeof id === "string" && UUID.test(id)) return true;
  if (typeof id !== "string" || !ANY_ID.test(id)) return false;
  if ([HERMES, OPENCODE, LOCAL].some((form) => form.test(id))) return true;
  return typeof harness === "string" && !/^(?:claude|codex|$)/i.test(harness.trim()) && /\d/.test(id);
}

export function idOf(record: JsonObject | undefined): string | undefined {
  const id = record?.session_id;
  return isSessionId(id, record?.harness) ? id : undefined;
}

/** Ids that differ only in letter case are one id. */
export function idKey(id: string): string {
  return id.toLowerCase();
}

/** The spelling that is stored. Only a UUID is known to mean the same in lower case. */
export function cleanId(typed: string): string {
  if (STORED_UUID.test(typed)) return typed;
  const id = typed.normalize("NFKC").trim();
  return isUuid(id) ? id.toLowerCase() : id;
}

/** An id for a session whose harness gives it none. */
export function localId(now: number, folder: string): string {
  const time = new Date(now).toISOString().replace(/[-:]/g, "").slice(0, 15).replace("T", "-");
  const slug = folder
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 60)
    .replace(/^-|-$/g, "");
  return `local-${time}-${slug || "session"}`;
}

/** Inventories name no harness, and their UUIDs are Claude Code's. */
export function harnessOfRecord({ harness, session_id }: JsonObject): string | undefined {
  const id = asText(session_id) ?? "";
  return (
    asText(harness) ??
    (isUuid(id) ? "claude" : OPENCODE.test(id) ? "opencode" : HERMES.test(id) ? "hermes" : undefined)
  );
}
