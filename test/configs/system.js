// The slow tests: those that kill, race or wait for processes, or need a forge, a browser, tmux or a scheduler.
import { defineConfig } from "vitest/config";
import usual from "../../vitest.config.js";

export default defineConfig({
  test: { ...usual.test, include: ["test/system/*.test.ts"], exclude: [] },
});
