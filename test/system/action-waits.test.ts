import { expect, it } from "vitest";
import { ago, boardOf, onBoard, putBoard } from "../support/boards.js";
import { askingRig, isObeyed, TEAMMATE } from "../support/phone.js";
import { pathOf, uuid } from "../support/sandbox.js";
import { forwarded } from "../support/waits.js";

const ZEBRA = { summary: "Bash feed zebra", text: "feed zebra" };
const waiting = (prompt, forwarding) => ({
  status: "held",
  held_decisions: [{ id: "H1", ...forwarded(prompt, forwarding) }],
});

it("takes Allow from an owner alone, and says so in the commit", async () => {
  const { say, onComment, replies, stored, remote } = await askingRig(waiting());
  say("Allow", { by: TEAMMATE });
  await onComment();
  expect(replies()).toEqual([expect.stringMatching(/Not stored.*`owners`.*Nothing was allowed/)]);
  expect(stored().held_decisions[0].answer).toBeUndefined();
  say("allow");
  await onComment();
  expect(stored().held_decisions[0].answer).toMatchObject({ text: "Allow", by: "owner" });
  expect(remote.git("log", "-1", "--format=%B", "main")).toMatch(/^Allows: \w+$/m);
});

it("gives waits past the day's cap no issue and one mention, and still takes /decide", async () => {
  const rig = await askingRig(waiting());
  const { work, put, push, run, questions, replies, tracking, say, onComment, elsewhere, stored, remote } =
    rig;
  work.write("sessledger.json", { owners: ["owner"], questions: { waits_per_day: 2 } });
  // Two machines that have not heard of each other both count to two.
  for (const [n, number] of [
    [2, 2],
    [3, 2],
    [4, 3],
    [5, 4],
  ]) {
    put(n, waiting({ id: `call${n}` }, { number }));
    push();
    await run();
  }
  await run({ event: "schedule" });
  expect(questions()).toHaveLength(2);
  expect(replies(tracking()[0])).toEqual([
    expect.stringMatching(/^@owner More agents stand still than the 2 a day/),
  ]);

  putBoard(remote, "desk", boardOf("desk", [onBoard(5, "build", { state: "waiting" })]));
  say("/status", { on: elsewhere });
  say("/decide 00000005 H1 Refuse", { on: elsewhere });
  await onComment();
  expect(replies(elsewhere)[0]).toContain("`/decide 00000005 H1 ");
  expect(stored(5).held_decisions[0].answer.text).toBe("Refuse");
});

it("takes a wait's words out of its issue and its comments, once the session keeps none", async () => {
  const { box, remote, forge, say, onComment, run, questions } = await askingRig(waiting(ZEBRA));
  say(`Refuse\n\n> ${questions()[0].title}`);
  await onComment();
  const ledger = box.ledger();
  await ledger.must(["init", "--remote", remote.dir], { env: { SESSLEDGER_SYNC: "" } });
  await ledger.must(["remove", uuid(1), "--words"]);
  await ledger.sync();
  await run();
  expect(ledger.read(pathOf(uuid(1)))).not.toContain("zebra");
  expect(JSON.stringify(forge.issuesOf("acme/ledger"))).not.toContain("zebra");
});

it("puts a /tell into the record once, and replies once: that it was delivered, or why it will wake nobody", async () => {
  const { remote, work, put, push, pull, run, say, onComment, replies, elsewhere, stored, forge } =
    await askingRig();
  put(3, { status: "unreviewed", last_activity_at: ago(5) });
  put(4, { derived_from: uuid(3), started_at: ago(5) });
  put(5, { status: "interrupted" });
  push();
  putBoard(
    remote,
    "desk",
    boardOf("desk", [onBoard(1, "build"), onBoard(4, "next")], { obey: ["messages"] }),
  );
  putBoard(remote, "laptop", boardOf("laptop", [onBoard(2, "docs")]));
  const told = say("/tell build Go on\n/tell build Go on\n/tell 00000003 See #12", { on: elsewhere });
  for (const _ of ["once", "again"]) await onComment();
  expect({ obeyed: isObeyed(told), replies: replies(elsewhere) }).toEqual({ obeyed: true, replies: [] });
  expect(stored(1).observations).toMatchObject(
    Array(2).fill({ by: "owner", what: "Go on", message: "queued" }),
  );
  expect(stored(4).observations).toMatchObject([{ what: "See `#12`" }]);

  const other = forge.addIssue("acme/ledger#40");
  say("/tell docs Write it up", { on: other });
  say("/tell 00000005 Anyone?", { on: other });
  await onComment();
  expect(replies(other)).toEqual([
    expect.stringMatching(/^`laptop` does not obey messages, so this is a note/),
    expect.stringMatching(/Not stored.*does not run/),
  ]);
  expect(stored(2)).toMatchObject({
    host: "laptop",
    tmux_session_name: "docs",
    observations: [{ what: "Write it up" }],
  });

  pull();
  const [queued] = stored(4).observations;
  work.edit(pathOf(uuid(4)), { observations: [{ ...queued, message: "delivered", delivered_at: ago(0) }] });
  push();
  for (const _ of ["once", "again"]) await run();
  expect(replies(elsewhere)).toEqual([expect.stringMatching(/reached the agent of \[`00000004`\].* UTC\.$/)]);
});
