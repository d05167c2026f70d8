import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Large parts of libraries that no path of ours reaches, each with what stands in for it. See docs/design/design.md. */
const UNUSED = [
  // isomorphic-git only writes objects here, and Node's own deflate is many times quicker than pako's.
  {
    filter: /^pako$/,
    importer: "isomorphic-git",
    kind: "import-statement",
    contents:
      'import { deflateSync } from "node:zlib"; export default { deflate: (bytes) => deflateSync(bytes, { level: 1 }) };',
  },
  // What isomorphic-git uses for ignore files, merges and packs.
  {
    filter: /^(?:ignore|diff3|crc-32)$/,
    importer: "isomorphic-git",
    kind: "import-statement",
    contents: "export default undefined;",
  },
  // @actions/core's HTTP client, which serves only its OIDC call.
  {
    filter: /oidc-utils\.js$/,
    importer: "@actions",
    kind: "import-statement",
    contents: "export const OidcClient = {};",
  },
];

const withoutUnusedParts = {
  name: "without-unused-parts",
  setup(build) {
    UNUSED.forEach(({ filter, importer, kind }, index) => {
      build.onResolve({ filter }, (found) =>
        found.kind === kind && found.importer.includes(importer)
          ? { path: String(index), namespace: "unused" }
          : undefined,
      );
    });
    build.onLoad({ filter: /./, namespace: "unused" }, ({ path }) => ({ contents: UNUSED[path].contents }));
  },
};

/** Only the version is read from package.json, so that an edit to its scripts does not change dist. */
const versionOnly = {
  name: "version-only",
  setup(build) {
    build.onLoad({ filter: /package\.json$/ }, ({ path }) => {
      if (path !== join(ROOT, "package.json")) return undefined;
      return {
        loader: "json",
        contents: JSON.stringify({ version: JSON.parse(readFileSync(path, "utf8")).version }),
      };
    });
  },
};

export const ESBUILD_OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  // Node starts CommonJS much sooner than modules.
  format: "cjs",
  supported: { "dynamic-import": false },
  target: "node20.12",
  // With this the bytes are the same in any folder.
  preserveSymlinks: true,
  // Their CommonJS builds cannot be bundled, or cannot be trimmed.
  alias: {
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    "isomorphic-git": "./node_modules/isomorphic-git/index.js",
  },
  plugins: [withoutUnusedParts, versionOnly],
  // isomorphic-git would load all of Node's fetch to compress through this. It has its own deflate.
  define: { CompressionStream: "undefined" },
  logLevel: "warning",
};

/** Core is pure, so a module that the page imports only by way of another, such as a harness's parser, can go. */
const withoutUnusedModules = {
  name: "without-unused-modules",
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => {
      const file = join(resolveDir, path);
      return file.startsWith(join(ROOT, "src/core/")) ? { path: file, sideEffects: false } : undefined;
    });
  },
};

export const PAGE_OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "browser",
  format: "iife",
  target: ["chrome111", "firefox115", "safari16.4"],
  plugins: [withoutUnusedModules],
  preserveSymlinks: true,
  logLevel: "warning",
};
