import { expect, it } from "vitest";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

const A = uuid(1);
const claude = claudeLines("/srv/app");

describeWith(["tmux"], "close --exit", () => {
  const waiting = { id: A, status: "waiting" };
  it.each([
    ["a prompt for permission", claude.shell("npm publish")[0], waiting],
    ["a question tool", claude.call("AskUserQuestion", { questions: [{ question: "Which?" }] })[0], waiting],
    ["a plan", claude.call("ExitPlanMode", { plan: "Retry" })[0], waiting],
  ])("writes and types nothing at %s", async (_, call, settings) => {
    const { box, ledger, agent } = machine();
    box.write(claude.path, jsonl([claude.prompt("Go"), call]));
    const { keys } = await agent("build", settings);
    await ledger.record(A);
    const head = ledger.git("rev-parse", "HEAD");
    for (const named of [[A], ["--tmux", "build"], [A, "--force"]]) {
      expect(await ledger.run(["close", ...named, "--exit"])).toMatchObject({
        status: 4,
        error: { message: expect.stringContaining("Nothing was written") },
        data: { exit: { entered: false, gone: false } },
      });
    }
    expect({ head: ledger.git("rev-parse", "HEAD"), keys: keys() }).toEqual({ head, keys: "" });
    expect((await ledger.must(["close", A])).data.record.status).toBe("complete");
  });

  it("closes and exits an agent that has asked in plain words", async () => {
    const { box, ledger, agent } = machine();
    box.write(claude.path, jsonl([claude.prompt("Go"), claude.reply("Shall I drop the table?")]));
    await agent("build", { id: A });
    expect((await ledger.must(["close", A, "--exit"])).data.exit).toMatchObject({ gone: true });
  });
});

it("a closing by a clock that is 10 minutes slow outlasts the session's end, and yields to a new prompt", async () => {
  const { box, ledger, bind } = machine();
  await ledger.must(["init"]);
  box.write("home/.local/state/sessledger/baseline.json", { at: "2026-01-01T00:00:00Z" });
  const prompt = () => bind(A, null, { event: "session.observed", source: "prompt" });
  const statusAfterSweep = () => ledger.must(["sweep"]).then(() => ledger.stored(A).status);
  prompt();
  expect(await statusAfterSweep()).toBe("in_progress");

  const slow = box.write("slow.cjs", "const now = Date.now; Date.now = () => now() - 600_000;");
  await ledger.must(["close", A], {
    env: { NODE_OPTIONS: `--require ${slow}`, SESSLEDGER_BINDINGS: box.at("none") },
  });
  bind(A, null, { event: "session.end", source: "other" });
  expect(await statusAfterSweep()).toBe("complete");
  prompt();
  expect(await statusAfterSweep()).toBe("in_progress");
});
