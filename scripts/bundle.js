// Builds dist. With a folder as its argument it builds there, for the drift test.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import { ESBUILD_OPTIONS, PAGE_OPTIONS, ROOT } from "./esbuild-options.js";
import { indexOf, LIBRARIES, librariesApart } from "./libraries.js";

const outdir = resolve(process.argv[2] ?? join(ROOT, "dist"));
const output = { legalComments: "none", metafile: true };
// Our own code is not minified: short names are dealt out anew at each change, and the whole file would differ.
const options = { ...ESBUILD_OPTIONS, ...output };

/**
 * cli.js only chooses one of these, so that a hook does not parse the commands. Each holds all of our code that it
 * can reach, and is read whole at the start, so an upgrade takes nothing from a process that runs.
 */
const PROGRAMS = {
  commands: "src/cli/dispatch.ts",
  hook: "src/cli/hook.ts",
  // A hook loads this one only when it may have something to say.
  telling: "src/app/questions/brief/tell-agent.ts",
};

const programsApart = {
  name: "programs-apart",
  setup(launcher) {
    launcher.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind === "entry-point") return undefined;
      const name = Object.keys(PROGRAMS).find((one) => join(ROOT, PROGRAMS[one]) === join(resolveDir, path));
      return name && { path: name, namespace: "program" };
    });
    launcher.onLoad({ filter: /./, namespace: "program" }, ({ path }) => ({
      contents: `const { loadProgram } = require("./src/cli/load-program.ts");
        module.exports = loadProgram(process, __dirname + "/${path}.js");`,
      resolveDir: ROOT,
    }));
  },
};

rmSync(outdir, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...options, outdir, entryPoints: { cli: "src/cli/main.ts" }, plugins: [programsApart] }),
  build({
    ...options,
    outdir,
    entryPoints: PROGRAMS,
    plugins: [...options.plugins, librariesApart, programsApart],
  }),
  // One file with its libraries, because init copies it into each ledger.
  build({ ...options, outdir, entryPoints: { action: "src/action/main.ts" } }),
  ...LIBRARIES.map((library) =>
    build({
      ...options,
      stdin: { contents: indexOf(library), resolveDir: ROOT },
      outfile: join(outdir, "lib", library.folder, "index.js"),
      minify: true,
    }),
  ),
  // `export html` puts these two inside index.html.
  build({
    ...PAGE_OPTIONS,
    ...output,
    outdir,
    minify: true,
    entryPoints: [
      { in: "src/page/main.ts", out: "page/page" },
      { in: "src/page/styles/page.css", out: "page/page" },
    ],
  }),
]);
for (const { name, folder, files } of LIBRARIES) {
  for (const file of files) {
    const content = readFileSync(join(ROOT, "node_modules", name, file));
    writeFileSync(join(outdir, "lib", folder, basename(file)), content);
  }
}
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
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
