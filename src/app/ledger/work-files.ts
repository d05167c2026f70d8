import { type CheckedFile, checkFile, type LedgerFile } from "../../core/check/check-file.ts";
import { withDuplicates } from "../../core/check/ledger-rules.ts";
import { decode } from "../../core/json/decode.ts";
import { listLedgerFiles, readLedgerFile, readLedgerPath } from "../../io/record-files.ts";
import type { Rulebook } from "./rulebook.ts";

/** The records on disk, hand edits included, one at a time. */
export function* workFiles(root: string, book: Rulebook): Generator<LedgerFile> {
  for (const found of listLedgerFiles(root)) {
    const file = book.isRecordPath(found.path) ? readLedgerFile(root, found) : undefined;
    if (file) yield file;
  }
}

/** Each file judged by itself. */
export function checkWorkFiles(root: string, book: Rulebook): CheckedFile[] {
  return Array.from(workFiles(root, book), (file) => checkFile(file, book.rules));
}

export function withWorkDuplicates(root: string, files: CheckedFile[]): CheckedFile[] {
  return withDuplicates(files, (path) => decode(readLedgerPath(root, path)?.bytes ?? new Uint8Array()).text);
}
