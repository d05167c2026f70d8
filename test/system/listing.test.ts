import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { listFolder } from "../../src/io/base/files.ts";
import { sandbox, start } from "../support/sandbox.js";

it("lists a missing folder, and a file, as empty", () => {
  const box = sandbox();
  expect([listFolder(box.at("absent")), listFolder(box.write("file", ""))]).toEqual([[], []]);
});

it.runIf(existsSync("/proc/self"))("never lists /proc as empty while processes come and go", async () => {
  const churn = [1, 2, 3].map(() => start("sh", ["-c", "for n in $(seq 20000); do /bin/true; done"], {}));
  const sizes = Array.from({ length: 30_000 }, () => listFolder("/proc").length);
  for (const one of churn) one.kill();
  await Promise.all(churn);
  expect(sizes).not.toContain(0);
});
