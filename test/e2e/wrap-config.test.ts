import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { uuid } from "../support/sandbox.js";
import { COMMIT, PUSH, workRepository } from "../support/work-repository.js";

const CONFIG = "home/.config/sessledger/config.json";
const NOTE = "home/vault/Session — 2020-03-02 Uploads.md";
const HANDOFF_NOTE = "home/vault/Meta — Session Handoff.md";
const [LOG, HANDOFF] = ["session", "handoff"].map((kind) => `home/logs/2020-03-02_uploads_${kind}.md`);
const EXPORTS = { obsidian: { vault: "~/vault" }, markdown: { folder: "~/logs" } };
const id = uuid(1);

function setUp(config) {
  const { box, work, origin } = workRepository({ "app.js": "old\n", ".claude/settings.json": "{}\n" });
  const ledger = box.ledger();
  box.write(CONFIG, config);
  mkdirSync(box.at("home/vault"));
  const options = (handover, { session = id, cwd = work.dir } = {}) => ({
    cwd,
    env: { CLAUDE_CODE_SESSION_ID: session },
    input: JSON.stringify({ title: "Uploads", date: "2020-03-02", ...handover }),
  });
  const command = ["wrap", "--from", "-"];
  return {
    box,
    work,
    origin,
    ledger,
    wrap: (handover, flags = [], caller = {}) =>
      ledger.run([...command, ...flags], options(handover, caller)),
    printed: async (handover, flags = []) =>
      (await box.command([...command, ...flags, "--ledger", ledger.dir], options(handover))).stdout,
  };
}

const ALL = ["--approve", "all"];

describe("a wrap under a config that names a vault and a log folder", () => {
  it("writes its own note, log and handoff, and says where", async () => {
    const { box, ledger, wrap, printed } = setUp(EXPORTS);
    await ledger.record(uuid(2), { title: "Another session" });
    expect(
      (await wrap({ next: "Add jitter", actions: [{ type: "edit", path: "TODO.md", append: "Jitter" }] }))
        .status,
    ).toBe(4);
    expect(readdirSync(box.at("home/vault"))).toEqual([]);
    const [note, handoffNote, log, handoff] = [NOTE, HANDOFF_NOTE, LOG, HANDOFF].map(box.at);
    expect(await printed({ next: "Add jitter" }, ALL)).toContain(
      `\nNote: ${note}\nHandoff note: ${handoffNote}\nLog: ${log}\nHandoff: ${handoff}\n`,
    );
    for (const path of [NOTE, HANDOFF_NOTE, LOG, HANDOFF]) expect(box.read(path)).toContain("Add jitter");
    expect(box.read(NOTE)).toContain("status: complete");
    expect(readdirSync(box.at("home"), { recursive: true }).join()).not.toMatch(/another/i);
  });

  it("squares the boxes of earlier sessions with their records, both ways", async () => {
    const { box, ledger, wrap } = setUp(EXPORTS);
    await wrap({ next_steps: ["Ticked"] }, ALL);
    await wrap({ title: "Second", date: "2020-03-03", next_steps: ["Typed"] }, ALL, { session: uuid(2) });
    box.write(HANDOFF_NOTE, box.read(HANDOFF_NOTE).replace("[ ] Ticked", "[x] Ticked"));
    await ledger.must(["done", uuid(2), "1"]);
    const { data } = await wrap({ title: "Third", date: "2020-03-04" }, ALL, { session: uuid(3) });
    expect(data.exported.ticked).toEqual([{ session_id: id, number: 1, title: "Ticked" }]);
    expect(ledger.stored(id).next_steps[0].done).toBe(true);
    expect(box.read(NOTE)).toContain("[x] Ticked");
    expect(box.read(HANDOFF_NOTE)).toContain("[x] Typed");
  });

  it.each([
    [
      "a vault that is gone",
      { vault: "~/unmounted" },
      /not exported: There is no vault.*export obsidian --session/,
    ],
    ["a misspelt key", { valut: "~/vault" }, /not exported: .*config\.json:\d+:\d+: .*valut/],
  ])("is safe with %s, says so, and still writes the log", async (_, obsidian, notice) => {
    const { box, ledger, wrap } = setUp({ ...EXPORTS, obsidian });
    const { status, data, notices } = await wrap({}, ALL);
    expect({ status, unresolved: data.unresolved }).toEqual({ status: 0, unresolved: [] });
    expect(ledger.stored(id).status).toBe("complete");
    expect(data.exported).toEqual({ log: box.at(LOG), handoff: box.at(HANDOFF) });
    expect(notices).toContainEqual(expect.stringMatching(notice));
  });

  it("does not claim a page that it could not write", async () => {
    const { box, wrap } = setUp({ ...EXPORTS, markdown: { folder: "~/.gitconfig" } });
    mkdirSync(box.at(HANDOFF_NOTE));
    const { status, data, notices } = await wrap({}, ALL);
    expect({ status, exported: data.exported }).toEqual({
      status: 0,
      exported: { note: box.at(NOTE), ticked: [] },
    });
    expect(notices.join("\n")).toMatch(/Handoff\.md was not written[^]*\.gitconfig is not a folder/);
  });

  it("exports nothing after a failed step, nor a closing that is in review", async () => {
    const { box, ledger, wrap } = setUp(EXPORTS);
    expect((await wrap({ actions: [{ type: "promote", path: "absent", to: "b" }] }, ALL)).status).toBe(6);
    await ledger.must(["init", "--remote", box.remote().dir]);
    await ledger.sync();
    const { status, notices } = await wrap({}, [...ALL, "--pr"]);
    expect(status).toBe(0);
    expect(notices).toContainEqual(
      expect.stringContaining("Once it is merged, run `sessledger export obsidian"),
    );
    expect([box.has(NOTE), box.has(LOG)]).toEqual([false, false]);
  });

  it("writes the log of --harvest-only there too", async () => {
    const { box, wrap } = setUp(EXPORTS);
    expect((await wrap({}, ["--harvest-only"])).data.log).toMatch(`${box.at("home/logs")}/`);
  });
});

it("a wrap leaves alone a vault that only mnemo's config names", async () => {
  const { box, wrap } = setUp({});
  box.write("home/.mnemo/config.json", { vault: "~/vault" });
  expect((await wrap({}, ALL)).data.exported).toEqual({});
  expect(readdirSync(box.at("home/vault"))).toEqual([]);
});

describe("approval in advance", () => {
  const FILES = { wrap: { approve: ["files"] } };
  const EVERYTHING = { wrap: { approve: ["files", "commit"] } };
  const edit = (path) => ({ type: "edit", path, append: "new" });

  it("carries out file actions unasked, even after an older plan was shown, but not in a dry run", async () => {
    const { work, ledger, wrap, printed } = setUp(FILES);
    const handover = {
      next_steps: [{ title: "Add jitter", home: "TODO.md" }],
      actions: [edit("app.js"), edit(".claude/skills/a/SKILL.md")],
    };
    expect((await wrap(handover, ["--dry-run"])).notices).toContainEqual(
      expect.stringContaining("covers this plan"),
    );
    expect(work.has("TODO.md")).toBe(false);
    work.write("app.js", "changed\n");
    expect(await printed(handover)).toMatch(/^Approved in advance[^]*Safe to \/clear\.\n$/);
    expect(work.read("app.js")).toBe("changed\nnew\n");
    expect(work.read("TODO.md")).toBe("- [ ] Add jitter\n");
    expect(ledger.stored(id).status).toBe("complete");
  });

  it("commits, and reaches a listed folder, where the config says so", async () => {
    const { box, work, origin, wrap } = setUp({
      wrap: { ...EVERYTHING.wrap, folders: ["~/.claude/projects"] },
    });
    const { data } = await wrap({
      actions: [edit("app.js"), edit("~/.claude/projects/a/MEMORY.md"), COMMIT],
    });
    expect(data.approved_in_advance).toBe(true);
    expect(box.read("home/.claude/projects/a/MEMORY.md")).toBe("new\n");
    expect(work.subjects()).toEqual(["Wrap up", "Start"]);
    expect(origin.subjects()).toEqual(["Start"]);
  });

  it.each([
    ["a push", EVERYTHING, [PUSH], "step 2: a push is never approved"],
    ["a commit", FILES, [COMMIT], 'step 2: it needs "commit"'],
    ["a file", { wrap: { approve: ["commit"] } }, [], 'step 1: it needs "files"'],
    ["a file elsewhere", FILES, [edit("../work2/a.md")], "outside"],
    ["a link that leads elsewhere", FILES, [edit("link")], "outside"],
    [
      "a link that a step moves",
      FILES,
      [{ type: "promote", path: "link", to: "moved" }, edit("moved")],
      "step 3",
    ],
    ["a move out of the project", FILES, [{ type: "promote", path: "app.js", to: "~/app.js" }], "outside"],
    ["a hidden file", FILES, [edit(".claude/settings.json")], "hidden"],
    ["a step that would fail", FILES, [{ type: "promote", path: "absent", to: "b" }], "would fail"],
    [
      "a config that lists push",
      { wrap: { approve: ["files", "push"] } },
      [PUSH],
      "A push cannot be approved",
    ],
    ["a config with a misspelt key", { wrap: { aprove: ["files"] } }, [], "aprove"],
  ])("does nothing, and asks, for %s", async (_, config, actions, why) => {
    const { box, work, ledger, wrap } = setUp(config);
    symlinkSync(box.write("elsewhere.md", "old\n"), work.at("link"));
    const { status, notices } = await wrap({ actions: [edit("app.js"), ...actions] });
    expect(notices).toContainEqual(expect.stringContaining(why));
    expect({ status, file: work.read("app.js"), ledger: ledger.has(".") }).toEqual({
      status: 4,
      file: "old\n",
      ledger: false,
    });
  });

  it("takes neither the home folder nor a folder that the handover names for the project", async () => {
    const { box, wrap } = setUp(FILES);
    const actions = [edit("a.md")];
    expect((await wrap({ actions }, [], { cwd: box.at("home") })).status).toBe(4);
    expect((await wrap({ actions, cwd: box.at("home/vault") })).status).toBe(4);
  });

  it("gives way to an answer", async () => {
    const { work, wrap } = setUp(FILES);
    const { status, data } = await wrap({ actions: [edit("app.js")] }, ["--approve", "none"]);
    expect(status).toBe(0);
    expect(data).not.toHaveProperty("approved_in_advance");
    expect(work.read("app.js")).toBe("old\n");
  });
});

it("a wrap puts a bare #n in an answer in backticks, and still refuses one elsewhere", async () => {
  const { ledger, wrap } = setUp({});
  const held_decisions = [{ title: "Which fix?", answer: "The one in #12" }];
  const agent_proposal = { recommendation: "Split it", answer: { text: "After #13" } };
  expect((await wrap({ held_decisions, outcome: "Fixed #12" }, ALL)).status).toBe(1);
  expect((await wrap({ held_decisions, agent_proposal }, ALL)).status).toBe(0);
  expect(JSON.stringify(ledger.stored(id))).toMatch(/The one in `#12`[^]*After `#13`/);
});

it("a wrap does not name a finished step as the first action", async () => {
  const { ledger, wrap } = setUp({});
  const next_steps = ["Finished", "Open"];
  await ledger.record(id, { next_steps });
  await ledger.must(["done", id, "Finished"]);
  expect((await wrap({ next_steps }, ALL)).data.plan.next).toBe("Open");
  const { data, notices } = await wrap({ next: "Finished" }, ALL);
  expect(data.plan.next).toBe("Open");
  expect(notices).toContainEqual(expect.stringContaining("names a step that is done"));
  const reopening = { next: "Finished", next_steps: [{ title: "Finished", done: false }] };
  expect((await wrap(reopening, ALL)).data.plan.next).toBe("Finished");
});
