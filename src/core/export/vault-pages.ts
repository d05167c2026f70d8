import { baseName, nameKey, withoutExtension } from "./names.ts";
import { ownPages, type Page, shortestFirst } from "./pages.ts";
import type { PageKind } from "./stamp.ts";
import { hubName, type VaultSettings } from "./vault-settings.ts";

/** The pages of a vault that an export reads and writes. */
export interface VaultPages {
  /** By the key of the session's id. */
  notes: Map<string, Page>;
  hub: Page;
  handoff: Page;
  archive: Page;
  /** The user's own notes, to which a task may have been moved. */
  others: Page[];
  all: Page[];
  notices: string[];
}

export function vaultPages(pages: Page[], settings: VaultSettings): VaultPages {
  const own = ownPages(pages, [
    (path) => path.slice(0, path.lastIndexOf("/") + 1) === settings.folder,
    (path) => baseName(path).startsWith(settings.session_prefix) && /\d{4}-\d\d-\d\d /.test(baseName(path)),
  ]);
  const keys = pages.map(({ path }) => nameKey(`/${path}`));
  /** The note of the configured name, in any folder, or else the one that was renamed. */
  const find = (kind: PageKind, name: string, newPath: string): Page => {
    const [renamed, ending] = [own.of(kind).get(""), nameKey(`/${name}.md`)];
    const named = pages.filter((_, at) => keys[at]?.endsWith(ending));
    return named.find((page) => page === renamed) ?? shortestFirst(named)[0] ?? renamed ?? { path: newPath };
  };
  const place = (name: string): string => `${name.includes("/") ? "" : settings.folder}${name}.md`;
  const handoff = find("tasks", settings.handoff_note, place(settings.handoff_note));
  const archive = find(
    "archive",
    `${baseName(handoff.path)} Archive`,
    `${withoutExtension(handoff.path)} Archive.md`,
  );
  return {
    notes: own.of("note"),
    hub: find("hub", hubName(settings), place(hubName(settings))),
    handoff,
    archive,
    others: own.foreign.filter((page) => page !== handoff && page !== archive),
    all: pages,
    notices: own.notices,
  };
}
