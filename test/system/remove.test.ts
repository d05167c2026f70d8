import { appendFileSync, readFileSync, statSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { actionRig } from "../support/action-rig.js";
import { machine } from "../support/machine.js";
import { connectToServer } from "../support/mcp.js";
import { asAgent, backupsIn, converse, exclude, placesOf, SAID } from "../support/private-session.js";
import { clones, EXAMPLE, pathOf, sandbox, uuid } from "../support/sandbox.js";
import { jsonl, second } from "../support/transcripts.js";

const { id, transcript } = EXAMPLE;
const MARKER = `removed/${id}.txt`;
const PRIVATE = "a private matter";

async function shared() {
  const {
    box,
    remote,
    ledgers: [a, b],
  } = await clones(2);
  await a.record(id, { title: PRIVATE });
  await a.sync();
  await b.sync();
  const onRemote = () =>
    remote
      .git("ls-tree", "-r", "--name-only", "main")
      .split("\n")
      .filter((path) => path.includes(id));
  return { box, remote, a, b, onRemote };
}

const addFacts = (ledger) => ledger.must(["record", "--transcript", transcript]);
const importIt = (ledger) => ledger.must(["import", "transcripts", transcript]);

function removeByHand(ledger) {
  ledger.git("rm", "-q", pathOf(id));
  ledger.git("commit", "-q", "-m", `Tidy\n\nRemoves: ${id.toUpperCase()}`);
}

const REMOVALS = [
  ["remove", (ledger) => ledger.must(["remove", id.slice(0, 8)])],
  ["a trailer", removeByHand],
];

describe.each(REMOVALS)("a session removed with %s", (_, remove) => {
  it("is left alone by a sweep and by imports on another machine, until a person gives its id", async () => {
    const { box, a, b, onRemote } = await shared();
    const inventory = box.write(`inventory/${id}.json`, a.stored(id));
    await remove(a);
    await a.must(["check"]);
    await a.sync();
    await b.sync();
    const head = b.git("rev-parse", "HEAD");
    const line = {
      at: new Date().toISOString(),
      event: "session.end",
      session_id: id,
      transcript_path: transcript,
    };
    box.write("home/.local/state/sessledger/baseline.json", { at: "2020-01-01T00:00:00Z" });
    const env = { SESSLEDGER_BINDINGS: box.write("bindings.jsonl", `${JSON.stringify(line)}\n`) };
    expect(await b.must(["sweep"], { env })).toMatchObject({
      data: { recorded: [], problems: [] },
      notices: [],
    });
    expect((await importIt(b)).data).toMatchObject({ created: 0, left_out: [] });
    expect((await b.must(["import", "inventory", inventory])).data).toMatchObject({
      created: 0,
      left_out: [],
    });
    expect(b.git("rev-parse", "HEAD")).toBe(head);
    // The same sweep does record it in a ledger that never removed it.
    expect((await box.ledger("other").must(["sweep"], { env })).data.recorded).toHaveLength(1);

    expect(await b.run(["record", "--transcript", transcript])).toMatchObject({ status: 4 });
    expect((await b.must(["record", id])).notices.join()).toContain("had been removed");
    await b.sync();
    await a.sync();
    expect(onRemote()).toEqual([pathOf(id)]);
  });

  it("beats another machine's facts, whichever is pushed first", async () => {
    for (const order of ["ab", "ba"]) {
      const rig = await shared();
      await addFacts(rig.b);
      await rig.b.record(uuid(2));
      await remove(rig.a);
      for (const name of order + order) await rig[name].sync();
      expect({ order, paths: rig.onRemote(), onB: rig.b.has(pathOf(id)) }).toEqual({
        order,
        paths: [MARKER],
        onB: false,
      });
      expect(rig.a.has(pathOf(uuid(2)))).toBe(true);
    }
  });

  it("beats words written elsewhere, which go to a backup that is named once", async () => {
    for (const order of ["ab", "ba"]) {
      const rig = await shared();
      await addFacts(rig.b);
      await rig.b.must(["record", id, "--observe", "worth keeping"]);
      await rig.b.must(["record", id, "--next", "this too"]);
      await remove(rig.a);
      await rig[order[0]].sync();
      const [backup, ...others] = backupsIn((await rig[order[1]].sync()).notices);
      expect(others).toEqual([]);
      expect(JSON.parse(readFileSync(backup, "utf8"))).toEqual({
        session_id: id,
        observations: [expect.objectContaining({ what: "worth keeping" })],
        next_steps: [expect.objectContaining({ title: "this too" })],
      });
      expect(statSync(backup).mode & 0o077).toBe(0);
      await rig[order[0]].sync();
      expect((await rig[order[1]].sync()).notices).toEqual([]);
      expect(rig.onRemote()).toEqual([MARKER]);
    }
  });

  it("stays removed when another machine dismisses it", async () => {
    for (const order of ["ab", "ba"]) {
      const rig = await shared();
      await rig.a.record(id, { status: "unreviewed" });
      for (const name of "ab") await rig[name].sync();
      await remove(rig.a);
      expect((await rig.b.must(["dismiss", "--yes"])).data.sessions).toHaveLength(1);
      for (const name of order + order) expect(backupsIn((await rig[name].sync()).notices)).toEqual([]);
      expect(rig.onRemote()).toEqual([MARKER]);
      expect(rig.b.has(pathOf(id))).toBe(false);
    }
  });

  it("takes an uncommitted edit on another machine to a backup, which no agent is told of", async () => {
    const { a, b } = await shared();
    b.edit(pathOf(id), { mission: "half typed" });
    await remove(a);
    await a.sync();
    expect((await b.sync(asAgent(uuid(7)))).notices).toEqual([]);
    expect({ there: b.has(pathOf(id)), status: b.status() }).toEqual({ there: false, status: "" });
    const [backup] = backupsIn((await b.must(["list"])).notices);
    expect(JSON.parse(readFileSync(backup, "utf8"))).toEqual({ session_id: id, mission: "half typed" });
  });
});

describe("remove", () => {
  it("plans, repeats, and refuses an unknown session or an uncommitted edit", async () => {
    const ledger = sandbox().ledger();
    await ledger.record(id, {}, ["--ongoing"]);
    const path = pathOf(id, "ONGOING-");
    expect((await ledger.must(["remove", id, "--dry-run"])).data).toEqual({
      session_id: id,
      paths: [path],
      changed: true,
      commit: null,
    });
    expect(await ledger.run(["remove", uuid(9)])).toMatchObject({ status: 3, error: { code: "not-found" } });
    ledger.edit(path, { title: "half typed" });
    expect(await ledger.run(["remove", id])).toMatchObject({ status: 4, error: { code: "not-applied" } });
    ledger.commitAll();
    await ledger.must(["remove", id]);
    expect({ there: ledger.has(path), status: ledger.status() }).toEqual({ there: false, status: "" });
    expect((await ledger.must(["remove", id])).data).toMatchObject({ changed: false, commit: null });
  });

  it("keeps a record that was never pushed from ever leaving the machine", async () => {
    const {
      remote,
      ledgers: [a],
    } = await clones(1);
    await a.record(id, { title: PRIVATE });
    await a.record(uuid(2));
    await a.must(["remove", id]);
    await a.sync();
    expect(remote.everyObject()).not.toContain(PRIVATE);
    expect(remote.subjects().slice(0, 2)).toEqual([`remove ${id}`, `record ${uuid(2)}`]);
  });

  it("is not undone by a watch, which still reports the turn", async () => {
    const { ledger, transcript: begin } = machine();
    const path = begin(id);
    await ledger.record(id);
    await ledger.run(["watch", id, "--seat", "one", "--timeout", "0"]);
    await ledger.must(["remove", id]);
    const message = { content: [{ type: "text", text: "Done" }], stop_reason: "end_turn" };
    appendFileSync(path, `${JSON.stringify({ type: "assistant", sessionId: id, uuid: "last", message })}\n`);
    const watched = await ledger.must(["watch", id, "--seat", "one", "--once"]);
    expect(watched).toMatchObject({ data: { reply: "Done", commit: null }, notices: [] });
    expect(ledger.has(pathOf(id))).toBe(false);
  });

  it("lets out a deletion that was held back for want of the trailer", async () => {
    const { a, onRemote } = await shared();
    a.git("rm", "-q", pathOf(id));
    a.git("commit", "-q", "-m", "Tidy");
    expect((await a.run(["sync"])).findings).toMatchObject([{ rule: "record-removed" }]);
    await a.must(["remove", id]);
    await a.sync();
    expect(onRemote()).toEqual([MARKER]);
  });

  it("holds in a shallow clone, also when it was done by hand", async () => {
    const { box, remote, a } = await shared();
    removeByHand(a);
    await a.record(uuid(2));
    await a.sync();
    box.git("clone", "-q", "--depth=1", `file://${remote.dir}`, "shallow");
    const shallow = box.ledger("shallow");
    await importIt(shallow);
    expect(shallow.has(pathOf(id))).toBe(false);
  });

  it.each([
    ["facts", {}, 0],
    ["words", { mission: "wanted again" }, 1],
  ])("meets a release that ignores the marker and pushes %s", async (_, fields, backups) => {
    const { a, b, onRemote } = await shared();
    await a.must(["remove", id]);
    await a.sync();
    b.git("pull", "-q");
    b.write(pathOf(id), { session_id: id, status: "unreviewed", cwd: "/srv/app", ...fields });
    b.commitAll(`record ${id}`);
    b.git("push", "-q");
    const { notices } = await a.sync();
    expect(notices.join()).toContain(`${id} was removed again`);
    expect(backupsIn(notices)).toHaveLength(backups);
    expect(onRemote()).toEqual([MARKER]);
  });

  it("withdraws a closing that another machine has in review", async () => {
    const { remote, a, b, onRemote } = await shared();
    const { branch } = (await b.must(["close", id, "--pr", "--notes", "all done"])).data.review;
    await b.sync();
    await a.must(["remove", id]);
    await a.sync();
    expect(remote.git("branch", "--list", "sessledger/*")).toBe("");
    expect((await b.sync()).notices.join()).toContain(`refs/sessledger/ended/${branch}`);
    expect(b.git("show", `refs/sessledger/ended/${branch}:${pathOf(id)}`)).toContain("all done");
    expect(onRemote()).toEqual([MARKER]);
    expect((await b.run(["show", id])).status).toBe(3);
    expect((await b.run(["close", id, "--pr"])).error).toMatchObject({ code: "not-applied" });
  });

  it("passes the Action, which takes the session out of its back-link", async () => {
    const { box, forge, put, push, run } = await actionRig();
    forge.addIssue("acme/app#1");
    put(1, { title: `${PRIVATE} in acme/app#1` });
    push();
    await run();
    await box.ledger("work").must(["remove", uuid(1)]);
    push();
    expect(await run()).toMatchObject({ status: 0, outputs: { records: "0" } });
    expect(forge.comments("acme/app#1")).toMatchObject([{ body: expect.stringContaining("No session") }]);
  });
});

const x = uuid(1);
const KEPT_OUT = { status: 4, error: { code: "not-applied", message: expect.stringContaining("stays out") } };
const HANDOVER = { input: JSON.stringify({ title: "Wrapped" }) };
const AGENTS_WRITES = [
  ["record", ".", "--did", "More work"],
  ["record", x, "--did", "More work"],
  ["ask", ".", "Go on?"],
  ["close", "."],
  ["close", x, "--no-pr"],
  ["wrap", "--from", "-", "--approve", "all"],
  ["wrap", "--from", "-", "--harvest-only"],
];

describe("the gate", () => {
  it("refuses every write of a removed session's own agent", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    converse(box, x);
    await ledger.must(["record", ".", "--did", "Some work"], asAgent(x));
    await ledger.must(["remove", x]);
    const head = ledger.git("rev-parse", "HEAD");
    for (const args of AGENTS_WRITES) {
      expect({ args, ...(await ledger.run(args, { ...asAgent(x), ...HANDOVER })) }).toMatchObject({
        args,
        ...KEPT_OUT,
      });
    }
    expect(await ledger.run(["record", x, "--observe", "Seen"], asAgent(uuid(2)))).toMatchObject(KEPT_OUT);
    expect((await ledger.must(["sweep"])).data.recorded).toEqual([]);
    expect(ledger.git("rev-parse", "HEAD")).toBe(head);
  });

  it("refuses a removed session's calls by MCP", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.record(x);
    await ledger.must(["remove", x]);
    box.write(`home/.claude/sessions/${process.pid}.json`, { sessionId: x, cwd: box.root });
    const server = await connectToServer(["--harness", "claude", "--ledger", ledger.dir], {
      cwd: box.root,
      env: box.env,
    });
    onTestFinished(() => server.client.close());
    for (const [tool, input] of Object.entries({
      checkpoint: { did: ["More"] },
      ask: { question: "Go on?" },
    })) {
      expect(await server.call(tool, input)).toEqual({
        isError: true,
        text: expect.stringContaining("stays out"),
      });
    }
    expect(ledger.has(pathOf(x))).toBe(false);
  });

  it("lets a later removal win over a return that had not heard of it", async () => {
    const { a, b, onRemote } = await shared();
    await a.must(["remove", id]);
    for (const clone of [a, b]) await clone.sync();
    await b.record(id, { mission: "wanted again" });
    await a.record(id);
    await a.must(["remove", id]);
    await a.sync();
    expect(backupsIn((await b.sync()).notices)).toHaveLength(1);
    expect(onRemote()).toEqual([MARKER]);
  });

  it("refuses an agent in an excluded folder, and lets a person name the session", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    converse(box, x, box.at("clients/one"));
    exclude(box, box.at("clients"));
    const refuseAll = async () => {
      for (const args of AGENTS_WRITES) {
        expect({ args, ...(await ledger.run(args, { ...asAgent(x), ...HANDOVER })) }).toMatchObject({
          args,
          ...KEPT_OUT,
        });
      }
    };
    await refuseAll();
    const elsewhere = { ...asAgent(x), input: JSON.stringify({ cwd: "/srv/open" }) };
    expect(await ledger.run(["record", ".", "--from", "-"], elsewhere)).toMatchObject(KEPT_OUT);
    // With no transcript yet, the folder that the agent calls from tells.
    box.write("clients/two/.keep", "");
    const inside = { ...asAgent(uuid(2)), cwd: box.at("clients/two") };
    expect(await ledger.run(["record", ".", "--did", "Work"], inside)).toMatchObject(KEPT_OUT);
    expect(ledger.has(".git")).toBe(false);

    await ledger.must(["record", ".", "--did", "Work"], asAgent(uuid(3)));
    await ledger.record(x, { held_decisions: ["Ship?"] });
    await refuseAll();
    await ledger.must(["decide", x, "H1", "yes"]);
  });

  it("counts a session whose folder is unknown, on a machine that excludes any", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    converse(box, x, null);
    exclude(box, "~/clients");
    for (const round of [1, 2]) {
      expect({ round, ...(await ledger.must(["sweep"])).data }).toMatchObject({
        round,
        recorded: [],
        folder_unknown: 1,
        problems: [expect.stringContaining("1 session whose folder is unknown")],
      });
    }
    expect((await ledger.must(["import", "transcripts"])).data).toMatchObject({
      created: 0,
      folder_unknown: 1,
    });
    exclude(box);
    expect((await ledger.must(["sweep"])).data.recorded).toHaveLength(1);
  });
});

const HARVEST = {
  harvest: { items: [{ shape: "correction", note: "Was put right", quote: `Not ${SAID}` }] },
};

/** Every way in which the tool, or an agent, puts a conversation into a record. */
async function quoteInEveryWay(box, ledger, { path, lines }) {
  await ledger.must(["sweep"]);
  await ledger.must(["import", "transcripts"]);
  await box.command(["watch", x, "--seat", "one", "--timeout", "0", "--ledger", ledger.dir]);
  const turn = { timestamp: second(100 + readFileSync(path).length) };
  appendFileSync(
    path,
    jsonl([
      lines.prompt(`No, use ${SAID}`, turn),
      lines.reply(`Used ${SAID}`, { ...turn, uuid: turn.timestamp }),
    ]),
  );
  await ledger.must(["watch", x, "--seat", "one", "--once"]);
  await ledger.must(["record", ".", "--did", "Rotated the key"], asAgent(x));
  return ledger.record(x, HARVEST, [], asAgent(x));
}

describe("remove --words", () => {
  it("keeps what was written, and nothing derives the conversation again", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.must(["init"]);
    const conversation = converse(box, x);
    await quoteInEveryWay(box, ledger, conversation);
    await ledger.must(["import", "transcripts", "--harvest"]);
    const { title, recap, observations, harvest } = ledger.stored(x);
    for (const part of [title, recap, observations, harvest]) expect(JSON.stringify(part)).toContain(SAID);

    expect((await ledger.must(["remove", x, "--words", "--dry-run"])).data).toMatchObject({
      changed: true,
      commit: null,
    });
    await ledger.must(["remove", x, "--words"]);
    expect((await ledger.must(["remove", x, "--words"])).data.changed).toBe(false);
    const from = ledger.git("rev-parse", "HEAD");
    expect((await quoteInEveryWay(box, ledger, conversation)).notices.join()).toContain("kept without words");
    await ledger.must(["import", "transcripts", "--harvest"]);
    await ledger.record(x, { metadata: { notes: "Replaced" } }, ["--replace"]);
    await ledger.must(["close", x]);
    expect(ledger.read(pathOf(x)) + ledger.git("log", "-p", `${from}..`)).not.toContain(SAID);
    expect(ledger.stored(x)).toMatchObject({
      metadata: { without_words: true },
      work_completed: [{ title: "Rotated the key" }],
      recap: { usage: { turns: 3 } },
    });
    expect(ledger.stored(x).harvest.items[0]).toEqual({ shape: "correction", note: "Was put right" });
    expect((await ledger.must(["check"])).findings).toEqual([]);
  });

  it("wins over a newer title and recap from another machine, and keeps what was written there", async () => {
    for (const order of ["ab", "ba"]) {
      const {
        box,
        remote,
        ledgers: [a, b],
      } = await clones(2);
      const { path } = converse(box, x);
      await a.must(["record", x]);
      for (const clone of [a, b]) await clone.sync();
      await a.must(["remove", x, "--words"]);
      appendFileSync(path, jsonl([{ type: "ai-title", sessionId: x, aiTitle: `${SAID} again` }]));
      await b.must(["record", x, "--next", "Rotate it"]);
      expect(b.stored(x).title).toBe(`${SAID} again`);
      for (const name of order + order) await { a, b }[name].sync();
      expect(JSON.stringify(remote.stored(x))).not.toContain(SAID);
      expect(remote.stored(x).next_steps).toMatchObject([{ title: "Rotate it" }]);
      // Only what was pushed ahead of the mark is in history.
      expect(placesOf(`${SAID} again`, [remote])).toHaveLength(order === "ab" ? 0 : 1);
    }
  });

  it("keeps words that were never pushed on the machine, and starts the Action", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    converse(box, x);
    await a.must(["record", x, "--did", "Work"]);
    await a.must(["remove", x, "--words"]);
    await a.sync();
    expect(placesOf(SAID, [remote])).toEqual([]);
    expect(remote.stored(x).work_completed).toMatchObject([{ title: "Work" }]);
    expect(remote.git("log", "-1", "--format=%B")).toBe(`redact ${x}`);
  });

  it("reaches a closing that is in review", async () => {
    const {
      box,
      remote,
      ledgers: [a],
    } = await clones(1);
    converse(box, x);
    await a.must(["record", x]);
    const { branch } = (await a.must(["close", x, "--pr"])).data.review;
    await a.must(["remove", x, "--words"]);
    await a.sync();
    for (const ref of ["main", branch]) expect(JSON.stringify(remote.stored(x, ref))).not.toContain(SAID);
    expect(remote.stored(x, branch).status).toBe("complete");
  });
});

it.each([
  ["remove --words", (a) => a.must(["remove", x, "--words"])],
  ["a policy of facts", (a) => a.must(["init", "--recap", "facts"])],
])("a closing that waited offline is pushed without the words that %s has barred since", async (_, bar) => {
  const {
    box,
    remote,
    ledgers: [a, b],
  } = await clones(2);
  await a.record(x);
  for (const clone of [a, b]) await clone.sync();
  converse(box, x);
  const { branch } = (await b.must(["close", x, "--pr", "--no-sync", "--notes", "Done"])).data.review;
  expect(b.git("show", `${branch}:${pathOf(x)}`)).toContain(SAID);
  await bar(a);
  for (const clone of [a, b]) await clone.sync();
  expect(placesOf(SAID, [remote])).toEqual([]);
  expect(remote.stored(x, branch)).toMatchObject({ status: "complete", metadata: { notes: "Done" } });
  expect(remote.git("diff", "--name-only", `main...${branch}`)).toBe(pathOf(x));
});

describe('under the policy\'s recap "facts"', () => {
  it("no write quotes the conversation", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.must(["init", "--recap", "facts"]);
    const { notices } = await quoteInEveryWay(box, ledger, converse(box, x));
    expect(notices.join()).toContain("quotes of the conversation were left out");
    expect(await ledger.run(["import", "transcripts", "--harvest"])).toMatchObject({
      error: { code: "config" },
    });
    const exported = {
      session_id: uuid(2),
      title: SAID,
      title_source: "prompt",
      recap: { reply: { quote: SAID } },
    };
    await ledger.must(["import", "inventory", box.write(`inventory/${uuid(2)}.json`, exported)]);
    expect(placesOf(SAID, [ledger])).toEqual([]);
    expect(ledger.stored(x).observations).toMatchObject([{ what: "Ended" }, { what: "Went idle" }]);
    expect(ledger.has(pathOf(uuid(2)))).toBe(true);
  });

  it("commits that were made before the policy arrived are pushed without their words", async () => {
    const {
      box,
      remote,
      ledgers: [a, b],
    } = await clones(2);
    await b.record(uuid(2), { title: "An old prompt", title_source: "prompt" });
    for (const clone of [b, a]) await clone.sync();
    await quoteInEveryWay(box, b, converse(box, x));
    await b.must(["record", uuid(2), "--did", "More"]);
    await a.must(["init", "--recap", "facts"]);
    for (const clone of [a, b]) await clone.sync();
    expect(placesOf(SAID, [remote])).toEqual([]);
    expect(remote.stored(x).work_completed).toMatchObject([{ title: "Rotated the key" }]);
    expect(remote.stored(uuid(2)).title).toBe("An old prompt");
  });
});
