import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./esbuild-options.js";

/**
 * Node parses all of a file before it runs any, at some 25 ms a megabyte. So these large libraries, which few runs
 * need, each get a folder in dist/lib. `imports` is what src imports from one, where that is not just its name.
 * A library is loaded with the first module that imports it, unless `exports` puts that off until it is used.
 */
export const LIBRARIES = [
  { name: "@clack/prompts" },
  { name: "@decimalturn/toml-patch" },
  {
    name: "@modelcontextprotocol/server",
    imports: ["@modelcontextprotocol/server", "@modelcontextprotocol/server/stdio"],
  },
  { name: "@octokit/rest" },
  // Masking imports it always, and reads its rules only for a text with a word that could be a token.
  {
    name: "@secretlint/secretlint-rule-preset-recommend",
    exports: (loaded) => `{ get rules() { return ${loaded}.rules; } }`,
  },
  { name: "ajv", imports: ["ajv", "ajv/dist/2019.js", "ajv/dist/2020.js", "ajv-formats"] },
  { name: "mdast-util-from-markdown" },
  { name: "node-sqlite3-wasm", files: ["dist/node-sqlite3-wasm.wasm"] },
  { name: "string-width", exports: (loaded) => `(text) => ${loaded}.default(text)` },
  { name: "yaml" },
].map(({ name, imports = [name], files = [], exports = (loaded) => loaded }) => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "node_modules", name, "package.json"), "utf8"));
  return { name, imports, files, exports, folder: `${name.split("/").at(-1)}-${version}` };
});

/** The source of a library's index.js. */
export const indexOf = ({ imports }) =>
  imports.map((path) => `exports["${path}"] = require("${path}");`).join("\n");

/** Turns each import of one of the libraries into a call of `loadLibrary`. */
export const librariesApart = {
  name: "libraries-apart",
  setup(build) {
    build.onResolve({ filter: /^[@a-z]/ }, ({ path }) => {
      const library = LIBRARIES.find(({ imports }) => imports.includes(path));
      return library && { path, namespace: "library", pluginData: library };
    });
    build.onLoad({ filter: /./, namespace: "library" }, ({ path, pluginData: { folder, exports } }) => {
      const loaded = `require("./src/io/base/library.ts").loadLibrary("${folder}")["${path}"]`;
      return { contents: `module.exports = ${exports(loaded)};`, resolveDir: ROOT };
    });
  },
};
