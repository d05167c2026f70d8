import { chmodSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { uuid } from "../support/sandbox.js";
import { COMMIT, PUSH, workRepository } from "../support/work-repository.js";

const ID = uuid(1);
const ALL = ["--approve", "all"];

function rig(name) {
  const made = workRepository(undefined, name);
  const ledger = made.box.ledger();
  made.work.write("app.js", "new\n");
  const through = (run) => (flags, handover) =>
    run(["wrap", ...(flags.includes("--local-id") ? [] : [ID]), "--from", "-", ...flags], {
      cwd: made.work.dir,
      input: JSON.stringify(handover),
    });
  return { ...made, ledger, wrap: through(ledger.run), printed: through(ledger.cli) };
}

describe("a plan that changes no file", () => {
  const handover = {
    outcome: "Done",
    decisions: ["Retry only 5xx"],
    next_steps: [{ title: "Add jitter", home: "acme/app#7" }],
  };

  it("is carried out at once, unless it is a dry run or is cancelled", async () => {
    const { ledger, work, wrap } = rig();
    expect(await wrap(["--dry-run"], handover)).toMatchObject({
      data: { written: null },
      notices: expect.arrayContaining([expect.stringContaining("carried out at once")]),
    });
    expect((await wrap(["--approve", "cancel"], handover)).status).toBe(4);
    const { status, data } = await wrap([], handover);
    expect({ status, inAdvance: data.approved_in_advance }).toEqual({ status: 0 });
    expect(ledger.stored(ID)).toMatchObject({ status: "complete", ...handover });
    expect(work.git("status", "--porcelain")).toBe(" M app.js");
  });

  it.each([
    ["a home that is a file", { decisions: [{ title: "Retry", home: "NOTES.md" }] }],
    ["a commit", { actions: [COMMIT] }],
    ["a deletion", { actions: [{ type: "delete", path: "app.js" }] }],
  ])("is not one with %s", async (_, more) => {
    expect((await rig().wrap([], { ...handover, ...more })).status).toBe(4);
  });
});

describe("once a plan has been shown", () => {
  it.each([
    ["the message is reworded", [], { ...PUSH, message: "Reworded" }],
    ["the plan was a dry run", ["--dry-run"], PUSH],
  ])("a file that appears makes it stale, though %s", async (_, flags, approved) => {
    const { work, origin, wrap } = rig();
    await wrap(flags, { actions: [PUSH] });
    const unseen = work.write("unseen.txt", "");
    expect(await wrap(ALL, { actions: [approved] })).toMatchObject({
      status: 4,
      data: { changed: [unseen] },
    });
    expect(origin.subjects()).toEqual(["Start"]);
    rmSync(unseen);
    expect((await wrap(ALL, { actions: [approved] })).status).toBe(0);
    expect(origin.subjects()).toEqual([approved.message, "Start"]);
  });

  it("git takes no file, mode, push or remote that it did not show", async () => {
    const { box, work, wrap } = rig();
    const changedBy = async (shown, approved, meanwhile = () => {}) => {
      // A plan that changes no file is shown only in a dry run.
      await wrap(shown.action === "leave" ? ["--dry-run"] : [], { actions: [shown] });
      meanwhile();
      return (await wrap(ALL, { actions: [approved] })).data.changed;
    };
    const app = work.at("app.js");
    expect(await changedBy({ type: "git", action: "leave" }, COMMIT)).toEqual([app]);
    expect(await changedBy(COMMIT, COMMIT, () => chmodSync(app, 0o755))).toEqual([app]);
    expect(await changedBy(COMMIT, PUSH)).toEqual(["what is pushed"]);
    const moveRemote = () => work.git("remote", "set-url", "origin", box.remote("other.git").dir);
    expect(await changedBy(PUSH, PUSH, moveRemote)).toEqual(["what is pushed"]);
  });

  it("a failure does not count as showing what appeared meanwhile", async () => {
    const { work, wrap, lastCommit } = rig();
    work.write("try.sh", "");
    work.script(".git/hooks/pre-commit", "touch report.txt; rm $0; exit 1");
    const handover = { actions: [{ type: "promote", path: "try.sh", to: "run.sh" }, COMMIT] };
    await wrap([], handover);
    expect((await wrap(ALL, handover)).status).toBe(6);
    expect(await wrap(ALL, handover)).toMatchObject({
      status: 4,
      data: { changed: [work.at("report.txt")] },
    });
    rmSync(work.at("report.txt"));
    expect((await wrap(ALL, handover)).status).toBe(0);
    expect(lastCommit()).toEqual(["M app.js", "A run.sh"]);
  });
});

describe("what a wrap says", () => {
  it("names every file of a commit, in the plan and when it acts with none shown", async () => {
    const { work, printed } = rig();
    const files = Array.from({ length: 70 }, (_, n) => `file-${n}.txt`);
    for (const path of files) work.write(path, "");
    const unnamed = async (flags) => {
      const { stdout } = await printed(flags, { actions: [COMMIT] });
      return files.filter((path) => !stdout.includes(` ${path}\n`));
    };
    expect(await unnamed([])).toEqual([]);
    await printed(["--approve", "cancel"], {});
    expect(await unnamed(ALL)).toEqual([]);
    expect(work.subjects()).toEqual(["Wrap up", "Start"]);
  });

  it("says what is uncommitted, and which of it the wrap wrote", async () => {
    const { work, printed } = rig();
    work.write(".git/info/exclude", "*.local.md\n");
    work.write("draft.txt", "");
    const { stdout } = await printed(ALL, {
      decisions: [{ title: "Use UTC", home: "docs/adr.md" }],
      next_steps: [{ title: "Add jitter", home: "TODO.md" }],
      actions: [
        { type: "memory", path: "AGENTS.local.md", append: "Mine" },
        { ...COMMIT, paths: ["app.js"] },
      ],
    });
    expect(stdout.slice(stdout.indexOf("Changed by")).trimEnd().split(/\n */)).toEqual([
      "Changed by this wrap, and not committed:",
      "AGENTS.local.md",
      "TODO.md",
      "docs/adr.md",
      "Still uncommitted:",
      "draft.txt",
      "Safe to /clear.",
    ]);
  });

  it("marks what --approve none refused, and gives the receipt a title and a source", async () => {
    const { box, ledger, printed } = rig();
    const { stdout } = await printed(["--approve", "none"], {
      next_steps: [{ title: "Add jitter", home: "TODO.md" }],
    });
    expect(stdout).toContain("First action of the next session: Add jitter (skipped)\n");
    expect((await ledger.cli(["show", ID, "--as", "handoff"])).stdout).toContain(
      "Start with: Add jitter (skipped)\n",
    );
    const receipt = box.read(`home/.local/state/session-wrap/${ID}.md`);
    expect(receipt).toContain("\nsource: other\n");
    expect(receipt).toContain("\n---\n\n# Wrap Session · work\n\n## Done\n");
  });

  it("lets no bidi or C1 control reach the terminal from a plan, a report or a receipt", async () => {
    const odd = "a\u202Eb\u2066c\u009B31m\u001B[2Jd\u0085e";
    const { box, work, printed } = rig(`work-${odd}`);
    work.write(`new-${odd}`, "");
    work.git("commit", "-q", "--allow-empty", "-m", odd);
    const handover = {
      work_completed: [{ title: odd, evidence: [odd, `${odd}.js`] }],
      decisions: [{ title: odd, home: `${odd}.md` }],
      next: odd,
      actions: [
        { type: "edit", path: "app.js", replace: "new", with: odd, why: odd },
        { ...PUSH, message: odd },
      ],
    };
    const [plan, report] = [await printed([], handover), await printed(ALL, handover)];
    const receipt = box.read(`home/.local/state/session-wrap/${ID}.md`);
    for (const text of [plan.stdout, plan.stderr, report.stdout, report.stderr, receipt]) {
      expect(text).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
    }
    expect(plan.stdout).toContain("+ a<U+202E>b<U+2066>c<U+009B>31m<U+001B>[2Jd<U+0085>e\n");
    expect(work.read("app.js")).toBe(`${odd}\n`);
  });
});

it("a later wrap deletes new scratch of the same name, and repeats no swap", async () => {
  const { work, wrap } = rig();
  work.write("app.new", "newest");
  const actions = [
    { type: "delete", path: "scratch.log" },
    { type: "delete", path: "app.js" },
    { type: "promote", path: "app.new", to: "app.js" },
  ];
  for (const round of ["first", "second"]) {
    work.write("scratch.log", round);
    expect((await wrap(ALL, { actions })).status).toBe(0);
    expect(work.has("scratch.log")).toBe(false);
    expect(work.read("app.js")).toBe("newest");
  }
});

it("a wrap that is killed just after its commit mends the index when it is repeated", async () => {
  const { box, work, ledger, wrap } = rig();
  work.write("try.sh", "");
  work.script(".git/hooks/post-commit", `kill -9 $(cat ${box.at("pid")}); rm $0`);
  const handover = { actions: [{ type: "promote", path: "try.sh", to: "run.sh" }, COMMIT] };
  const running = ledger.cli(["wrap", ID, "--from", box.write("wrap.json", handover), ...ALL], {
    cwd: work.dir,
  });
  box.write("pid", String(running.pid));
  expect((await running).signal).toBe("SIGKILL");
  expect((await wrap(ALL, handover)).status).toBe(0);
  expect(work.subjects()).toEqual(["Wrap up", "Start"]);
  expect(work.git("status", "--porcelain")).toBe("");
});

describe("--local-id", () => {
  it.each([true, false])(
    "gives another session its own record after a failed wrap (plan shown: %s)",
    async (isShown) => {
      const { work, wrap } = rig();
      work.script(".git/hooks/pre-commit", "exit 1");
      const first = { title: "First", actions: [COMMIT] };
      if (isShown) await wrap(["--local-id"], first);
      const failed = (await wrap(["--local-id", ...ALL], first)).data.written;
      const other = (await wrap(["--local-id", ...ALL], { title: "Second" })).data.written;
      expect(other.session_id).not.toBe(failed.session_id);
      const mended = (await wrap(["--local-id", ...ALL], { ...first, actions: [] })).data.written;
      expect(mended.record).toMatchObject({
        session_id: failed.session_id,
        title: "First",
        status: "complete",
      });
    },
  );

  it("holds an approval to its plan, however late it comes", async () => {
    const { box, work, wrap } = rig();
    await wrap(["--local-id"], { actions: [COMMIT] });
    const plans = box.folder("home/.local/state/sessledger/plans");
    utimesSync(plans.at(readdirSync(plans.dir)[0]), 1, 1);
    work.write("unseen.txt", "");
    expect((await wrap(["--local-id", ...ALL], { actions: [COMMIT] })).status).toBe(4);
  });
});
