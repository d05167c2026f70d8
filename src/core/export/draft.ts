import { entriesOf, type JsonObject, mapStrings } from "../base/json/value.ts";
import { property } from "../text/note-markdown.ts";
import { renderFrontMatter } from "./front-matter.ts";

/** A page as rendered from the record, before it is merged with the user's edits to the existing file. */
export interface Draft {
  front?: JsonObject;
  lines: string[];
  /** Not shown, but remembered in the stamp as the lines are. */
  facts?: string[];
  /** How an earlier export may have spelt a line. If the user has deleted or reworded that, the line stays out. */
  formerly?: Map<string, string[]>;
}

/** Leaves out what is undefined, and makes the text safe. */
export function properties(values: JsonObject): JsonObject {
  return mapStrings(Object.fromEntries(entriesOf(values)), property);
}

export function renderDraft({ front, lines }: Draft): string {
  return `${front ? renderFrontMatter(front) : ""}${lines.join("\n")}\n`;
}
