import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "../../core/export/pages.ts";
import type { Selection } from "../../core/export/selection.ts";
import { identityOf } from "../../core/export/stamp.ts";
import { updatePage } from "../../core/export/update-page.ts";
import { idKey } from "../../core/record/id.ts";
import { readRefs } from "../../io/git/refs.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { markedIds } from "../ledger/removal/removals.ts";
import { readPage, readPages } from "./read-pages.ts";
import { pageWriter } from "./write-pages.ts";

const REMOVED = "This session was removed from the ledger.";

/**
 * The pages in a folder, once those of removed sessions have lost all that an export wrote. A page that holds nothing
 * else is deleted. A record that is merely missing or unreadable keeps its pages.
 */
export async function readPagesAfterRemovals(
  ledger: Ledger,
  folder: string,
  { sessions }: Selection,
  dryRun: boolean | undefined,
): Promise<{ pages: Page[]; notices: string[] }> {
  const [found, repo] = [readPages(folder), await ledger.repository()];
  const removed = new Set(repo && (await markedIds(repo, (await readRefs(repo)).head)));
  for (const { id } of sessions) removed.delete(idKey(id));
  if (removed.size === 0) return { pages: found, notices: [] };
  const writer = pageWriter(ledger.host, folder, dryRun);
  const notices: string[] = [];
  const pages = found.flatMap((page): Page[] => {
    const { path, text, fault } = page;
    const identity = identityOf(text ?? "");
    if (!identity?.id || !removed.has(idKey(identity.id))) return [page];
    const draft = { front: { session_id: identity.id }, lines: [REMOVED] };
    const change = updatePage(page, identity, draft);
    const isAllOurs = !fault && sameLines(change.after, updatePage({ path }, identity, draft).after);
    if (isAllOurs && readPage(folder, path).text === text) {
      if (!dryRun) rmSync(join(folder, path));
      notices.push(`${path} ${dryRun ? "would be" : "is"} deleted, since its session was removed.`);
      return [];
    }
    if (change.after === text) return [page];
    const isWritten = writer.write(change);
    notices.push(
      isWritten
        ? `${path} keeps only its name and your own lines, since its session was removed.`
        : `${path} tells of a removed session, and cannot be changed. Delete it.`,
    );
    return [isWritten ? { path, text: change.after } : page];
  });
  return { pages, notices };
}

function sameLines(one = "", other = ""): boolean {
  const lines = (text: string): string => text.split(/\s*\n/).filter(Boolean).sort().join("\n");
  return lines(one) === lines(other);
}
