import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { PROJECT, sandbox, start } from "../support/sandbox.js";

it("the linter refuses an import against the direction, impurity in core, and a command that a test does not await", async () => {
  const box = sandbox();
  for (const path of [".oxlintrc.json", "scripts/lint-rules.js"]) cpSync(join(PROJECT, path), box.at(path));
  const importing = (path) => `export { thing } from "${path}";`;
  const refused = {
    "src/core/deep/io.ts": importing("../../io/git/refs.ts"),
    "src/core/node.ts": importing("node:fs/promises"),
    "src/core/clock.ts": "export const now = Date.now();",
    "src/core/date.ts": "export const now = new Date();",
    "src/core/global.ts": "export const home = globalThis.process.env.HOME;",
    "src/core/one.ts": 'import type { Two } from "./two.ts";\nexport type One = Two[];',
    "src/core/two.ts": 'import type { One } from "./one.ts";\nexport type Two = { one: One };',
    "test/floating.js": 'export function sync(ledger) {\n  ledger.must(["sync"]);\n}',
    "src/io/app.ts": importing("../app/outcome.ts"),
    "src/app/cli.ts": importing("../cli/output.ts"),
    "src/app/process.ts": "export const home = process.env.HOME;",
    "src/app/mcp.ts": importing("../mcp/serve.ts"),
    "src/mcp/cli.ts": importing("../cli/output.ts"),
    "src/action/cli.ts": importing("../cli/output.ts"),
  };
  const allowed = {
    "src/core/day.ts": "export const day = (time: number) => new Date(time);",
    "test/awaited.js": 'export async function sync(ledger) {\n  await ledger.must(["sync"]);\n}',
    "src/app/io.ts": importing("../io/files.ts"),
    "src/cli/main.ts": "export const home = process.env.HOME;",
  };
  for (const [path, text] of Object.entries({ ...refused, ...allowed })) box.write(path, text);
  const { stdout } = await start(
    join(PROJECT, "node_modules/.bin/oxlint"),
    ["--format=json", "src", "test"],
    {
      cwd: box.root,
      env: box.env,
    },
  );
  expect(new Set(JSON.parse(stdout).diagnostics.map(({ filename }) => filename))).toEqual(
    new Set(Object.keys(refused)),
  );
});
