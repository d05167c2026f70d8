import { wordProperty } from "./front-matter.ts";
import { linkedFrom, linkKey } from "./links.ts";
import { baseName } from "./names.ts";
import type { Change, Page } from "./pages.ts";
import type { VaultSettings } from "./vault-settings.ts";

export interface Orphan {
  path: string;
  reason: "unlinked" | "no-record";
}

/** Session notes, whoever wrote them, to which no other note will link. */
export function unlinkedNotes(
  pages: Page[],
  changes: Change[],
  { session_prefix: prefix }: VaultSettings,
): Orphan[] {
  const texts = new Map(pages.map(({ path, text = "" }) => [path, text]));
  for (const { path, after, fault } of changes) if (after !== undefined && !fault) texts.set(path, after);
  const linked = new Set(
    [...texts].flatMap(([path, text]) => {
      const self = linkKey(path);
      return linkedFrom(text).filter((key) => key !== self);
    }),
  );
  return [...texts].flatMap(([path, text]) => {
    const isSession = wordProperty(text, "session_id") ?? (prefix && baseName(path).startsWith(prefix));
    return isSession && !linked.has(linkKey(path)) ? { path, reason: "unlinked" } : [];
  });
}
