// Writes every generated file but dist. With a folder as its argument it writes there, for the drift test.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import { build } from "esbuild";
import { ESBUILD_OPTIONS, ROOT } from "./esbuild-options.js";

const target = resolve(process.argv[2] ?? ROOT);

function write(path, text) {
  mkdirSync(dirname(join(target, path)), { recursive: true });
  writeFileSync(join(target, path), text);
}

/** Runs TypeScript from src, which Node 20 cannot import by itself. */
async function evaluate(contents) {
  const folder = mkdtempSync(join(tmpdir(), "sessledger-generate-"));
  const outfile = join(folder, "module.mjs");
  try {
    await build({ ...ESBUILD_OPTIONS, stdin: { contents, resolveDir: ROOT }, outfile });
    return (await import(pathToFileURL(outfile).href)).default;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const { $schema, ...shape } = await evaluate(`
  import { toJSONSchema } from "zod/mini";
  import { recordModel } from "./src/core/record/model.ts";
  export default toJSONSchema(recordModel);
`);
const schema = { $schema, title: "sessledger record", ...shape };
write("schema/record.schema.json", `${JSON.stringify(schema, null, 2)}\n`);

const ajv = new Ajv2020({
  allErrors: true,
  allowUnionTypes: true,
  messages: false,
  code: { source: true, esm: true },
});
const validator = standaloneCode(ajv, ajv.compile(schema));
write(
  "src/core/check/schema-validator.generated.js",
  `// Generated from schema/ by \`npm run generate\`.\n${validator}\n`,
);
