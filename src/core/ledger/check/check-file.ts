import { distance } from "fastest-levenshtein";
import { type Finding, isError, type Problem } from "../../base/finding.ts";
import { parseStrict } from "../../base/json/parse.ts";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  type Path,
} from "../../base/json/value.ts";
import { RECORD_SHAPE, type Shape } from "../../base/record-shape.ts";
import { idInName } from "../../record/format/layout.ts";
import { NOT_AN_OBJECT, newerFormat } from "../../record/format/read.ts";
import { idOf } from "../../record/id.ts";
import { waitsForAnswer } from "../../record/questions/decisions.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { maskRecord } from "../../text/secrets/mask.ts";
import { mayHoldSecret } from "../../text/secrets/suspect.ts";
import { identityProblems } from "./identity-rules.ts";
import { readReferences } from "./reference-rule.ts";
import { schemaProblems } from "./schema-rule.ts";

export interface LedgerFile {
  path: string;
  bytes: Uint8Array;
  /** A link is never followed: it could lead out of the ledger. */
  isLink?: boolean;
}

export interface RuleOptions {
  ownerSchema?: (record: JsonObject) => Problem[];
  forgeHost?: string;
  /** The file is in no ledger, so its name is free. */
  loose?: boolean;
}

export interface CheckedFile {
  path: string;
  /** The id inside the file. */
  id?: string;
  record?: JsonObject;
  /** From `metadata`, so that working out back-links needs no record. */
  imported?: boolean;
  /** Whether a question waits, for the same reason. */
  asks?: boolean;
  issues: string[];
  findings: Finding[];
}

export interface ValidFile extends CheckedFile {
  id: string;
  record: JsonObject;
}

const LINK: Problem = {
  rule: "invalid-json",
  message: "The file is a symbolic link.",
  hint: "Replace it with the record itself.",
};

/** Every rule that one file can break. The writer, `check`, `sync` and the Action all come through here. */
export function checkFile({ path, bytes, isLink }: LedgerFile, options: RuleOptions = {}): CheckedFile {
  const { text, value, problems } = isLink ? { text: "", problems: [LINK] } : parseStrict(bytes);
  if (!isObject(value)) {
    return {
      path,
      issues: [],
      findings: toFindings(path, text, value === undefined ? problems : [NOT_AN_OBJECT]),
    };
  }
  const id = idOf(value);
  const newer = newerFormat(value);
  if (newer) return { path, id, issues: [], findings: toFindings(path, text, [newer]) };
  const references = readReferences(value, options.forgeHost);
  const findings = toFindings(path, text, [
    ...problems,
    ...identityProblems(value, options.loose ? undefined : path),
    ...schemaProblems(value),
    ...(options.ownerSchema?.(value) ?? []),
    ...references.problems,
    ...(mayHoldSecret(text) ? secretProblems(value) : []),
    ...misspeltProblems(value),
    ...conflictProblems(value),
  ]);
  return {
    path,
    id,
    record: value,
    imported: Boolean(asObject(value.metadata).imported),
    asks: waitsForAnswer(value),
    issues: references.issues,
    findings,
  };
}

export function isValid(file: CheckedFile): file is ValidFile {
  return file.id !== undefined && !file.findings.some(isError);
}

/** A file's session id: from its content, or from its name if it cannot be parsed. */
export function claimedId(file: Pick<CheckedFile, "id" | "path" | "record">): string | undefined {
  return file.id ?? (file.record ? undefined : idInName(file.path));
}

function secretProblems(record: JsonObject): Problem[] {
  return maskRecord(record).secrets.map(({ kind, certain, ...place }) => ({
    ...place,
    rule: certain ? "secret" : "possible-secret",
    message: `This ${certain ? "looks like" : "may be"} a secret (${kind}).`,
    hint: "Run `sessledger check --fix` to mask it. If it was ever pushed, revoke it.",
  }));
}

function conflictProblems(record: JsonObject): Problem[] {
  return asList(record.conflicts).map((conflict, index) => ({
    rule: "conflict",
    path: ["conflicts", index],
    message: `Two sides changed ${asText(asObject(conflict).pointer) ?? "one value"}; the value that lost is kept here.`,
    hint: `See both with \`sessledger settle ${idOf(record) ?? "SESSION"}\`, then add --keep or --take.`,
  }));
}

/** Real fields that happen to lie close to a known one. */
const KEPT_AS_THEY_ARE = new Set([
  "missions",
  "name",
  "note",
  "data",
  "commit",
  "decision",
  "session",
  "owners",
]);

function misspeltProblems(
  value: Json | undefined,
  { item, fields } = RECORD_SHAPE,
  path: Path = [],
  problems: Problem[] = [],
): Problem[] {
  if (item?.fields && Array.isArray(value)) {
    value.forEach((one, index) => isObject(one) && misspeltProblems(one, item, [...path, index], problems));
  }
  if (!fields || !isObject(value)) return problems;
  for (const key in value) {
    const field = fields.get(key);
    if (field?.item?.fields || field?.fields) misspeltProblems(value[key], field, [...path, key], problems);
    const meant = field ? undefined : nearMiss(key, fields);
    if (!meant) continue;
    problems.push({
      rule: "misspelt-field",
      path: [...path, key],
      onKey: true,
      message: `"${key}" is kept, but nothing reads it.`,
      hint: `If you meant "${meant}", rename it.`,
    });
  }
  return problems;
}

function nearMiss(key: string, fields: Map<string, Shape>): string | undefined {
  if (key.length > 40 || KEPT_AS_THEY_ARE.has(key)) return undefined;
  const typed = letters(key);
  return [...fields.keys()].find((field) => {
    const known = letters(field);
    const edits = distance(typed, known);
    if (known.length < 4 || edits > 2) return edits === 0;
    // Two swapped letters count as two edits.
    if (sorted(typed) === sorted(known)) return true;
    // At four letters one changed letter is usually another word: "cost", "host".
    return known.length === 4 ? edits === 1 && typed.length !== 4 : edits <= (known.length > 10 ? 2 : 1);
  });
}

const letters = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, "");
const sorted = (word: string): string => word.split("").sort().join("");
