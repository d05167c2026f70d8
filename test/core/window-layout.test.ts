import fc from "fast-check";
import { expect, it } from "vitest";
import { readWindowLayout } from "../../src/core/live/restore/window-layout.ts";

const TWO = "f91d,120x40,0,0{60x40,0,0,0,59x40,61,0,1}";
const BOX = { width: 28, height: 8, x: 21, y: 11 };
const pane = (id, w, h, x, y, more = {}) => ({ t: "p", w, h, x, y, i: id, I: `%${id}`, ...more });

it.each([
  ["listed at the end", "e741,120x40,0,0{60x40,0,0,0,59x40,61,0,1,28x8,21,11,2}<28x8,21,11,2>"],
  ["not listed, as while it is zoomed", "0000,120x40,0,0{60x40,0,0,0,59x40,61,0,1,28x8,21,11,2}"],
  ["first in the tree", "0000,120x40,0,0{28x8,21,11,2,60x40,0,0,0,59x40,61,0,1}<28x8,21,11,2>"],
  [
    "beside a tiled pane alone",
    "0000,120x40,0,0{60x40,0,0[60x40,0,0,0,28x8,21,11,2],59x40,61,0,1}<28x8,21,11,2>",
  ],
])("takes a floating pane out of the layout: %s", (_, text) => {
  expect(readWindowLayout(text)).toEqual({ tiled: TWO, floating: new Map([["%2", BOX]]) });
});

it("knows a listed pane to float, also where it would fit among the tiled", () => {
  const text = "0000,120x40,0,0{30x40,0,0,2,60x40,0,0,0,59x40,61,0,1}<30x40,0,0,2>";
  expect(readWindowLayout(text).tiled).toBe(TWO);
});

it("reads a layout in JSON, and counts a floating pane's border", () => {
  const c = [pane(0, 60, 40, 0, 0), pane(1, 59, 40, 61, 0, { a: true }), pane(2, 28, 8, 21, 11, { z: 0 })];
  expect(readWindowLayout(JSON.stringify({ V: 2, L: { t: "h", w: 120, h: 40, x: 0, y: 0, c } }))).toEqual({
    tiled: TWO,
    floating: new Map([["%2", { width: 30, height: 10, x: 20, y: 10 }]]),
  });
});

it("gives nothing for what is no layout, or has no tiled pane", () => {
  const deep = `0000,${"1x1,0,0{".repeat(50_000)}`;
  for (const text of ["", "tiled", "{}", `${TWO};`, TWO.slice(0, -1), deep, "0000,9x9,1,1,0<9x9,1,1,0>"]) {
    expect(readWindowLayout(text)).toBeUndefined();
  }
});

it("gives tmux nothing but a layout, however the text is damaged", () => {
  fc.assert(
    fc.property(fc.nat(TWO.length), fc.nat(3), fc.string(), (at, cut, added) => {
      const { tiled = TWO } = readWindowLayout(TWO.slice(0, at) + added + TWO.slice(at + cut)) ?? {};
      expect(tiled).toMatch(/^[\da-f]{4},[\dx,{}[\]-]+$/);
    }),
  );
});
