import { expect, it } from "vitest";
import { clones, pathOf, seeded, uuid } from "../support/sandbox.js";

const SEEDS = (process.env.SESSLEDGER_TEST_SEEDS ?? "1,2").split(",").map(Number);
const STEPS = 70;

it.each(SEEDS)("random work on three clones converges and loses no text (seed %i)", async (seed) => {
  const random = seeded(seed);
  const { box, remote, ledgers } = await clones(3);
  const acknowledged = [];

  for (let step = 0; step < STEPS; step++) {
    const [clone, id, text] = [ledgers[random(3)], uuid(random(3)), `<text ${step}>`];
    const path = [pathOf(id), pathOf(id, "ONGOING-")].find(clone.has);
    const write = async (args, patch = {}) => {
      const { status } = await clone.run([...args, id, "--from", "-"], { input: JSON.stringify(patch) });
      expect(status).toBe(0);
      acknowledged.push(text);
    };
    const byHand = (commit) => {
      if (!path) return;
      const { tags = [] } = JSON.parse(clone.read(path));
      clone.edit(path, { tags: [...tags, text] });
      if (commit) clone.git(...commit, path);
      acknowledged.push(text);
    };
    // A field is written at most once a machine, because a write may replace what its own machine has seen.
    const field = `own_${random(4)}`;
    const isNew = !path || !clone.read(path).includes(field);
    const actions = [
      () => write(["record", "--observe", text]),
      () => write(["record"], { held_decisions: [{ title: text }] }),
      () => write(["record"], isNew ? { [field]: text } : { failures: [text] }),
      () => write(["record", "--reopen", "--ongoing"], { next_steps: [text] }),
      () => write(["close", "--force"], { work_completed: [{ title: text }] }),
      () => byHand(),
      () => byHand(["add"]),
      () => byHand(["commit", "-q", "-m", "by hand"]),
      () => clone.git("remote", "set-url", "origin", random(2) ? remote.dir : box.at("down")),
      ...Array(3).fill(async () => expect([0, 6]).toContain((await clone.run(["sync"])).status)),
    ];
    await actions[random(actions.length)]();
  }

  for (const clone of ledgers) {
    clone.git("remote", "set-url", "origin", remote.dir);
    if (clone.status()) clone.commitAll();
  }
  for (const clone of [...ledgers, ...ledgers]) await clone.sync();
  for (const clone of ledgers) {
    expect([clone.git("rev-parse", "HEAD^{tree}"), clone.status()]).toEqual([
      remote.git("rev-parse", "main^{tree}"),
      "",
    ]);
  }
  expect((await ledgers[0].run(["check"])).data.errors).toBe(0);
  const everything = remote.git("grep", "-h", "<text", "main", "--", "sessions");
  expect(acknowledged.filter((text) => !everything.includes(text))).toEqual([]);
});
