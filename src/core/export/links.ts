import { groupBy } from "../base/group.ts";
import { baseName, nameKey, withoutExtension } from "./names.ts";

const LINK = /\[\[([^[\]|#\n]+)(?:[|#][^[\]\n]*)?\]\]|\]\(<?([^()#<>\n]+\.md)/g;

/** Makes wiki links as Obsidian does: by name, or by path where two notes share the name. */
export function linker(paths: string[]): (path: string) => string {
  const byKey = groupBy(new Set(paths), linkKey);
  return (path) =>
    `[[${(byKey.get(linkKey(path))?.length ?? 0) > 1 ? withoutExtension(path) : baseName(path)}]]`;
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

// Record text is escaped as a whole. A vault's notes then get back the links that its writer meant.

/** Not after another sign, as in an embed, `list[[1]]` or `app/[[slug]]`, nor before what would make it a web link. */
const ESCAPED_LINK = /(?<=(?:^|\s)[("'“‘]{0,3})\\\[\\\[([^\\[\]`^<>]+)\]\](?![(\]])/;
/** Code, whether its backticks were escaped or not, and any other escape. */
const PASSED_OVER = /\\`.*?\\`|\\.|(?<ticks>`+).*?\k<ticks>/;
const PARTS = new RegExp(`${ESCAPED_LINK.source}|${PASSED_OVER.source}`, "g");

/** Not a shell's `[[ -f x ]]`, a nested list of numbers, a path out of the vault, or words that needed escaping. */
const isNoteName = (name: string): boolean => /\p{L}/u.test(name) && !/^[\s./]|\s$|\.\.|&\w+;/.test(name);

/** Turns `[[Redis]]` back into a link, in a line of escaped record text. */
export function withWikilinks(line: string): string {
  if (!line.includes("\\[\\[")) return line;
  return line.replace(PARTS, (part, name: string | undefined) =>
    name !== undefined && isNoteName(name) ? `[[${name}]]` : part,
  );
}
