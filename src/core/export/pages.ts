import { compareText } from "../base/json/value.ts";
import { idKey } from "../record/id.ts";
import { identityOf, type PageKind } from "./stamp.ts";

/** A Markdown file in the destination. */
export interface Page {
  /** Inside the destination, with forward slashes. */
  path: string;
  /** Absent for a file that does not exist yet. */
  text?: string;
  /** Why it cannot be edited, and what to do about that. */
  fault?: string;
}

/** What an export wants of one file. With a `fault`, the file is left as it is. */
export interface PageChange {
  path: string;
  before?: string;
  after?: string;
  fault?: string;
}

export function changeTo({ path, text, fault }: Page, after: string): PageChange {
  return { path, before: text, after, fault: after === text ? undefined : fault };
}

/** The original comes before its copies, which get longer names. */
export function shortestFirst(pages: Page[]): Page[] {
  return pages.toSorted((a, b) => a.path.length - b.path.length || compareText(a.path, b.path));
}

interface OwnPages {
  /** By the key of the session's id, which is empty for a page about no one session. */
  of(kind: PageKind): Map<string, Page>;
  /** The pages that no export wrote. */
  foreign: Page[];
  notices: string[];
}

/**
 * The pages that earlier exports wrote, wherever they are now and whatever they are called. Of a page and its copies,
 * the original is the one that has most of `signs`: what the export itself would have given it.
 */
export function ownPages(pages: Page[], signs: ((path: string) => boolean)[]): OwnPages {
  const kinds = new Map<string, Map<string, Page>>();
  const [foreign, notices]: [Page[], string[]] = [[], []];
  const likeness = ({ path }: Page): number => signs.filter((has) => has(path)).length;
  for (const page of shortestFirst(pages).sort((a, b) => likeness(b) - likeness(a))) {
    const { kind, id = "" } = identityOf(page.text ?? "") ?? {};
    if (kind === undefined) {
      foreign.push(page);
      continue;
    }
    const found = kinds.get(kind) ?? new Map<string, Page>();
    kinds.set(kind, found);
    const original = found.get(idKey(id));
    if (!original) found.set(idKey(id), page);
    else if (id) notices.push(`${page.path} is a copy of ${original.path}, and is not updated.`);
  }
  return { of: (kind) => kinds.get(kind) ?? new Map<string, Page>(), foreign, notices };
}
