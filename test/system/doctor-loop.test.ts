import { expect, it } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { OWNER } from "../support/phone.js";
import { sandbox, until } from "../support/sandbox.js";

const URL = "https://github.com/acme/ledger.git";

/** A machine whose ledger seems to be on GitHub, with a test of the loop under way. */
async function testing({ wait = 120, policy } = {}) {
  const rig = await actionRig();
  const { box, forge, remote } = rig;
  box.write("home/.gitconfig", `[url "${remote.dir}"]\ninsteadOf = ${URL}\n`);
  box.env.SESSLEDGER_SYNC = "";
  const ledger = box.ledger();
  await ledger.must(["init", "--remote", URL, "--owner", "owner"]);
  if (policy) {
    ledger.edit("sessledger.json", policy);
    ledger.commitAll();
  }
  const loop = ledger.cli(["doctor", "--loop", "--wait", `${wait}`]);
  const shows = (words) => until(() => loop.output.stdout.includes(words));
  await shows("Waiting for the Action");
  const issues = () =>
    forge.issuesOf("acme/ledger").filter(({ body }) => body.includes("sessledger:question"));
  return {
    ...rig,
    loop,
    shows,
    issues,
    links: () => loop.output.stdout.match(/^(?:ok|BROKEN) +\w+/gm).map((line) => line.replace(/ +/, " ")),
    leftAfterNextRun: async () => {
      await rig.run();
      const records = remote.git("ls-tree", "-r", "--name-only", "main").match(/^sessions\/.*\.json$/gm);
      return [...(records ?? []), ...issues().filter(({ state }) => state === "open")];
    },
  };
}

it("shows each link as it is passed, and leaves nothing", async () => {
  const { loop, run, shows, forge, issues, links, leftAfterNextRun } = await testing();
  await run();
  await shows(`https://github.com/acme/ledger/issues/${issues()[0].number}`);
  forge.addComment(`acme/ledger#${issues()[0].number}`, "1", OWNER);
  await run({ event: "issue_comment" });
  expect(await loop).toMatchObject({ status: 0, stdout: expect.stringContaining("The loop works.") });
  expect(links()).toEqual(["ok push", "ok run", "ok issue", "ok reply", "ok commit", "ok delivery"]);
  expect(await leftAfterNextRun()).toEqual([]);
});

it("says so when no Action runs", async () => {
  const { loop, links, leftAfterNextRun } = await testing({ wait: 2 });
  expect(await loop).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("acme/ledger/settings/actions"),
  });
  expect(links()).toEqual(["ok push", "BROKEN run"]);
  expect(await leftAfterNextRun()).toEqual([]);
});

it("says so when no issue is opened", async () => {
  const { loop, run, links } = await testing({ policy: { questions: { issues: false } } });
  await run();
  expect((await loop).stdout).toContain("The policy turns the issues of questions off.");
  expect(links()).toEqual(["ok push", "ok run", "BROKEN issue"]);
});

it("names the app's switches when no reply comes", async () => {
  const { loop, run, links, leftAfterNextRun } = await testing({ wait: 30 });
  await run();
  expect(await loop).toMatchObject({ status: 1, stdout: expect.stringContaining("Direct Mentions") });
  expect(links()).toEqual(["ok push", "ok run", "ok issue", "BROKEN reply"]);
  expect(await leftAfterNextRun()).toEqual([]);
});

it("leaves nothing when it is interrupted", async () => {
  const { loop, run, leftAfterNextRun } = await testing();
  await run();
  process.kill(loop.pid, "SIGINT");
  expect(await loop).toMatchObject({ status: 4, stderr: expect.stringContaining("The test was stopped.") });
  expect(await leftAfterNextRun()).toEqual([]);
});

it("says at once that there is no remote", async () => {
  const { status, data } = await sandbox().ledger().run(["doctor", "--loop"]);
  expect({ status, checks: data.checks }).toMatchObject({
    status: 1,
    checks: [{ link: "push", state: "broken", detail: "The ledger has no remote." }],
  });
});
