import { type Finding } from "../../base/finding.ts";
import { groupBy } from "../../base/group.ts";
import { idKey } from "../../record/id.ts";
import { removedIn } from "../../record/removal.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { type CheckedFile, claimedId } from "./check-file.ts";

export function groupById<File extends { id?: string }>(files: File[]): Map<string, File[]> {
  return groupBy(files, ({ id }) => id && idKey(id));
}

/** Adds `duplicate-record` to every file that shares its id. `textOf` serves to place the finding. */
export function withDuplicates(
  files: CheckedFile[],
  textOf: (path: string) => string = () => "",
): CheckedFile[] {
  const groups = groupById(files);
  return files.map((file) => {
    const group = groups.get(idKey(file.id ?? "")) ?? [];
    const other = group.find((one) => one !== file);
    if (!other) return file;
    const found = toFindings(file.path, textOf(file.path), [
      {
        rule: "duplicate-record",
        path: ["session_id"],
        message: `${other.path} holds the same session.`,
        hint: "Run `sessledger check --fix` to fold them into one.",
      },
    ]);
    return { ...file, record: file.record, findings: [...file.findings, ...found] };
  });
}

export function allowsRemoval(commitMessages: string, id: string): boolean {
  return removedIn(commitMessages).includes(idKey(id));
}

/** The earlier files whose session is in none of the present ones. */
export function droppedFiles(
  earlier: CheckedFile[],
  present: CheckedFile[],
): (CheckedFile & { id: string })[] {
  if (earlier.length === 0) return [];
  const ids = new Set(present.map((file) => idKey(claimedId(file) ?? "")));
  // A file that can no longer be read is a fault of its own, and may well hold its session still.
  const paths = new Set(earlier.map(({ path }) => path));
  const unreadable = new Set(
    present.filter((file) => paths.has(file.path) && !file.record).map((file) => file.path),
  );
  return earlier.flatMap((file) => {
    const id = claimedId(file);
    return id === undefined || ids.has(idKey(id)) || unreadable.has(file.path) ? [] : [{ ...file, id }];
  });
}

export function removalFindings({ path, id }: { path: string; id: string }): Finding[] {
  return toFindings(path, "", [
    {
      rule: "record-removed",
      message: `The record of ${id} is gone from the ledger.`,
      hint: `Bring it back from git history. To remove it on purpose, run \`sessledger remove ${id}\`, or end the commit message with the line "Removes: ${id}".`,
    },
  ]);
}
