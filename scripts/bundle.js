// Builds dist. With a folder as its argument it builds there, for the drift test.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, transform } from "esbuild";
import { ESBUILD_OPTIONS, LATE, lateLibraries, PAGE_OPTIONS, ROOT } from "./esbuild-options.js";

const SQLITE_WASM = "node-sqlite3-wasm.wasm";
const outdir = resolve(process.argv[2] ?? join(ROOT, "dist"));
// Names are what a profile is read by.
const minify = !process.env.SESSLEDGER_BUNDLE_READABLE;
const output = { outdir, minify, legalComments: "none", metafile: true };
const options = { ...ESBUILD_OPTIONS, ...output };

rmSync(outdir, { recursive: true, force: true });
const results = await Promise.all([
  // Split, so that a command loads only its own code.
  build({
    ...options,
    entryPoints: { cli: "src/cli/main.ts" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    plugins: [...options.plugins, lateLibraries],
  }),
  build({
    ...options,
    entryPoints: Object.entries(LATE).map(([name, { from }]) => ({ in: from, out: `chunks/${name}` })),
    format: "cjs",
  }),
  // One file, because init copies it into each ledger.
  build({ ...options, entryPoints: { action: "src/action/main.ts" }, format: "cjs" }),
  // `export html` puts these two inside index.html.
  build({
    ...PAGE_OPTIONS,
    ...output,
    entryPoints: [
      { in: "src/page/main.ts", out: "page/page" },
      { in: "src/page/styles/page.css", out: "page/page" },
    ],
  }),
]);
// Node loads CommonJS much sooner than modules, and esbuild splits only modules, so each part is converted.
for (const path of Object.keys(results[0].metafile.outputs).map((name) => join(ROOT, name))) {
  const settings = {
    format: "cjs",
    platform: "node",
    target: options.target,
    supported: { "dynamic-import": false },
    minify,
  };
  const { code } = await transform(readFileSync(path, "utf8"), settings);
  // No export ever changes, and the getters that would follow a change slow every call from another part.
  const fixedExports = "module.exports={...module.exports,__esModule:true};\n";
  writeFileSync(path, code.replace(/^(?:#!.*\n)?/, '$&"use strict";') + fixedExports);
}
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
// The SQLite library looks for this beside its own chunk.
copyFileSync(
  join(ROOT, "node_modules/node-sqlite3-wasm/dist", SQLITE_WASM),
  join(outdir, "chunks", SQLITE_WASM),
);
chmodSync(join(outdir, "chunks", SQLITE_WASM), 0o644);
chmodSync(join(outdir, "cli.js"), 0o755);

const bundled = results
  .flatMap(({ metafile }) => Object.values(metafile.outputs))
  .flatMap(({ inputs }) => Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const licences = [...new Set(bundled)].sort().map((folder) => {
  const { name, license } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  const file = readdirSync(join(ROOT, folder))
    .sort()
    .find((entry) => /^licen[cs]e/i.test(entry));
  const text = file
    ? readFileSync(join(ROOT, folder, file), "utf8")
        .replaceAll("\r\n", "\n")
        .trim()
    : "";
  return `${name} (${license})\n\n${text}\n`;
});
writeFileSync(join(outdir, "licenses.txt"), licences.join(`\n${"-".repeat(72)}\n\n`));
