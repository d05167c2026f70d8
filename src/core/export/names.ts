import { encode } from "../base/json/decode.ts";
import { oneLine, shorten } from "../base/text.ts";
import type { SessionSummary } from "../record/session/summary.ts";

const MAX_CHARACTERS = 70;
/** A file name has 255 bytes, and the prefix, the day and a number need theirs. */
const MAX_BYTES = 140;

export const dayLabel = ({ day }: SessionSummary): string => day ?? "undated";

export const titleLabel = ({ title }: SessionSummary): string => title ?? "Untitled";

function clipped(words: string): string {
  let text = shorten(oneLine(words), MAX_CHARACTERS);
  while (encode(text).length > MAX_BYTES) text = shorten(text, text.length - 1);
  return text.replace(/…$/, "").trim() || "untitled";
}

/** Without what breaks a wiki link, or what Windows, macOS or Android refuses in a file name. */
export function noteTopic(title: string): string {
  return clipped(
    title
      .normalize("NFC")
      .replace(/["`]/g, "'")
      .replace(/[#./\\|^:[\]*?<>\p{Cs}\p{Noncharacter_Code_Point}]|%{2,}/gu, " "),
  );
}

/** Words joined by hyphens, so that the name needs no quoting in a shell. */
export function logTopic(title: string): string {
  const words = title
    .toLowerCase()
    .normalize("NFC")
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}\p{M}\p{So}\p{Emoji_Modifier}\u200D]/gu, " ");
  return clipped(words).replaceAll(" ", "-");
}

/** Names with one key are one file on a disk that ignores letter case and Unicode form. */
export function nameKey(name: string): string {
  return name.normalize("NFD").toUpperCase().toLowerCase();
}

export function withoutExtension(path: string): string {
  return path.replace(/\.md$/i, "");
}

export function baseName(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf("/") + 1));
}

/** Hands out names that no file has. `spell` gives the names that the nth try would need. */
export function nameGiver(paths: string[]): (spell: (nth: number) => string[]) => string[] {
  const taken = new Set(paths.map((path) => nameKey(baseName(path))));
  const lastTry = new Map<string, number>();
  return (spell) => {
    const first = nameKey(spell(1).join("/"));
    let nth = lastTry.get(first) ?? 1;
    while (spell(nth).some((name) => taken.has(nameKey(name)))) nth++;
    lastTry.set(first, nth);
    for (const name of spell(nth)) taken.add(nameKey(name));
    return spell(nth);
  };
}
