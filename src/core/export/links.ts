import { baseName, nameKey, withoutExtension } from "./names.ts";

const LINK = /\[\[([^[\]|#\n]+)(?:[|#][^[\]\n]*)?\]\]|\]\(<?([^()#<>\n]+\.md)/g;

/** Makes wiki links as Obsidian does: by name, or by path where two notes share the name. */
export function linker(paths: string[]): (path: string) => string {
  const counts = new Map<string, number>();
  for (const key of [...new Set(paths)].map(linkKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (path) => `[[${(counts.get(linkKey(path)) ?? 0) > 1 ? withoutExtension(path) : baseName(path)}]]`;
}

export function linkKey(path: string): string {
  return nameKey(baseName(path));
}

/** The keys of the notes that a text links to. */
export function linkedFrom(text: string): string[] {
  return [...text.matchAll(LINK)].map(([, wiki, url = ""]) =>
    // In a table, the bar before a link's label has a backslash.
    linkKey(wiki?.replace(/\\$/, "").trim() ?? decoded(url)),
  );
}

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
