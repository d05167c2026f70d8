import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/live/**", "test/system/**"],
    setupFiles: ["test/support/setup.js"],
    // These only end a hung test. No test measures time.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: Math.max(3, availableParallelism()),
  },
});
