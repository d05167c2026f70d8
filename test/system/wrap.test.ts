import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { END, machine, PROMPT, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { DIST, madeUpToken, until, uuid } from "../support/sandbox.js";

const ID = uuid(1);
const ODD = '`cc` $(cc) "it\'s": Привет 🎉';
const RECEIPT = `home/.local/state/session-wrap/${ID}.md`;

function rig() {
  const made = machine();
  const { box, ledger } = made;
  box.write("home/.gitconfig", "[user]\nname = Owner\nemail = owner@example.test\n");
  const [work, origin] = [box.folder("work"), box.remote("origin.git")];
  for (const path of ["app.js", "notes_v001.md", "notes_v002.md", "AGENTS.md"]) work.write(path, "old\r\n");
  work.git("init", "-q", "-b", "main");
  work.commitAll("Start");
  work.git("remote", "add", "origin", origin.dir);
  work.git("push", "-q", "-u", "origin", "main");
  work.write("app.js", "new\n");
  work.write("scratch.log", "trace");
  work.write("try.sh", "useful");
  const start = work.git("rev-parse", "--short", "HEAD");
  const handover = {
    title: ODD,
    work_completed: [
      {
        title: "Fixed it",
        related_files: ["app.js", "ghost.js"],
        evidence: [start, "abc1234", "notes_v001.md:3", "Tests pass"],
      },
    ],
    decisions: [{ title: ODD, home: "docs/decisions.md" }],
    next_steps: [{ title: "Add jitter", home: "TODO.md" }, "Some day"],
    next: `Run ${ODD}`,
    actions: [
      { type: "memory", path: "AGENTS.md", append: ODD },
      { type: "delete", path: "scratch.log" },
      { type: "promote", path: "try.sh", to: "bin/try.sh" },
      { type: "git", action: "commit", message: ODD },
    ],
  };
  const env = { CLAUDE_CODE_SESSION_ID: ID, CLAUDE_CODE_ENTRYPOINT: "cli" };
  const options = (change, more) => ({
    cwd: work.dir,
    env,
    input: JSON.stringify({ ...handover, ...change }),
    ...more,
  });
  const wrap = (flags = [], change = {}, more = {}) =>
    ledger.run(["wrap", "--from", "-", ...flags], options(change, more));
  const untouched = () => [
    work.git("status", "--porcelain"),
    work.subjects(),
    ledger.has("."),
    box.has(RECEIPT),
  ];
  return { ...made, work, origin, start, handover, options, wrap, untouched, before: untouched() };
}

describe("wrap", () => {
  it("shows a grounded plan, and writes nothing for it or for a cancel", async () => {
    const { box, ledger, start, options, wrap, untouched, before } = rig();
    const { status, stdout } = await ledger.cli(["wrap", "--from", "-"], options());
    await expect(stdout.replaceAll(box.root, "/tmp").replaceAll(start, "1234567")).toMatchFileSnapshot(
      "../core/expected/wrap-plan.txt",
    );
    expect([status, untouched()]).toEqual([4, before]);
    expect([(await wrap(["--approve", "cancel"])).status, untouched()]).toEqual([4, before]);
    expect([(await wrap(["--approve", "1,9"])).status, untouched()]).toEqual([2, before]);
  });

  it("carries out all, reads it back, closes, and replaces the receipt when repeated", async () => {
    const { box, ledger, work, origin, options, wrap } = rig();
    await wrap();
    const { status, stdout } = await ledger.cli(["wrap", "--from", "-", "--approve", "all"], options());
    expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([0, "Safe to /clear."]);
    const files = () => ["docs/decisions.md", "TODO.md", "AGENTS.md", "bin/try.sh"].map(work.read);
    const written = [`- ${ODD}\n`, "- [ ] Add jitter\n", `old\r\n${ODD}\r\n`, "useful"];
    expect([files(), work.git("status", "--porcelain"), work.subjects(), origin.subjects()]).toEqual([
      written,
      "",
      [ODD, "Start"],
      ["Start"],
    ]);
    const record = ledger.stored(ID);
    expect(record).toMatchObject({
      status: "complete",
      harness: "claude",
      source: "cli",
      cwd: work.dir,
      project: "work",
    });
    expect(record.work_completed[0].evidence.filter((item) => item.verified === false)).toEqual([
      { ref: "abc1234", verified: false },
      { path: "ghost.js", verified: false },
    ]);
    expect(
      readFileSync(record.wrap.written.find(({ action }) => action === "delete").kept.path, "utf8"),
    ).toBe("trace");
    const receipt = box.read(RECEIPT);
    expect(parse(receipt.split("---\n")[1])).toEqual({
      session_id: ID,
      harness: "claude",
      source: "cli",
      cwd: work.dir,
      project: "work",
      wrapped_at: record.wrap.at,
      next: `Run ${ODD}`,
    });
    const stable = receipt
      .replaceAll(box.root, "/tmp")
      .replace(/\b[0-9a-f]{40}\b|(?<=at |: app.js.*|Evidence: )[0-9a-f]{7}\b/g, "1234567")
      .replace(/\d{4}-\d\d-\d\dT[\w:.-]+/g, "TIME");
    await expect(stable).toMatchFileSnapshot("../core/expected/receipt.md");

    work.write("ghost.js", "");
    expect((await wrap(["--approve", "all"], { next: "Rest" })).status).toBe(0);
    expect([files(), readdirSync(box.at("home/.local/state/session-wrap"))]).toEqual([written, [`${ID}.md`]]);
    expect(box.read(RECEIPT)).toContain("next: Rest\n");
    expect(
      ledger.stored(ID).work_completed[0].evidence.filter((item) => item.verified === false),
    ).toHaveLength(1);
    const other = box.ledger("other");
    await other.must(["import", "receipts"]);
    expect(other.stored(ID)).toMatchObject({ status: "complete", cwd: work.dir });
  });

  it("does only the chosen numbers, and keeps scratch out of the commit", async () => {
    const { ledger, work, wrap } = rig();
    work.write("staged.js", "");
    work.git("add", "staged.js");
    const actions = [
      { type: "delete", path: "scratch.log" },
      { type: "git", action: "commit", message: "Some", paths: ["TODO.md", "app.js", "scratch.log"] },
    ];
    const { data } = await wrap(["--approve", "2, 5"], { actions });
    expect(data.effects.map(({ result }) => result)).toEqual([
      "skipped",
      "done",
      "skipped",
      "skipped",
      "done",
    ]);
    expect([
      work.has("docs"),
      work.git("show", "--format=", "--name-only"),
      work.git("status", "--porcelain"),
    ]).toEqual([false, "TODO.md\napp.js", "A  staged.js\n?? scratch.log\n?? try.sh"]);
    expect(ledger.stored(ID).decisions).toMatchObject([{ title: ODD, skipped: true }]);
  });

  it.each(["AGENTS.md", "scratch.log", "app.js", "unseen.js", "TODO.md"])(
    "refuses a plan after %s has changed",
    async (path) => {
      const { work, wrap, untouched } = rig();
      await wrap();
      work.write(path, "meanwhile");
      const before = untouched();
      for (const answer of ["all", "1"]) {
        const { status, data } = await wrap(["--approve", answer]);
        expect([status, data.changed, untouched()]).toEqual([4, [work.at(path)], before]);
      }
      await wrap();
      expect((await wrap(["--approve", "all"])).status).toBe(0);
    },
  );

  it("takes an edited plan whole, and not by the old numbers", async () => {
    const { work, wrap } = rig();
    await wrap();
    const edited = {
      decisions: [],
      actions: [{ type: "edit", path: "app.js", replace: "new", with: "newer" }],
    };
    expect((await wrap(["--approve", "3"], edited)).status).toBe(4);
    expect([(await wrap(["--approve", "all"], edited)).status, work.read("app.js"), work.subjects()]).toEqual(
      [0, "newer\n", ["Start"]],
    );
  });

  it("reports a failed step, leaves the record open, and finishes when repeated", async () => {
    const { box, ledger, work, origin, wrap } = rig();
    origin.script("hooks/pre-receive", `test -e ${box.at("allowed")}`);
    const change = {
      actions: [
        { type: "delete", path: "scratch.log" },
        { type: "git", action: "push", message: "Ship" },
      ],
    };
    const { status, data } = await wrap(["--approve", "all"], change);
    expect([status, data.unresolved, box.has(RECEIPT)]).toEqual([
      6,
      [expect.stringContaining("Step 5 failed: git push")],
      false,
    ]);
    expect(ledger.stored(ID)).toMatchObject({
      status: "in_progress",
      wrap: { git: { commit: work.git("rev-parse", "HEAD"), pushed: false } },
    });
    box.write("allowed", "");
    expect([
      (await wrap(["--approve", "all"], change)).status,
      origin.subjects(),
      work.read("TODO.md"),
    ]).toEqual([0, ["Ship", "Start"], "- [ ] Add jitter\n"]);
    expect([ledger.stored(ID).status, ledger.stored(ID).wrap.failed]).toEqual(["complete", undefined]);
  });

  it.each([
    { type: "delete", path: "." },
    { type: "delete", path: "~" },
    { type: "edit", path: ".git/config", append: "x" },
    { type: "promote", path: "try.sh", to: "app.js" },
    { type: "edit", path: "app.js", replace: "absent", with: "x" },
  ])("warns of %j, fails at it, and commits nothing", async (action) => {
    const { work, wrap, before } = rig();
    const change = {
      decisions: [],
      next_steps: [],
      actions: [action, { type: "git", action: "commit", message: "No" }],
    };
    const { status, data } = await wrap(["--approve", "all"], change);
    expect([status, data.plan.steps[0].problem, data.effects.map(({ result }) => result)]).toEqual([
      6,
      data.effects[0].said,
      ["failed", "not run"],
    ]);
    expect(work.git("status", "--porcelain")).toBe(before[0]);
  });

  it("refuses a faulty handover, and an ONGOING session, before any action", async () => {
    const { ledger, wrap, untouched, before } = rig();
    for (const change of [
      { next: "See #12" },
      { actions: [{ type: "edit", path: "a", apend: "x" }] },
      { actions: [{ type: "git", action: "commit" }] },
    ]) {
      const { status, findings } = await wrap(["--approve", "all"], change);
      expect([status, findings[0].file, untouched()]).toEqual([1, "(standard input)", before]);
    }
    expect((await wrap(["--approve", "all"], { session_id: uuid(2) })).status).toBe(2);
    await ledger.record(uuid(3), { cwd: "/no/such/folder" });
    expect([(await wrap([uuid(3), "--approve", "all"])).status, untouched()[0]]).toEqual([2, before[0]]);
    await ledger.must(["record", ID, "--ongoing"]);
    expect([(await wrap(["--approve", "all"])).error.code, untouched()[0]]).toEqual([
      "do-not-close",
      before[0],
    ]);
  });

  it("edits through a link, keeps what it replaces, and shows no secret", async () => {
    const { box, ledger, work, wrap } = rig();
    symlinkSync(box.write("skills/SKILL.md", "first"), work.at("SKILL.md"));
    const reply = await wrap(["--approve", "all"], {
      actions: [{ type: "skill", path: "SKILL.md", content: madeUpToken() }],
    });
    expect([
      box.read("skills/SKILL.md"),
      lstatSync(work.at("SKILL.md")).isSymbolicLink(),
      readFileSync(reply.data.effects[3].kept, "utf8"),
    ]).toEqual([madeUpToken(), true, "first"]);
    expect(JSON.stringify(reply) + ledger.everyObject()).not.toContain(madeUpToken());
  });

  it("makes a local id only on request, and keeps it from plan to approval", async () => {
    const { wrap } = rig();
    expect((await wrap([], {}, { env: {} })).status).toBe(3);
    const { session_id } = (await wrap(["--local-id"], {}, { env: {} })).data.plan.session;
    expect(session_id).toMatch(/^local-\d{8}-\d{6}-work$/);
    await until(() => !session_id.includes(new Date().toISOString().slice(11, 19).replaceAll(":", "")));
    expect(
      (await wrap(["--local-id", "--approve", "none"], {}, { env: {} })).data.written.record,
    ).toMatchObject({ session_id, id_source: "generated" });
  });

  it("with --harvest-only writes the log and the harvest, and restores the closing for good", async () => {
    const { box, ledger, work, wrap, hook, transcript, statusOf, before } = rig();
    const fire = (event) => hook({ ...event, session_id: ID }).then(() => ledger.must(["sweep"]));
    transcript(ID, { isCompactSummary: true });
    await ledger.must(["close", ID, "--by", "owner", "--status", "aborted"]);
    const { closed_at } = ledger.stored(ID).metadata;
    await fire({ ...START, source: "resume" });
    await fire(PROMPT);
    expect(statusOf(ID)).toBe("in_progress");
    const harvest = { yield: "high", items: [{ shape: "correction", quote: `No, #12 ${ODD}` }] };
    const { data } = await wrap(["--harvest-only", "--logs", box.at("logs")], { harvest });
    await fire(END);
    const record = ledger.stored(ID);
    expect(record).toMatchObject({
      status: "aborted",
      metadata: { closed_by: "owner", closed_at },
      harvest: { ...harvest, yield: "low", compacted: true },
    });
    expect([record.next_steps, box.has(RECEIPT), work.git("status", "--porcelain")]).toEqual([
      undefined,
      false,
      before[0],
    ]);
    expect(readdirSync(box.at("logs")).map((name) => box.at(`logs/${name}`))).toEqual([
      data.log,
      box.at("logs/INDEX.md"),
    ]);
  });
});

describeWith(["tmux"], "wrap in a terminal", () => {
  it("lets a person edit the plan, and then choose among its actions", async () => {
    const { box, ledger, work, handover, pane, tmux } = rig();
    const editor = box.script("editor", `sed -i.old s/jitter/tests/ "$1" && rm "$1.old"`);
    const command = [
      process.execPath,
      join(DIST, "cli.js"),
      "wrap",
      ID,
      "--from",
      box.write("wrap.json", handover),
      "--ledger",
      ledger.dir,
    ];
    const id = pane(
      "wrap",
      ["sh", "-c", '"$@"; exec cat', "sh", ...command],
      ["-c", work.dir, "-e", `EDITOR=${editor}`],
    );
    for (const [shown, keys] of [
      [/Carry out/, ["Down", "Down", "Enter"]],
      [/Add tests[^]*● All of it/, ["Down", "Enter"]],
      [/Which actions/, ["Down", "Space", "Enter"]],
      [/Safe to \/clear/, []],
    ]) {
      await until(() => shown.test(tmux("capture-pane", "-p", "-J", "-S", "-", "-t", id)));
      for (const key of keys) tmux("send-keys", "-t", id, key);
    }
    expect([work.read("TODO.md"), work.has("scratch.log"), ledger.stored(ID).status]).toEqual([
      "- [ ] Add tests\n",
      true,
      "complete",
    ]);
  });
});
