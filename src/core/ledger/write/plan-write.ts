import { timeOf } from "../../base/dates.ts";
import { type Finding } from "../../base/finding.ts";
import { encode } from "../../base/json/decode.ts";
import { parseStrict } from "../../base/json/parse.ts";
import { asText, compareText, type JsonObject, sameJson } from "../../base/json/value.ts";
import { knownRepo } from "../../record/facts/apply-facts.ts";
import { type Layout, pathFor, usualPaths, withOngoingFromName } from "../../record/format/layout.ts";
import { readRecord } from "../../record/format/read.ts";
import { serialise } from "../../record/format/serialise.ts";
import { idOf } from "../../record/id.ts";
import { foldRecords } from "../../record/merge/merge-records.ts";
import { keepAnswersThroughMasking } from "../../record/questions/wording.ts";
import { enforceWithoutWords } from "../../record/without-words.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { maskRecord, type PlacedSecret } from "../../text/secrets/mask.ts";
import {
  type CheckedFile,
  checkFile,
  isValid,
  type LedgerFile,
  type RuleOptions,
} from "../check/check-file.ts";
import { assumeRepo } from "../check/reference-rule.ts";

interface StoredRecord {
  /** Absent when there is no file, or when one cannot be read; `findings` then says why. */
  record?: JsonObject;
  /** The place of the file that won, where there are several. */
  path?: string;
  findings: Finding[];
}

/** One session's files as one record. Duplicates are folded: the best-named file, then the latest, wins a clash. */
export function readStored(files: LedgerFile[], at: string): StoredRecord {
  const read = files.map(({ path, bytes }) => ({ path, ...readRecord(bytes) }));
  const findings = read.flatMap(({ path, text, problems }) => toFindings(path, text, problems));
  if (findings.length > 0) return { findings };
  const versions = read.map(({ path, record = {} }) => ({
    path,
    record: withOngoingFromName(record, path),
    wellNamed: Number(usualPaths(asText(record.session_id) ?? "").includes(path.toLowerCase())),
    time: timeOf(record.last_activity_at) ?? 0,
  }));
  versions.sort((a, b) => b.wellNamed - a.wellNamed || b.time - a.time || compareText(b.path, a.path));
  return {
    record: foldRecords(
      versions.map(({ record }) => record),
      at,
    ),
    path: versions[0]?.path,
    findings,
  };
}

interface Destination {
  layout: Layout;
  rules: RuleOptions;
  /** Where the record rests now. */
  path?: string;
}

export interface PlannedFile extends CheckedFile, LedgerFile {
  record: JsonObject;
  masked: PlacedSecret[];
}

/** Mask, name, serialise, validate: the last steps of every write. */
export function planFile(unmasked: JsonObject, { layout, rules, path: current }: Destination): PlannedFile {
  const { record: masked, secrets } = maskRecord(unmasked);
  const record = enforceWithoutWords(keepAnswersThroughMasking(unmasked, masked));
  const path = pathFor(asText(record.session_id) ?? "", record, layout, current);
  const bytes = encode(serialise(record));
  return { ...checkFile({ path, bytes }, rules), bytes, record, masked: secrets };
}

/** True when writing would change no more than spacing or key order. */
export function changesNothing(planned: PlannedFile, [file, ...others]: LedgerFile[]): boolean {
  return (
    others.length === 0 &&
    file?.path === planned.path &&
    sameJson(parseStrict(file.bytes).value, planned.record)
  );
}

export interface Mended extends LedgerFile {
  id?: string;
  valid: boolean;
}

interface MendOptions extends Destination {
  /** A repository, or true for the record's own. */
  assume?: string | boolean;
  at: string;
}

/** The one clean file for a session's files, or nothing when no mending is both certain and needed. */
export function mend(files: LedgerFile[], options: MendOptions): Mended | undefined {
  const stored = readStored(files, options.at);
  if (!stored.record || !stored.path) return undefined;
  const { assume, rules } = options;
  const record = assumeRepo(stored.record, assume === true ? knownRepo(stored.record) : assume);
  const named = planFile(record, { ...options, path: stored.path });
  // An orphan has no name to take, and a file outside a ledger needs none.
  const path = idOf(named.record) === undefined || rules.loose ? stored.path : named.path;
  const planned = { ...named, path };
  if (changesNothing(planned, files)) return undefined;
  return { path, bytes: planned.bytes, id: planned.id, valid: isValid(checkFile(planned, rules)) };
}
