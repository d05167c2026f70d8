// The tests that should pass on macOS too. A suite that needs a namespace, root or a program from .ci/install skips by itself.
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.js";

export default defineConfig({
  test: {
    ...usual.test,
    exclude: [
      "test/live/**",
      // These expect Linux's schedulers, and on macOS could reach the account's real launchd.
      "test/system/{broken-loop,cron,doctor,setup,setup-*}.test.ts",
      "test/system/manual.test.ts",
      // These judge the project's files, which are the same on every system.
      "test/repo/{cycles,dist,drift,layers,workflows}.test.ts",
    ],
  },
});
