// The tests that exercise git, on its newest release, with every repository keeping its refs in a reftable as Git 3's will.
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.js";

const bin = fileURLToPath(new URL("../../.tools/git-2.56/bin", import.meta.url));

export default defineConfig({
  test: {
    ...usual.test,
    include: [
      "test/app/{catalogue,ledger,wrap-git}.test.ts",
      "test/e2e/init.test.ts",
      "test/system/{crash,review,sync,wrap-plain-git}.test.ts",
      "test/configs/newest-git.check.ts",
    ],
    exclude: [],
    env: { PATH: `${bin}${delimiter}${process.env.PATH}`, GIT_DEFAULT_REF_FORMAT: "reftable" },
  },
});
