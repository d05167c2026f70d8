import { basename, extname, join } from "node:path";
import { utc } from "../../../core/base/dates.ts";
import { decode, encode } from "../../../core/base/json/decode.ts";
import { MAX_BYTES } from "../../../core/base/json/parse.ts";
import { compareText, type JsonObject } from "../../../core/base/json/value.ts";
import { orphanProblem } from "../../../core/ledger/check/identity-rules.ts";
import { assumeRepo } from "../../../core/ledger/check/reference-rule.ts";
import { looksLikeRecord, withOngoingFromName } from "../../../core/record/format/layout.ts";
import { type ReadRecord, readRecord } from "../../../core/record/format/read.ts";
import { idKey, idOf } from "../../../core/record/id.ts";
import { fromElsewhere, joinImported, joinReceipt } from "../../../core/record/import/imported-record.ts";
import { foldRecords } from "../../../core/record/merge/merge-records.ts";
import { toFindings } from "../../../core/text/findings/to-findings.ts";
import { maskRecord } from "../../../core/text/secrets/mask.ts";
import { attempt, isFolder, listFolder, readUpTo, realPath } from "../../../io/base/files.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import type { ReviewRoute } from "../../ledger/write/review-target.ts";
import { changedFiles, type Imported, type ImportRun, runJobs } from "./import-run.ts";

type Read = (path: string, bytes: Uint8Array) => ReadRecord;

interface JoinRule {
  join: typeof joinImported;
  route?: ReviewRoute;
}

const fromLocal = (asIfUtc: string): string => utc(Date.parse(asIfUtc.replace(/Z$/, ""))).replace(".000", "");

export function importInventory(
  run: ImportRun,
  paths: string[],
  assume: string | boolean | undefined,
): Promise<Outcome<Imported>> {
  const files = findFiles(run, paths, looksLikeRecord);
  return importFiles(run, files, { join: joinImported }, (path, bytes) => {
    const read = readRecord(bytes);
    const record = read.record && withOngoingFromName(read.record, basename(path));
    return {
      ...read,
      record: record && assumeRepo(fromElsewhere(record, fromLocal), assume === true ? record.repo : assume),
    };
  });
}

export async function importReceipts(run: ImportRun, paths: string[]): Promise<Outcome<Imported>> {
  const { readReceipt } = await import("../../../core/record/import/receipt.ts");
  const files = findFiles(run, paths, (name) => /^[^.].*\.(?:md|markdown)$/i.test(name));
  // The wrap that wrote a receipt may still be in review, and only its branch knows of it.
  return importFiles(run, files, { join: joinReceipt, route: "existing" }, (path, bytes) => {
    const { text, badOffset } = decode(bytes);
    const receipt =
      badOffset === undefined && bytes.length <= MAX_BYTES
        ? readReceipt(text, basename(path, extname(path)))
        : undefined;
    const problem = {
      rule: "schema",
      message: "This is not a receipt.",
      hint: "A receipt is UTF-8 Markdown of at most 1 MB that starts with front matter.",
    } as const;
    if (!receipt) return { text: "", problems: [problem] };
    const { record, problems } = readRecord(encode(JSON.stringify(receipt)));
    return { text: "", problems, record: record && fromElsewhere(record, fromLocal) };
  });
}

/** The originals are only read. Files of one session are folded into one record. */
function importFiles(
  run: ImportRun,
  files: string[],
  { join, route }: JoinRule,
  read: Read,
): Promise<Outcome<Imported>> {
  const { host, target, data } = run;
  const sessions = new Map<string, { id: string; records: JsonObject[]; marks: [string, string][] }>();
  for (const mark of changedFiles(run, files)) {
    const [file] = mark;
    const bytes = attempt(() => readUpTo(file, MAX_BYTES));
    const { text, record, problems } = bytes ? read(file, bytes) : { text: "", problems: [] };
    const id = idOf(record);
    if (!record || id === undefined) {
      const [finding] = toFindings(file, text, record ? [orphanProblem(record.session_id)] : problems);
      data.left_out.push({
        file,
        reason: finding
          ? `${finding.rule}${text && ` at line ${finding.line}`}: ${finding.message} ${finding.hint}`
          : "It cannot be read.",
      });
      continue;
    }
    const session = sessions.get(idKey(id)) ?? { id, records: [], marks: [] };
    session.records.push(maskRecord(record).record);
    session.marks.push(mark);
    sessions.set(idKey(id), session);
  }
  const at = utc(host.now());
  const jobs = [...sessions.values()].map(({ id, records, marks }) => {
    const incoming = foldRecords(records, at) ?? {};
    const edit = (stored: JsonObject | undefined) => ({
      record: join(stored, incoming, at),
      notices: [],
    });
    const work = async () => ({
      dryRun: target.dryRun,
      id,
      verb: "import" as const,
      route,
      seenIn: [incoming.cwd],
      edit,
    });
    return { file: marks.map(([file]) => file).join(", "), marks, work };
  });
  return runJobs(run, jobs);
}

/**
 * The files that are named, and those with a wanted name in or below a folder that is named. The shallowest come
 * first, so that a copy in a subfolder loses a clash. A subfolder that is not read is reported as left out.
 */
function findFiles(run: ImportRun, paths: string[], isWanted: (name: string) => boolean): string[] {
  const ledger = realPath(run.target.ledger.root, true);
  const leaveOut = (file: string, reason: string): void => void run.data.left_out.push({ file, reason });
  return paths.flatMap((path) => {
    if (!isFolder(path)) return [path];
    const [files, folders]: [string[], string[]] = [[], [path]];
    for (const folder of folders) {
      const entries = attempt(() => listFolder(folder));
      if (!entries) leaveOut(folder, "This folder cannot be read.");
      for (const entry of entries?.sort((a, b) => compareText(a.name, b.name)) ?? []) {
        const found = join(folder, entry.name);
        if (!entry.isDirectory() && !(entry.isSymbolicLink() && attempt(() => isFolder(found)))) {
          if (isWanted(entry.name) && (entry.isFile() || entry.isSymbolicLink())) files.push(found);
        } else if (entry.name === ".git" || realPath(found, true) === ledger) continue;
        else if (entry.isSymbolicLink() || entry.name.startsWith(".") || entry.name === "node_modules") {
          leaveOut(found, "A linked folder, a hidden one or node_modules is read only when you name it.");
        } else folders.push(found);
      }
    }
    return files;
  });
}
