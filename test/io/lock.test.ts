import { utimesSync } from "node:fs";
import { expect, it } from "vitest";
import { hostOf } from "../../src/io/base/host.ts";
import { tryLock, withLock } from "../../src/io/machine/lock.ts";
import { sandbox } from "../support/sandbox.js";

const host = hostOf(process, "", false);

it("has one holder at a time, and names it to one who gives up", async () => {
  const lock = sandbox().at("lock");
  const release = tryLock(host, lock);
  await expect(withLock(host, lock, 0, async () => "ran")).rejects.toMatchObject({
    code: "locked",
    message: expect.stringContaining(`Process ${process.pid}`),
  });
  release();
  expect(await withLock(host, lock, 0, async () => "ran")).toBe("ran");
});

it("is free at once when its holder is dead", () => {
  const lock = sandbox().at("lock");
  tryLock({ ...host, pid: 2 ** 30 }, lock);
  expect(tryLock(host, lock)).toBeTypeOf("function");
});

it("trusts a holder that it cannot see only while that one's heart beats", () => {
  const box = sandbox();
  const holder = box.write("lock/1-elsewhere-1-x", "");
  expect(tryLock(host, box.at("lock"))).toBeUndefined();
  utimesSync(holder, 1, 1);
  expect(tryLock(host, box.at("lock"))).toBeTypeOf("function");
});
