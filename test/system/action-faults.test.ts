import { expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { pathOf, uuid } from "../support/sandbox.js";

const ISSUE = "acme/app#1";

it("an invalid record keeps its back-link until it is mended", async () => {
  const { forge, work, put, push, run } = await actionRig();
  const body = () => forge.comments(ISSUE)[0].body;
  const step = () => (push(), run());
  forge.addIssue(ISSUE);
  for (const n of [1, 2]) put(n, { title: `Plan ${n}`, next_steps: [`Retest ${ISSUE}`] });
  await step();
  const first = body();
  expect(first).toContain("Next: Retest");

  // One is unreadable, the other a duplicate, and the changed policy makes it a full pass.
  work.write(pathOf(uuid(1)), "{ broken");
  work.write(`${uuid(2)}.json`, work.read(pathOf(uuid(2))));
  work.write("sessledger.json", { audit: { stale_days: 9 } });
  await step();
  expect(body()).toBe(first);

  put(3, { title: `Also ${ISSUE}` });
  await step();
  expect(body()).toContain(first);
  expect(body()).toContain(uuid(3));

  put(1, { title: "About something else" });
  await step();
  expect([1, 2, 3].filter((n) => body().includes(uuid(n)))).toEqual([2, 3]);
});

it("a misspelt policy key warns in check, a push and a review, which also flags .gitattributes", async () => {
  const { box, work, push, run, review } = await actionRig();
  work.write("sessledger.json", { backlinks: { detail: "never" } });
  push();
  expect(await box.command(["check", "--ledger", work.dir])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 warning"),
  });
  expect(await run()).toMatchObject({
    status: 0,
    log: expect.stringMatching(/::warning.*backlinks\.detail/),
  });
  const { status, summary } = await review(() => work.write("sessions/.gitattributes", "*.json -diff\n"));
  expect(status).toBe(0);
  expect(summary).toMatch(/Changes what git sees[^]*### Warnings[^]*unknown-setting/);
  expect(summary).not.toContain("Nothing needs");
});
