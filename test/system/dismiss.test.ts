import { describe, expect, it } from "vitest";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { dismissSessions } from "../../src/app/reading/dismiss-sessions.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { hostFor } from "../support/in-process.js";
import { clones, pathOf, sandbox, uuid } from "../support/sandbox.js";

const ended = (n, fields) => ({
  version: "1.0.0",
  session_id: uuid(n),
  status: "unreviewed",
  title: `Job ${n}`,
  title_source: "prompt",
  repo: "acme/app",
  date: "2026-03-02",
  ...fields,
});

function commit(ledger, records) {
  for (const record of records) {
    ledger.write(pathOf(record.session_id, record.do_not_close ? "ONGOING-" : ""), record);
  }
  ledger.commitAll();
}

async function ledgerOf(records) {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  commit(ledger, records);
  const printed = (...args) =>
    box.command(["dismiss", ...args, "--ledger", ledger.dir], { env: { COLUMNS: "80" } });
  return { box, ledger, printed };
}

const ids = (sessions) => sessions.map(({ session_id }) => session_id);

describe("dismiss", () => {
  const MIXED = [
    ended(1, { metadata: { imported: true }, related: { issues: ["acme/app#7"] } }),
    ended(2, { status: "interrupted", recap: { stopped_on: { kind: "question", quote: "Merge it?" } } }),
    ended(3, { status: "interrupted", do_not_close: true }),
    ended(4, { held_decisions: ["Ship?"] }),
    ended(5, { agent_proposal: { recommendation: "Split it" } }),
    ended(6, { conflicts: [{ pointer: "/title", value: "Other" }] }),
    ended(7, { review_after: "2999-01-01" }),
    ended(8, { status: "in_progress" }),
    ended(9, { status: "complete" }),
  ];

  it("takes only those that left nothing, with --finished", async () => {
    const { ledger } = await ledgerOf([
      ...MIXED,
      ended(10, { next_steps: ["Add tax"] }),
      ended(11, { recap: { stopped_on: { kind: "interruption" } } }),
      ended(12, { derived_from: uuid(11) }),
    ]);
    await ledger.must(["dismiss", "--finished", "--yes"]);
    const closed = [1, 2, 10, 11, 12].filter((n) => ledger.stored(uuid(n)).metadata?.dismissed);
    expect(closed).toEqual([1, 11, 12]);
  });

  it("shows its plan and writes nothing, until it gets --yes", async () => {
    const { ledger, printed } = await ledgerOf(MIXED);
    const before = ledger.subjects();
    expect(await printed()).toEqual({
      status: 4,
      stdout: `SESSION   DATE        STATUS       REPO      TITLE
00000001  2026-03-02  unreviewed   acme/app  Job 1
00000002  2026-03-02  interrupted  acme/app  Job 2
    left: Stopped on a question
Kept 00000003: it is ONGOING.
Kept 00000004: it waits for an answer to H1.
Kept 00000005: it waits for an answer to proposal.
Kept 00000006: it has 1 conflict to settle.
Kept 00000007: it is put off until 2999-01-01.
Would dismiss 2 sessions.
`,
      stderr: "error: Nothing was written.\n  To dismiss 2 sessions, add --yes.\n",
    });
    const { data: plan } = await ledger.must(["dismiss", "--yes", "--dry-run"]);
    expect(ledger.subjects()).toEqual(before);

    expect((await ledger.must(["dismiss", "--yes", "--by", "owner"])).data).toEqual({
      ...plan,
      applied: true,
    });
    expect(ledger.subjects()).toEqual([`close ${uuid(2)}`, `close ${uuid(1)}`, ...before]);
    expect(ledger.stored(uuid(1))).toMatchObject({
      status: "complete",
      metadata: { imported: true, dismissed: true, closed_by: "owner" },
    });
    expect(ledger.stored(uuid(2)).status).toBe("aborted");
    expect(toSession({ record: ledger.stored(uuid(1)) })).toMatchObject({
      hasWrittenWords: false,
      closingReason: "Dismissed unread",
    });
    expect((await ledger.must(["check"])).findings).toMatchObject([
      { rule: "conflict", file: pathOf(uuid(6)) },
    ]);
    expect((await ledger.must(["dismiss", "--yes"])).data.sessions).toEqual([]);

    await ledger.must(["record", uuid(2), "--reopen"]);
    expect(ledger.stored(uuid(2)).metadata?.dismissed).toBeUndefined();
  });

  it("takes one named session at once, and refuses one that must stay", async () => {
    const { ledger } = await ledgerOf([...MIXED, ended(10, { metadata: { notes: "Tried twice" } })]);
    const outcome = async (...args) => {
      const { status, data } = await ledger.run(["dismiss", ...args]);
      return { status, dismissed: data?.applied ? ids(data.sessions) : [] };
    };
    expect(await outcome(uuid(1), uuid(2))).toEqual({ status: 4, dismissed: [] });
    for (const n of [3, 4, 8]) expect(await outcome(uuid(n), "--yes")).toEqual({ status: 4, dismissed: [] });
    expect(await outcome(uuid(9))).toEqual({ status: 0, dismissed: [] });
    expect(await outcome(uuid(1), uuid(99), "--yes")).toEqual({ status: 3, dismissed: [] });
    expect(await outcome(uuid(1), "--notes", "See #12")).toEqual({ status: 1, dismissed: [] });
    expect(await outcome(uuid(1), uuid(4), "--yes")).toEqual({ status: 4, dismissed: [uuid(1)] });
    expect(await outcome("00000010", "--notes", "Old")).toEqual({ status: 0, dismissed: [uuid(10)] });
    expect(ledger.stored(uuid(10)).metadata.notes).toBe("Tried twice\nOld");
  });

  it("takes list's filters, and says why it finds nothing", async () => {
    const { ledger, printed } = await ledgerOf([
      ended(1),
      ended(2, { date: "2026-03-09" }),
      ended(3, { repo: "acme/web" }),
      ended(4, { repo: "acme/done", status: "complete" }),
    ]);
    const { data } = await ledger.must(["dismiss", "--repo", "app", "--until", "2026-03-05", "--yes"]);
    expect(ids(data.sessions)).toEqual([uuid(1)]);
    expect(await printed("--repo", "nowhere")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("fewer filters"),
    });
    expect((await printed("--repo", "done")).stderr).toContain("Nothing here is unreviewed or interrupted");
  });

  it("looks at each record again under the lock, and takes none that the person did not see", async () => {
    const { box, ledger } = await ledgerOf([1, 2, 3, 4, 5].map((n) => ended(n)));
    const opened = openLedger(hostFor({ cwd: box.root, env: box.env }), { root: ledger.dir });
    expect((await dismissSessions(opened, {}, async () => false)).data.applied).toBe(false);
    const { data, error } = await dismissSessions(opened, {}, async () => {
      await ledger.record(uuid(1), { held_decisions: ["Ship?"] });
      await ledger.record(uuid(2), {}, ["--ongoing"]);
      await ledger.must(["remove", uuid(3)]);
      commit(ledger, [ended(4, { last_activity_at: "2026-03-03T09:00:00Z" }), ended(6)]);
      return true;
    });
    await opened.close();
    expect(ids(data.sessions)).toEqual([uuid(5)]);
    expect(data.kept.map(({ reason }) => reason)).toEqual([
      "it waits for an answer to H1",
      "it is ONGOING",
      expect.stringContaining("Its record was removed"),
      "it has gone on since the plan",
    ]);
    expect(error?.message).toBe("4 sessions could not be dismissed.");
    expect(ids((await ledger.must(["list", "--closed"])).data)).toEqual([uuid(5)]);
    expect(ledger.has(pathOf(uuid(3)))).toBe(false);
  });

  it("closes a week's 140 sessions in one move of the branch, past one that is invalid", async () => {
    const week = Array.from({ length: 140 }, (_, n) => ended(n + 1));
    const { ledger } = await ledgerOf([...week, ended(141, { mission: "See #12" })]);
    const moves = () => ledger.git("reflog", "main").split("\n").length;
    const before = moves();
    const { status, data } = await ledger.run(["dismiss", "--yes"]);
    expect({
      status,
      dismissed: data.sessions.length,
      kept: ids(data.kept),
      moves: moves() - before,
    }).toEqual({
      status: 4,
      dismissed: 140,
      kept: [uuid(141)],
      moves: 1,
    });
    expect(ledger.status()).toBe("");
  });

  it("goes through review where the policy asks for it, and never floods it", async () => {
    const {
      remote,
      ledgers: [ledger],
    } = await clones(1);
    ledger.edit("sessledger.json", { close: { pr: true } });
    commit(
      ledger,
      Array.from({ length: 12 }, (_, n) => ended(n + 1)),
    );
    expect(await ledger.run(["dismiss", "--yes"])).toMatchObject({
      status: 4,
      data: { applied: false },
      error: { message: expect.stringContaining("12 pull requests") },
    });
    const { data } = await ledger.must(["dismiss", uuid(1)]);
    expect(remote.stored(uuid(1), data.sessions[0].review.branch).status).toBe("complete");
    expect(ledger.stored(uuid(1)).status).toBe("unreviewed");

    const { data: rest } = await ledger.must(["dismiss", "--yes", "--no-pr"]);
    expect(rest.sessions).toHaveLength(11);
    expect(rest.kept).toMatchObject([{ session_id: uuid(1), reason: "its closing is in review" }]);
  });
});

describe("a dismissal that had not seen what another machine did", () => {
  const id = uuid(1);
  const dismissed = { status: "complete", metadata: { dismissed: true } };

  it.each([
    [
      "yields to a question",
      [
        ["record", id, "--reopen"],
        ["ask", id, "Ship?"],
      ],
      { status: "held" },
    ],
    ["yields to a note", [["record", id, "--observe", "Look again"]], { status: "unreviewed" }],
    ["yields to a closing", [["close", id, "--status", "aborted", "--by", "b"]], { status: "aborted" }],
    ["stands beside another dismissal", [["dismiss", id, "--by", "a"]], dismissed],
  ])("%s, whichever is pushed first", async (_, commands, expected) => {
    for (const order of ["ab", "ba"]) {
      const {
        remote,
        ledgers: [a, b],
      } = await clones(2);
      commit(a, [ended(1)]);
      for (const clone of [a, b]) await clone.sync();
      for (const args of commands) await b.must(args);
      await a.must(["dismiss", "--yes", "--by", "a"]);
      for (const name of order) await { a, b }[name].sync();
      const record = remote.stored(id);
      expect(record).toMatchObject(expected);
      expect(record.conflicts).toBeUndefined();
      if (expected === dismissed) continue;
      expect(record.metadata?.dismissed).toBeUndefined();
      expect(record.metadata?.closed_by).toBe(expected.status === "aborted" ? "b" : undefined);
    }
  });
});
