import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { asMachine } from "../support/boards.js";
import { monitoredMachine } from "../support/monitored.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, sandbox, until, uuid } from "../support/sandbox.js";

const [A, B] = [uuid(1), uuid(2)];
const statesIn = ({ observations = [] }) => observations.map(({ message }) => message).join();
const messagesIn = (told) =>
  Array.from(told.matchAll(/^- A message .*?: (".*")$/gm), ([, text]) => JSON.parse(text));

describeWith(["tmux"], "a queued message", () => {
  it("waits for a busy agent, and is delivered once, in order and masked, with nothing typed", async () => {
    const { claude, ledger, stored } = await monitoredMachine();
    const agent = await claude(1, "build");
    const texts = ["Go on.", `Then:\n- see #12\n- use ${madeUpToken()}`, "Go on."];
    expect((await ledger.run(["send", "build", "Go on."])).error.hint).toContain("--queue");
    for (const text of texts) {
      expect((await ledger.cli(["send", "build", "--queue", text])).stdout).toContain(
        "It wakes the agent once that is idle.",
      );
    }
    await sleep(6000);
    expect({ isRung: agent.isRung(), told: await agent.wake() }).toEqual({ isRung: false, told: "" });

    agent.endTurn("Done.");
    await until(agent.isRung);
    const told = await agent.wake();
    expect(told).toContain("Take each as your next prompt");
    expect(messagesIn(told)).toEqual(["Go on.", "Then:\n- see `#12`\n- use [masked github-token]", "Go on."]);
    await until(() => statesIn(stored(1)) === "delivered,delivered,delivered");
    expect((await ledger.cli(["show", "build"])).stdout).toMatch(
      /Go on\. · Delivered at: 20\S+ · Message: delivered/,
    );
    expect({ again: await agent.wake(), prompt: await agent.prompt("More"), keys: agent.keys() }).toEqual({
      again: "",
      prompt: "",
      keys: "",
    });
  });

  it("goes to the successor of a cleared session, and is refused for one that has ended, or past its size", async () => {
    const { claude, ledger, stored } = await monitoredMachine();
    const agent = await claude(1, "build");
    await ledger.must(["send", A, "--queue", "Before the clear"]);
    await agent.clear(2);
    await until(() => statesIn(stored(1)) === "passed on");
    expect((await ledger.must(["send", A, "--queue", "After the clear"])).data.session_id).toBe(B);
    await until(agent.isRung);
    expect(messagesIn(await agent.wake())).toEqual(["Before the clear", "After the clear"]);
    await until(() => statesIn(stored(2)) === "delivered,delivered");

    expect((await ledger.run(["send", B, "--queue", "x".repeat(7000)])).status).toBe(2);
    await ledger.record(uuid(3));
    for (const id of [uuid(3), uuid(4)]) {
      expect(await ledger.run(["send", id, "--queue", "Anyone?"])).toMatchObject({
        status: 4,
        error: { message: expect.stringContaining("does not run") },
      });
    }
  });

  it("from another machine is a note, and wakes the agent once that machine obeys messages", async () => {
    const init = ["--remote", sandbox().remote().dir];
    const online = { SESSLEDGER_SYNC: "" };
    const laptop = await monitoredMachine({ init, variables: { ...online, ...asMachine("laptop") } });
    const { ledger: desk } = await monitoredMachine({ init, variables: online });
    const agent = await laptop.claude(1, "build");
    agent.endTurn("Done.");
    await laptop.ledger.must(["sweep"]);
    expect((await desk.run(["send", "build", "Go on."])).error).toMatchObject({
      message: expect.stringContaining("it runs in laptop:build"),
      hint: expect.stringContaining("--queue"),
    });

    expect((await desk.cli(["send", "build", "--queue", "First"])).stdout).toContain(
      "`laptop` does not obey messages",
    );
    await desk.sync();
    await laptop.ledger.sync();
    await sleep(6000);
    expect(agent.isRung()).toBe(false);
    const told = await agent.prompt("More");
    expect(told).toMatch(/A note by .*First/);
    expect(told).not.toContain("next prompt");
    agent.endTurn("Done again.");
    await until(() => statesIn(laptop.stored(1)) === "delivered as a note");

    laptop.configure({ obey: ["messages"] });
    await laptop.ledger.must(["sweep"]);
    await desk.must(["status", "--all"]);
    expect(
      (await desk.must(["send", "laptop:build", "--queue", "Second"])).data.queued.caveat,
    ).toBeUndefined();
    // Nobody runs a command on the laptop: its monitor asks the remote.
    await until(agent.isRung, 120);
    expect(messagesIn(await agent.wake())).toEqual(["Second"]);
    await until(async () => {
      await desk.sync();
      return statesIn(desk.stored(A)) === "delivered as a note,delivered";
    });
  });
});
