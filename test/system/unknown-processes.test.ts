import { join } from "node:path";
import { expect, it } from "vitest";
import { END, isRunning, machine, PROMPT } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { PROJECT, until, uuid } from "../support/sandbox.js";

const [A, B, C] = [1, 2, 3].map(uuid);
const WITHOUT_PROC = { NODE_OPTIONS: `--require "${join(PROJECT, "test/support/without-proc.cjs")}"` };
const REFUSED = 'echo "ps: Operation not permitted" >&2; exit 1';

function rig(psScript) {
  const made = machine();
  const { box, transcript, bind } = made;
  box.write("home/.local/state/sessledger/baseline.json", { at: "2020-01-01T00:00:00Z" });
  box.script("broken/ps", psScript);
  const blind = { env: { ...WITHOUT_PROC, PATH: `${box.at("broken")}:${box.env.PATH}` } };
  const begin = async (name, id) => {
    const { pid, pane } = await made.agent(name, { id });
    bind(id, { session: name, pane_id: pane }, { pid, transcript_path: transcript(id) });
    return pid;
  };
  return { ...made, blind, begin };
}

describeWith(["tmux", "ps"], "where there is no /proc, and ps", () => {
  it.each([
    ["is refused", REFUSED],
    ["lists only some processes", 'echo "1 0 Ss 10:00 init"'],
  ])("%s, a sweep records sessions and takes none for dead", async (_, script) => {
    const { ledger, blind, begin, statusOf, bind, transcript } = rig(script);
    await begin("lives", A);
    const dies = await begin("dies", B);
    bind(C, null, { event: "session.end", transcript_path: transcript(C) });
    const statuses = () => ({ lives: statusOf(A), dies: statusOf(B), ended: statusOf(C) });

    const { data } = await ledger.must(["sweep"], blind);
    expect(data.problems).toEqual([expect.stringContaining("ps failed")]);
    expect(statuses()).toEqual({ lives: "in_progress", dies: "in_progress", ended: "unreviewed" });

    process.kill(dies, "SIGKILL");
    await until(() => !isRunning(dies));
    const known = { lives: "in_progress", dies: "interrupted", ended: "unreviewed" };
    await ledger.must(["sweep"], { env: WITHOUT_PROC });
    expect(statuses()).toEqual(known);
    await ledger.must(["sweep"], blind);
    expect(statuses()).toEqual(known);
  });

  it("fails, the commands that judge panes refuse, and the last good snapshot stays the latest", async () => {
    const { ledger, blind, begin } = rig(REFUSED);
    await begin("lives", A);
    const { file } = (await ledger.must(["snapshot"])).data;
    for (const args of [
      ["snapshot"],
      ["restore"],
      ["status"],
      ["record", "--all"],
      ["close", "--tmux", "lives"],
    ]) {
      expect({ args, ...(await ledger.run(args, blind)) }).toMatchObject({
        args,
        status: 6,
        error: { code: "processes", message: expect.stringContaining("Operation not permitted") },
      });
    }
    expect((await ledger.must(["restore", "--dry-run"])).data.snapshot).toBe(file);
    await ledger.record(A, { title: "By its id" }, [], blind);
    expect(ledger.stored(A)).toMatchObject({ status: "in_progress", title: "By its id" });
  });

  it("fails, a hook still notes its event", async () => {
    const { ledger, blind, statusOf } = rig(REFUSED);
    for (const event of [PROMPT, END]) {
      await ledger.cli(["hook", "claude"], { ...blind, input: JSON.stringify({ ...event, session_id: A }) });
    }
    await until(() => statusOf(A) === "unreviewed");
    expect(ledger.stored(A).title).toContain("Fix");
  });
});
