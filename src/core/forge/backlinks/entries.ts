import { type CheckedFile, isValid } from "../../ledger/check/check-file.ts";
import { MAX_BACKLINKS } from "../../ledger/check/reference-rule.ts";
import { idInName } from "../../record/format/layout.ts";
import { idKey } from "../../record/id.ts";
import { fileUrl, type LedgerSite } from "../../text/forge-markdown.ts";
import { issueKey } from "../../text/references/references.ts";

/** One session's lines in a back-link. */
export interface BacklinkEntry {
  id: string;
  url: string;
  day: string | undefined;
  /** Link, status and date. */
  facts: string;
  text: string;
}

/** Reads back what `renderBacklink` wrote. The comment is the one place that still knows what a broken record said. */
export function entriesOfComment(body: string): BacklinkEntry[] {
  return body
    .replaceAll("\r", "")
    .trimEnd()
    .split(/\n(?=- )/)
    .flatMap((text) => {
      const facts = /^- (?:.*<br>)?(.*)/.exec(text)?.[1] ?? "";
      const [, id, url] = /^\[`([^`]+)`\]\(([^)]+)\)/.exec(facts) ?? [];
      return id && url ? [{ id, url, day: /\d{4}-\d\d-\d\d$/.exec(facts)?.[0], facts, text }] : [];
    });
}

/** Why an entry stays although its session is not among those that back-link the issue. */
export type KeepTest = (entry: BacklinkEntry, issue: string) => "invalid" | "past-limit" | undefined;

export function keepTest(site: LedgerSite, files: CheckedFile[]): KeepTest {
  const valid = new Map(files.filter(isValid).map((file) => [idKey(file.id), file]));
  const invalid = files.filter((file) => !isValid(file));
  // The fault may be in the id itself, or the file may not be named after it.
  const ids = new Set(invalid.flatMap(({ id, path }) => [id ?? [], idInName(path) ?? []].flat().map(idKey)));
  const urls = new Set(invalid.map(({ path }) => fileUrl(site, path)));
  return ({ id, url }, issue) => {
    const file = valid.get(idKey(id));
    if (!file) return ids.has(idKey(id)) || urls.has(url) ? "invalid" : undefined;
    return file.issues.slice(MAX_BACKLINKS).map(issueKey).includes(issue) ? "past-limit" : undefined;
  };
}
