import { chmodSync, chownSync, linkSync, rmSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { renderHandoff } from "../../src/core/export/handoff.ts";
import { renderLog } from "../../src/core/export/log.ts";
import { renderNote } from "../../src/core/export/note.ts";
import { taskLine, tasksOf } from "../../src/core/export/tasks.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { renderReceipt } from "../../src/core/wrap/receipt.ts";
import { writeAtomically } from "../../src/io/base/files.ts";
import { uuid } from "../support/sandbox.js";
import { COMMIT, takeSteps, workRepository } from "../support/work-repository.js";

const resultsOf = ({ effects }) => effects.map(({ result }) => result);
const SWAP = [
  { type: "delete", path: "a" },
  { type: "promote", path: "a.new", to: "a" },
];

describe("repeating a wrap", () => {
  it("does not repeat a step that is done, even after its file was mended for the hook", async () => {
    const { work, act } = workRepository({ a: "old", count: "1" });
    work.write("a.new", "new");
    work.script(".git/hooks/pre-commit", "grep -q mended a");
    const actions = [...SWAP, { type: "edit", path: "count", replace: "1", with: "2" }, COMMIT];
    const first = await act(actions);
    expect(first.steps.filter(({ problem }) => problem)).toEqual([]);
    expect(resultsOf(first)).toEqual(["done", "done", "done", "failed"]);
    expect(resultsOf(await act(actions))).toEqual(["done", "done", "done", "failed"]);
    expect(work.read("a")).toBe("new");
    work.write("a", "new, mended");
    const last = await act(actions.map((action) => ({ ...action, why: "Reworded" })));
    expect(last.steps.map(({ done }) => done)).toEqual([true, true, true, undefined]);
    expect(work.git("show", "HEAD:a")).toBe("new, mended");
    expect(work.git("show", "HEAD:count")).toBe("2");
  });

  it("does a step again that the user has undone", async () => {
    const { work, act } = workRepository();
    const actions = [{ type: "edit", path: "app.js", replace: "old", with: "new" }];
    await act(actions);
    work.git("checkout", "app.js");
    await act(actions);
    expect(work.read("app.js")).toBe("new\n");
  });

  it("does not delete a file whose replacement is missing, when it has no memory of the first run", async () => {
    const { box, work, act } = workRepository({ a: "old", "a.new": "new" });
    await act(SWAP);
    rmSync(box.at("home/.local/state/sessledger/wraps"), { recursive: true });
    expect((await act(SWAP)).effects[0].said).toMatch(/a\.new, which is to take its place, does not exist/);
    expect(work.read("a")).toBe("new");
  });
});

describe("an edit", () => {
  it.each([
    ["retries = 3\ntimeout = 5\n", "retries = 2", "5", /stands 0 times/],
    ["a\nb\na and b\n", "a", "a and b", /stands 3 times/],
  ])("of %j fails, though the new text stands elsewhere", async (text, replace, wanted, cause) => {
    const { work, act } = workRepository({ file: text });
    const { steps, effects } = await act([{ type: "edit", path: "file", replace, with: wanted }]);
    expect(steps[0].problem).toMatch(cause);
    expect(effects[0].result).toBe("failed");
    expect(work.read("file")).toBe(text);
  });

  it("is judged in the plan on what the edits before it leave", async () => {
    const { act } = workRepository();
    const edit = (replace, wanted) => ({ type: "edit", path: "app.js", replace, with: wanted });
    const { steps } = await act([edit("old", "new"), edit("new", "next"), edit("old", "last")]);
    expect(steps.map(({ problem }) => problem !== undefined)).toEqual([false, false, true, false]);
  });

  it.each([{ append: "more" }, { content: "x" }, { replace: "old", with: "newer" }])(
    "with %j keeps the file's mode, owner and other names",
    async (edit) => {
      const { box, work, act } = workRepository();
      const file = work.at("app.js");
      chmodSync(file, 0o664);
      if (process.getuid() === 0) chownSync(file, 1234, 1234);
      linkSync(file, box.at("other-name"));
      const { mode, uid, gid, ino } = statSync(file);
      expect((await act([{ type: "edit", path: "app.js", ...edit }])).effects[0].said).toBe(
        "written and read back",
      );
      expect(statSync(file)).toMatchObject({ mode, uid, gid, ino, nlink: 2 });
      expect(box.read("other-name")).toBe(work.read("app.js"));
    },
  );

  it("that replaces the file whole keeps the mode and the owner too", () => {
    const file = workRepository().work.at("app.js");
    chmodSync(file, 0o666);
    if (process.getuid() === 0) chownSync(file, 1234, 1234);
    const { mode, uid, gid } = statSync(file);
    writeAtomically(file, "new");
    expect(statSync(file)).toMatchObject({ mode, uid, gid, size: 3 });
  });
});

describe("a path", () => {
  it.each([
    [{ type: "delete", path: "*.log" }, /patterns and variables are not expanded/],
    [{ type: "delete", path: "debug.{log,txt}" }, /not expanded/],
    [{ type: "delete", path: "debug[12].log" }, /not expanded/],
    [{ type: "memory", path: "$HOME/AGENTS.md", append: "x" }, /not expanded/],
    [{ type: "delete", path: "~/.ssh" }, /settings or keys/],
    [{ type: "delete", path: "~/.ssh/id_rsa" }, /settings or keys/],
    [{ type: "promote", path: "~/.gitconfig", to: "gitconfig" }, /settings or keys/],
    [{ type: "delete", path: "~/Documents" }, /a folder outside the project/],
    [{ type: "promote", path: "typo.js", to: "app.js" }, /typo\.js does not exist/],
  ])("in %j is refused with its cause", async (action, cause) => {
    const { box, work, act } = workRepository();
    const files = ["work/debug.log", "home/.ssh/id_rsa", "home/Documents/tax.pdf"];
    for (const path of files) box.write(path, "");
    const { steps, effects } = await act([action]);
    expect(steps[0].problem).toMatch(cause);
    expect(effects[0]).toMatchObject({ result: "failed", said: steps[0].problem });
    expect(files.filter(box.has)).toEqual(files);
    expect(work.git("status", "--porcelain")).toBe("?? debug.log");
  });

  it("that only looks like a pattern, or is scratch outside the project, is acted on", async () => {
    const { box, work, act } = workRepository({ "*.log": "" });
    for (const path of ["home/draft.txt", "scratch/out.txt"]) box.write(path, "");
    const { steps } = await act([
      ...["*.log", "~/draft.txt", box.at("scratch"), "absent.log"].map((path) => ({ type: "delete", path })),
      { type: "edit", path: "routes/[id]/$slug.tsx", content: "" },
    ]);
    expect(steps.filter(({ problem }) => problem)).toEqual([]);
    expect(["work/*.log", "home/draft.txt", "scratch"].filter(box.has)).toEqual([]);
    expect(work.has("routes/[id]/$slug.tsx")).toBe(true);
  });

  it.each([
    ["noted in docs/adr.md", false],
    ["see adr.md", false],
    ["docs/adr.md and docs/more.md", false],
    ["docs/Design notes.md", true],
    ["My notes/adr.md", true],
  ])("as the home %j is written: %s", async (home, isWritten) => {
    const { box, work } = workRepository({ "docs/adr.md": "", "My notes/index.md": "" });
    const { steps } = await takeSteps(box, work.dir, { decisions: [{ title: "Use UTC", home }] });
    expect(steps[0].problem ?? "").toMatch(isWritten ? /^$/ : /reads as a sentence/);
    expect(work.has(home)).toBe(isWritten);
  });
});

it("every rendering marks an item that was turned down, wherever it names it", () => {
  const record = {
    session_id: uuid(1),
    decisions: [{ title: "Refused decision", home: "adr.md", skipped: true }],
    next_steps: [
      { title: "Refused step", home: "TODO.md", skipped: true },
      { title: "Refused too", skipped: true },
      { title: "Accepted step", home: "TODO.md" },
    ],
  };
  const session = toSession({ record });
  const tasks = tasksOf(session).map((task) => taskLine(task, "short"));
  const pages = [renderHandoff, renderLog, renderNote, renderReceipt].map((render) =>
    render(session).split("\n"),
  );
  for (const lines of [...pages, tasks]) {
    const refused = lines.filter((line) => line.includes("Refused"));
    expect(refused.length).toBeGreaterThanOrEqual(2);
    expect(lines.filter((line) => /skipped/i.test(line))).toEqual(refused);
  }
});
