import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { tryLock } from "../../src/io/machine/lock.ts";
import { hostFor } from "../support/in-process.js";
import { describeWith } from "../support/needs.js";
import { sandbox } from "../support/sandbox.js";

vi.mock("../../src/io/machine/process-identity.ts", async (original) => ({
  ...(await original()),
  pidSpace: () => undefined,
  startTime: () => undefined,
}));

const HOUR_MS = 60 * 60_000;

/** A lock whose holder lives and is silent. */
function silentHolder() {
  const box = sandbox();
  const [lock, host] = [box.at("lock"), hostFor({ cwd: box.root, env: box.env })];
  const holder = spawn("sleep", ["300"]);
  onTestFinished(() => void holder.kill("SIGKILL"));
  // The heartbeat would run in this process.
  vi.useFakeTimers({ toFake: ["setInterval"] });
  tryLock({ ...host, pid: holder.pid }, lock);
  vi.useRealTimers();
  const lastBeatAt = (time) => utimesSync(join(lock, readdirSync(lock)[0]), time / 1000, time / 1000);
  const withPs = (script) => {
    box.script("bin/ps", script);
    return { ...host, variables: { ...box.env, PATH: box.at("bin") } };
  };
  return { lock, host, holder, lastBeatAt, withPs };
}

describeWith(["ps"], "where there is no /proc, a lock", () => {
  it("stays with a holder that has slept, and is free once that has ended", async () => {
    const { lock, holder, lastBeatAt, withPs } = silentHolder();
    lastBeatAt(Date.now() - HOUR_MS);
    const waiter = withPs("echo 'T 01:00:01'");
    expect(tryLock(waiter, lock)).toBeUndefined();
    holder.kill("SIGKILL");
    await once(holder, "exit");
    expect(tryLock(waiter, lock)).toBeTypeOf("function");
  });

  it("stays with a holder that has slept while the host name changed", () => {
    const { lock, lastBeatAt, withPs } = silentHolder();
    lastBeatAt(Date.now() - HOUR_MS);
    expect(tryLock({ ...withPs("echo 'T 01:00:01'"), hostname: "on-another-network" }, lock)).toBeUndefined();
  });

  it("is free when the real ps shows that a younger process has its holder's id", () => {
    const { lock, host, lastBeatAt } = silentHolder();
    lastBeatAt(Date.now() - HOUR_MS);
    expect(tryLock(host, lock)).toBeTypeOf("function");
  });

  it("is free when its holder has ended and nobody has waited for it", () => {
    const { lock, lastBeatAt, withPs } = silentHolder();
    lastBeatAt(Date.now() - HOUR_MS);
    expect(tryLock(withPs("echo 'Z 02:00:00'"), lock)).toBeTypeOf("function");
  });

  it("stays with a silent holder when ps fails, unless it is from before the boot", () => {
    const { lock, lastBeatAt, withPs } = silentHolder();
    const waiter = withPs("exit 1");
    lastBeatAt(Date.now() - 22_000);
    expect(tryLock(waiter, lock)).toBeUndefined();
    lastBeatAt(1000);
    expect(tryLock(waiter, lock)).toBeTypeOf("function");
  });
});
