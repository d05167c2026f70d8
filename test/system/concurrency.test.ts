import { expect, it } from "vitest";
import { cacheCodeOf } from "../support/code-cache.js";
import { sandbox, uuid } from "../support/sandbox.js";

const many = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));

async function newLedger() {
  const box = sandbox();
  await cacheCodeOf(box, ["record", uuid(0)]);
  return box.ledger();
}

it("67 simultaneous writers give 67 commits, even when the ledger does not exist yet", async () => {
  const ledger = await newLedger();
  await many(67, (n) => ledger.record(uuid(n)));
  expect(ledger.subjects().sort()).toEqual(["init ledger", ...(await many(67, (n) => `record ${uuid(n)}`))]);
  expect([ledger.status(), ledger.git("fsck", "--no-dangling")]).toEqual(["", ""]);
});

it("67 simultaneous observations give 67 observations", async () => {
  const ledger = await newLedger();
  await ledger.record(uuid(1));
  await many(67, () => ledger.must(["record", uuid(1), "--observe", "the same words"]));
  expect([ledger.stored(uuid(1)).observations.length, ledger.subjects().length, ledger.status()]).toEqual([
    67,
    69,
    "",
  ]);
});
