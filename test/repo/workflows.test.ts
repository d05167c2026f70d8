import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeWith, FOUND } from "../support/needs.js";
import { PROJECT, sandbox, start } from "../support/sandbox.js";

describeWith(["actionlint"], "actionlint", () => {
  const lint = (cwd) => {
    const files = readdirSync(join(cwd, ".github/workflows")).map((name) => `.github/workflows/${name}`);
    return start(FOUND.actionlint, files, { cwd, env: sandbox().env });
  };

  it("passes the project's own workflows", async () => {
    expect(await lint(PROJECT)).toMatchObject({ status: 0, stdout: "" });
  });

  it.each([[[]], [["--action", "acme/sessledger@v1"]]])("passes the workflow of init %j", async (flags) => {
    const ledger = sandbox().ledger();
    await ledger.must(["init", ...flags]);
    expect(await lint(ledger.dir)).toMatchObject({ status: 0, stdout: "" });
  });
});
