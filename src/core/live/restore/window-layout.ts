// tmux describes a window's layout as a tree of cells. Up to 3.7 that is a text such as
// `f91d,120x40,0,0{60x40,0,0,0,59x40,61,0,1}`, and from 3.8 on it is JSON. tmux 3.7 has floating panes, which it puts
// among the tiled ones and again in a last `<…>`, and it refuses such a text when given it back.
import { asList, asObject, asText, type Json, parseObject } from "../../base/json/value.ts";

export interface Box {
  width: number;
  height: number;
  x: number;
  y: number;
}

interface Cell extends Box {
  /** The number in a pane's id. Only a cell without children has it. */
  pane?: string;
  sideBySide?: boolean;
  floats?: boolean;
  children: Cell[];
}

export interface WindowLayout {
  /** For `select-layout`: the tiled panes alone, in the form that every tmux takes. */
  tiled: string;
  /** For `new-pane`, by pane id. */
  floating: Map<string, Box>;
}

const MAX_DEPTH = 100;

/** Nothing for a text that is no layout, or that has no tiled pane. */
export function readWindowLayout(text: string): WindowLayout | undefined {
  const isJson = text.startsWith("{");
  const root = isJson ? fromJson(parseObject(text)?.L, 0) : fromText(text);
  const floats: Cell[] = [];
  const tiled = root && withoutFloats(root, floats);
  if (!tiled) return undefined;
  // A cell is a pane's inside. The releases that print JSON count the border in what `new-pane` is given.
  const border = isJson ? 1 : 0;
  const boxOf = ({ width, height, x, y }: Box): Box => ({
    width: width + 2 * border,
    height: height + 2 * border,
    x: x - border,
    y: y - border,
  });
  const body = toText(tiled);
  return {
    tiled: `${checksum(body)},${body}`,
    floating: new Map(floats.map((cell) => [`%${cell.pane}`, boxOf(cell)])),
  };
}

function fromText(text: string): Cell | undefined {
  const [, tree = "", listed = ""] = /^[\da-f]{4},([^<]+)(?:<(.*)>)?$/.exec(text) ?? [];
  const floating = new Set([...listed.matchAll(/x\d+,-?\d+,-?\d+,(\d+)/g)].map(([, pane]) => pane));
  const head = /(\d+)x(\d+),(-?\d+),(-?\d+)(?:([{[])|,(\d+))/y;
  let at = 0;
  const readCell = (depth: number): Cell | undefined => {
    head.lastIndex = at;
    const [whole, width, height, x, y, bracket, pane] = head.exec(tree) ?? [];
    if (!whole || depth > MAX_DEPTH) return undefined;
    at += whole.length;
    const box = { width: Number(width), height: Number(height), x: Number(x), y: Number(y) };
    if (!bracket) return { ...box, pane, floats: floating.has(pane), children: [] };
    const children: Cell[] = [];
    do {
      const child = readCell(depth + 1);
      if (!child) return undefined;
      children.push(child);
    } while (tree[at++] === ",");
    return { ...box, sideBySide: bracket === "{", children };
  };
  const root = readCell(0);
  return at === tree.length ? root : undefined;
}

function fromJson(value: Json | undefined, depth: number): Cell | undefined {
  const { t: type, w, h, x, y, c, I: id, z } = asObject(value);
  if (![w, h, x, y].every(Number.isSafeInteger) || depth > MAX_DEPTH) return undefined;
  const box = { width: Number(w), height: Number(h), x: Number(x), y: Number(y) };
  const pane = /^%(\d+)$/.exec(asText(id) ?? "")?.[1];
  if (pane) return { ...box, pane, floats: z !== undefined, children: [] };
  const children = asList(c).map((child) => fromJson(child, depth + 1));
  return children.every((child) => child !== undefined)
    ? { ...box, sideBySide: type === "h", children }
    : undefined;
}

/** Moves the floating panes to `floats`. A cell that is left with one child gives way to it. */
function withoutFloats(cell: Cell, floats: Cell[]): Cell | undefined {
  if (cell.floats) floats.push(cell);
  if (cell.pane !== undefined) return cell.floats ? undefined : cell;
  const [start, length, breadth] = cell.sideBySide
    ? (["x", "width", "height"] as const)
    : (["y", "height", "width"] as const);
  const children: Cell[] = [];
  let next = cell[start];
  for (const child of cell.children) {
    // tmux 3.7 does not list a zoomed pane as floating. It is told by not lining up with its neighbour.
    const isLoose = child.pane !== undefined && (child[start] !== next || child[breadth] !== cell[breadth]);
    const kept = withoutFloats({ ...child, floats: child.floats || isLoose }, floats);
    if (!kept) continue;
    children.push(kept);
    next += kept[length] + 1;
  }
  return children.length > 1 ? { ...cell, children } : children[0];
}

function toText({ width, height, x, y, pane, sideBySide, children }: Cell): string {
  const [head, inner] = [`${width}x${height},${x},${y}`, children.map(toText).join()];
  if (pane !== undefined) return `${head},${pane}`;
  return sideBySide ? `${head}{${inner}}` : `${head}[${inner}]`;
}

/** BSD's 16-bit sum, which tmux checks. */
function checksum(text: string): string {
  let sum = 0;
  for (const character of text) sum = ((sum >> 1) + ((sum & 1) << 15) + character.charCodeAt(0)) & 0xffff;
  return sum.toString(16).padStart(4, "0");
}
