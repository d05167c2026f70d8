import type { Problem } from "../../base/finding.ts";
import { decode } from "../../base/json/decode.ts";
import { parseForgiving } from "../../base/json/parse.ts";
import { asText, isObject, type JsonObject } from "../../base/json/value.ts";
import { idOf, isSessionId } from "../id.ts";
import { idInName } from "./layout.ts";
import { normalise } from "./normalise.ts";

export interface ReadRecord {
  text: string;
  /** Absent when reading it would lose something; `problems` then says why. */
  record?: JsonObject;
  problems: Problem[];
}

export const NOT_AN_OBJECT: Problem = {
  rule: "schema",
  path: [],
  message: "A record is one JSON object.",
  hint: 'Write {"session_id": "…", "status": "in_progress"}, one session a file.',
};

export function newerFormat(record: JsonObject): Problem | undefined {
  const major = Number(/^v?(\d+)/.exec(asText(record.version) ?? "")?.[1]);
  if (!(major > 1)) return undefined;
  return {
    rule: "schema",
    path: ["version"],
    message: `The record is in format ${major}, and this release knows format 1: upgrade sessledger.`,
    hint: "Upgrade sessledger, then repeat `sessledger init` to upgrade the ledger's Action.",
  };
}

/** Reads a record, or a patch, as forgivingly as is safe, and gives its clean form. */
export function readRecord(bytes: Uint8Array): ReadRecord {
  const { text, value, problems } = parseForgiving(bytes);
  if (problems.length > 0) return { text, problems };
  if (!isObject(value)) return { text, problems: [NOT_AN_OBJECT] };
  const clean = normalise(value);
  const newer = newerFormat(clean.record);
  if (newer) return { text, problems: [newer] };
  return clean.problems.length > 0 ? { text, problems: clean.problems } : { text, ...clean };
}

/** The session that a file stands for: by its content, and by its name only when the content cannot say. */
export function sessionIn(path: string, bytes: Uint8Array): string | undefined {
  const named = idInName(path);
  const { text } = decode(bytes);
  if (named && text.includes(`\n  "session_id": "${named}"`)) return named;
  const { value } = parseForgiving(bytes);
  if (isObject(value)) return idOf(normalise(value).record) ?? named;
  const written = /"session_id"\s*:\s*"([^"]{8,128})"/.exec(text)?.[1];
  return isSessionId(written) ? written : named;
}
