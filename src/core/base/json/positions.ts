import { type Node, parseTree } from "jsonc-parser";
import type { Path } from "./value.ts";

export interface TextPosition {
  path?: Path;
  /** Point at the key, not at its value. */
  onKey?: boolean;
  /** An offset into the string at `path`, or into the whole text when there is no path. */
  offset?: number;
}

interface Position {
  line: number;
  column: number;
}

/** Turns places into lines and columns. The text is parsed only when the first one is asked for. */
export function positionsIn(text: string): (place: TextPosition) => Position {
  let root: Node | undefined;
  return ({ path, onKey, offset }) => {
    if (!path) return positionAt(text, offset ?? 0);
    root ??= parseTree(text, [], { allowTrailingComma: true });
    const node = root && nearestNode(root, path);
    if (!node) return { line: 1, column: 1 };
    if (onKey && node.parent?.type === "property") return positionAt(text, node.parent.offset);
    const inString = node.type === "string" && offset !== undefined;
    return positionAt(text, inString ? sourceOffset(text, node, offset) : node.offset);
  };
}

export function positionAt(text: string, offset: number): Position {
  let line = 1;
  let lineStart = 0;
  for (const end of text.slice(0, offset).matchAll(/\r\n?|\n/g)) {
    line++;
    lineStart = end.index + end[0].length;
  }
  return { line, column: offset - lineStart + 1 };
}

function nearestNode(root: Node, path: Path): Node {
  let node = root;
  for (const step of path) {
    const child = node.type === "array" ? node.children?.[Number(step)] : member(node, String(step));
    if (!child) break;
    node = child;
  }
  return node;
}

// The writer mends the letter case of keys before it checks, so its paths can differ from the text.
function member(node: Node, key: string): Node | undefined {
  const nameOf = (property: Node): string => String(property.children?.[0]?.value);
  const properties = node.children ?? [];
  const found =
    properties.findLast((property) => nameOf(property) === key) ??
    properties.find((property) => nameOf(property).trim().toLowerCase() === key);
  return found?.children?.[1];
}

/** Escapes take more characters in the source than in the value. */
function sourceOffset(text: string, node: Node, valueOffset: number): number {
  let at = node.offset + 1;
  for (let seen = 0; seen < valueOffset && at < node.offset + node.length - 1; seen++) {
    at += text[at] !== "\\" ? 1 : text[at + 1] === "u" ? 6 : 2;
  }
  return at;
}
