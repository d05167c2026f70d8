import { expect, it } from "vitest";
import { hostOf } from "../../src/io/base/host.ts";
import { processesFromPs, readProcesses } from "../../src/io/machine/process-table.ts";
import { describeWith } from "../support/needs.js";

describeWith(["ps"], "the process table", () => {
  it.each([readProcesses, processesFromPs])("knows this process and its parent through %o", async (read) => {
    const { parent, startedAt } = (await read(hostOf(process, "", false))).get(process.pid);
    expect([parent, startedAt <= Date.now()]).toEqual([process.ppid, true]);
  });
});
