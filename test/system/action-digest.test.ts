import { expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { OWNER, STRANGER } from "../support/phone.js";
import { uuid } from "../support/sandbox.js";

const MONDAY = "2026-03-09";
const ended = (quote, recap) => ({
  status: "unreviewed",
  date: "2026-03-04",
  title: "A job",
  repo: "acme/app",
  branch: "me/round-totals",
  recap: { outcome: { from: "commits", quote }, ...recap },
});

async function weekRig() {
  const rig = await actionRig();
  const { box, forge, work, put, push } = rig;
  work.write("sessledger.json", { owners: ["owner"] });
  put(
    1,
    ended("Round `total.ts` for @someone", {
      pull_requests: [{ ref: "acme/app#7", role: "opened", quote: "Rounding" }],
    }),
  );
  put(2, ended("Feed the zebra"));
  put(3, ended("Add tax", { stopped_on: { kind: "question", quote: "Per line or per order?" } }));
  push();
  forge.pulls.push({ number: 7, state: "closed", merged_at: "2026-03-05T09:00:00Z" });
  const runOn = (day, event = "schedule") => {
    const ahead = Date.parse(`${day}T06:00:00Z`) - Date.now();
    const clock = box.write("clock.cjs", `const { now } = Date; Date.now = () => now() + ${ahead};`);
    return rig.run({ event, env: { NODE_OPTIONS: `--require ${clock}` } });
  };
  const digests = () => forge.issuesOf("acme/ledger").filter(({ title }) => title.startsWith("The week of"));
  return { ...rig, runOn, digests };
}

it("opens one digest a week for the owners, closes the one before, and none for an empty week", async () => {
  const { runOn, digests, put, push } = await weekRig();
  await runOn("2026-03-08");
  await runOn(MONDAY, "push");
  expect(digests()).toEqual([]);
  await runOn(MONDAY);
  await runOn("2026-03-10");
  expect(digests()).toMatchObject([{ title: "The week of 2 March to 8 March", assignees: ["owner"] }]);
  await expect(`${digests()[0].body}\n`).toMatchFileSnapshot("../core/expected/digest.md");
  await runOn("2026-03-16");
  expect(digests()).toHaveLength(1);
  put(4, { ...ended("Later"), date: "2026-03-18" });
  push();
  await runOn("2026-03-23");
  expect(digests().map(({ state }) => state)).toEqual(["closed", "open"]);
});

it("opens none where the policy says so", async () => {
  const { work, push, runOn, digests } = await weekRig();
  work.write("sessledger.json", { digest: false });
  push();
  expect((await runOn(MONDAY)).status).toBe(0);
  expect(digests()).toEqual([]);
});

it("closes on /dismiss what the digest listed as finished, and nothing that came later or left something", async () => {
  const { forge, remote, put, push, runOn, digests } = await weekRig();
  await runOn(MONDAY);
  put(2, { ...ended("Feed the zebra"), next_steps: ["Buy hay"] });
  put(4, ended("Came late"));
  push();
  const statuses = () => [1, 2, 3, 4].map((n) => remote.stored(uuid(n)).status);
  forge.addComment(`acme/ledger#${digests()[0].number}`, "/dismiss", STRANGER);
  await runOn(MONDAY, "issue_comment");
  expect(statuses()).not.toContain("complete");
  forge.addComment(`acme/ledger#${digests()[0].number}`, "/dismiss", OWNER);
  await runOn(MONDAY, "issue_comment");
  expect(statuses()).toEqual(["complete", "unreviewed", "unreviewed", "unreviewed"]);
  expect(digests()[0].comments.at(-1).body).toContain("Dismissed 1 session.");
});

it("takes a removed session's words out of the digest", async () => {
  const { box, remote, runOn, digests } = await weekRig();
  await runOn(MONDAY);
  expect(digests()[0].body).toContain("zebra");
  const ledger = box.ledger();
  await ledger.must(["init", "--remote", remote.dir], { env: { SESSLEDGER_SYNC: "" } });
  await ledger.must(["remove", uuid(2)]);
  await ledger.sync();
  await runOn(MONDAY, "push");
  expect(digests()[0].body).not.toContain("zebra");
  expect(digests()[0].body).toContain("Add tax");
});
