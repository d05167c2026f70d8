import fc from "fast-check";
import { afterAll } from "vitest";
import { removeSandboxes } from "./sandbox.js";

fc.configureGlobal({
  seed: Number(process.env.SESSLEDGER_TEST_SEED ?? 1),
  numRuns: Number(process.env.SESSLEDGER_TEST_RUNS ?? 300),
});
afterAll(removeSandboxes);
