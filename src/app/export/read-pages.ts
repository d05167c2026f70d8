import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "../../core/base/json/decode.ts";
import type { Page } from "../../core/export/pages.ts";
import { attempt, listFolder, statOf } from "../../io/base/files.ts";

/** The text keeps its byte-order mark, so that writing it back gives the same bytes. */
export function readPage(folder: string, path: string): Page {
  const stats = attempt(() => statOf(join(folder, path)));
  if (!stats) return { path };
  if (!stats.isFile()) {
    const what = stats.isSymbolicLink() ? "a symbolic link, which is never followed" : "not a plain file";
    return { path, fault: `it is ${what}. Put a file in its place` };
  }
  return readPlainFile(folder, path);
}

function readPlainFile(folder: string, path: string): Page {
  const bytes = attempt(() => readFileSync(join(folder, path)));
  if (!bytes && !attempt(() => statOf(join(folder, path)))) return { path };
  if (!bytes) return { path, fault: "it cannot be read. Mend its permissions" };
  if (isUtf8(bytes) && !bytes.includes(0)) return { path, text: bytes.toString() };
  return { path, text: decode(bytes).text, fault: "it is not UTF-8 text. Save it as UTF-8" };
}

/** Every Markdown file below a folder. Hidden folders, such as Obsidian's trash, and links are not entered. */
export function readPages(folder: string, inner = ""): Page[] {
  const list = () => listFolder(join(folder, inner));
  // A folder such as lost+found may be closed to the user, and then holds none of their notes.
  return ((inner ? attempt(list) : list()) ?? []).flatMap((entry) => {
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    const path = inner + entry.name;
    return [
      ...(/\.md$/i.test(path) ? [(entry.isFile() ? readPlainFile : readPage)(folder, path)] : []),
      ...(entry.isDirectory() ? readPages(folder, `${path}/`) : []),
    ];
  });
}
