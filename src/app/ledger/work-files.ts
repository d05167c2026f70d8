import type { Finding } from "../../core/base/finding.ts";
import { decode } from "../../core/base/json/decode.ts";
import { parseStrict } from "../../core/base/json/parse.ts";
import { asObject, type JsonObject } from "../../core/base/json/value.ts";
import { type CheckedFile, checkFile, type LedgerFile } from "../../core/ledger/check/check-file.ts";
import { withDuplicates } from "../../core/ledger/check/ledger-rules.ts";
import { readLedgerFile, readLedgerPath } from "../../io/base/record-files.ts";
import type { Rulebook } from "./rulebook.ts";
import { recordFiles } from "./rulebook.ts";

/** The records on disk, hand edits included, one at a time. */
export function* workFiles(root: string, book: Rulebook): Generator<LedgerFile> {
  for (const found of recordFiles(root, book)) {
    const file = readLedgerFile(root, found);
    if (file) yield file;
  }
}

/** A check result that rereads its record on demand, since 100,000 records would fill the memory. */
class CheckedOnDisk implements CheckedFile {
  readonly path: string;
  readonly id: string | undefined;
  readonly imported: boolean | undefined;
  readonly asks: boolean | undefined;
  readonly issues: string[];
  readonly findings: Finding[];
  /** Absent when the file holds no record. */
  readonly #root: string | undefined;
  #record: JsonObject | undefined;

  constructor(root: string, checked: CheckedFile) {
    this.path = checked.path;
    this.id = checked.id;
    this.imported = checked.imported;
    this.asks = checked.asks;
    this.issues = checked.issues;
    this.findings = checked.findings;
    this.#root = checked.record && root;
  }

  get record(): JsonObject | undefined {
    const file = this.#record || this.#root === undefined ? undefined : readLedgerPath(this.#root, this.path);
    return (this.#record ??= file && asObject(parseStrict(file.bytes).value));
  }
}

/** Each file checked by itself. It reads them all, and never trusts the catalogue. */
export function checkWorkFiles(root: string, book: Rulebook): CheckedFile[] {
  return Array.from(workFiles(root, book), (file) => new CheckedOnDisk(root, checkFile(file, book.rules)));
}

export function withWorkDuplicates(root: string, files: CheckedFile[]): CheckedFile[] {
  return withDuplicates(files, (path) => decode(readLedgerPath(root, path)?.bytes ?? new Uint8Array()).text);
}
