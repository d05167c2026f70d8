import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { describe, expect, it } from "vitest";
import { PROJECT, sandbox } from "../support/sandbox.js";

const IMPORT = /(?:\bfrom |\bimport\(?\s*)"(\.\.?\/[^"]+)"/g;

const sourcesIn = (layer) => readdirSync(layer, { recursive: true }).filter((path) => /\.[jt]s$/.test(path));

/** For each folder of a layer, the other folders that it imports, each with a file that does. Types count too. */
function importsAmongFolders(layer, folderOf) {
  const imports = new Map();
  for (const file of sourcesIn(layer).toSorted((a, b) => a.localeCompare(b))) {
    const targets = imports.get(folderOf(file)) ?? new Map();
    imports.set(folderOf(file), targets);
    for (const [, specifier] of readFileSync(join(layer, file), "utf8").matchAll(IMPORT)) {
      const target = folderOf(relative(layer, join(layer, dirname(file), specifier)));
      if (target !== ".." && target !== folderOf(file)) targets.set(target, file);
    }
  }
  return imports;
}

/** Each cycle as the imports that make it. */
function cyclesIn(layer, folderOf = (path) => path.split(sep)[0]) {
  const imports = importsAmongFolders(layer, folderOf);
  const [cycles, visited] = [[], new Set()];
  const visit = (folder, trail) => {
    const start = trail.findIndex(({ from }) => from === folder);
    if (start >= 0) cycles.push(trail.slice(start).map(({ file, to }) => `${file} imports ${to}`));
    if (visited.has(folder)) return;
    visited.add(folder);
    for (const [to, file] of imports.get(folder) ?? []) visit(to, [...trail, { from: folder, file, to }]);
  };
  for (const folder of imports.keys()) visit(folder, []);
  return cycles;
}

describe.each(["core", "io", "app"])("src/%s", (name) => {
  const layer = join(PROJECT, "src", name);
  it("has no cycle among its folders", () => expect(cyclesIn(layer)).toEqual([]));
  it("has no file outside a folder", () =>
    expect(sourcesIn(layer).filter((path) => !path.includes(sep))).toEqual([]));
});

it("no files import each other, however lazily", () => {
  expect(cyclesIn(join(PROJECT, "src"), (path) => path)).toEqual([]);
});

it("finds a cycle that runs through a type, a nested file and a lazy import", () => {
  const box = sandbox();
  box.write("layer/a/one.ts", 'import type { B } from "../b/deep/two.ts";');
  box.write("layer/b/deep/two.ts", 'const c = await import(\n"../../c/three.ts");');
  box.write("layer/c/three.ts", 'import { a } from "../a/one.ts";\nimport { x } from "../../other/x.ts";');
  expect(cyclesIn(box.at("layer"))).toEqual([
    ["a/one.ts imports b", "b/deep/two.ts imports c", "c/three.ts imports a"],
  ]);
});
