import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readBoards } from "../../src/app/ledger/boards/other-boards.ts";
import { openLedger } from "../../src/app/ledger/ledger.ts";
import { publishBoardIfDue, publishBoardNow } from "../../src/app/live/board/publish-board.ts";
import { ago, asMachine, boardOf, boardsOn, filesUnder, onBoard, putBoard } from "../support/boards.js";
import { hostFor } from "../support/in-process.js";
import { END, isRunning, machine, PROMPT, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { madeUpToken, sandbox, until, uuid } from "../support/sandbox.js";
import { jobsStarted, pushPayload } from "../support/workflow-jobs.js";

/** Hooks keep to syncing by hand, so that a test decides when a board is pushed. */
const ONLINE = { env: { SESSLEDGER_SYNC: "" } };
const WORDS = "Rename the zebra module";

async function join(remote, name) {
  const one = machine(name ? asMachine(name) : {});
  await one.ledger.must(["init", "--remote", remote.dir], ONLINE);
  const say = (id, ...lines) =>
    one.box.write(
      `home/.claude/projects/-srv-app/${id}.jsonl`,
      lines
        .map(
          (line) =>
            `${JSON.stringify({ sessionId: id, cwd: "/srv/app", timestamp: new Date().toISOString(), ...line })}\n`,
        )
        .join(""),
    );
  return {
    ...one,
    online: (...args) => one.ledger.must(args, ONLINE),
    tryOnline: (...args) => one.ledger.run(args, ONLINE),
    text: async (...args) => (await one.ledger.cli(args, ONLINE)).stdout,
    configure: (settings) => one.box.write("home/.config/sessledger/config.json", settings),
    /** An agent that has had a prompt, and whose record is written. `error` ends its turn. */
    async work(pane, n, { prompt = `Task ${n}`, error = "", cwd = "/srv/app", isRecorded = true } = {}) {
      const id = uuid(n);
      const content = [{ type: "text", text: error || "Done." }];
      const transcript = say(
        id,
        { type: "user", cwd, message: { content: prompt } },
        {
          type: "assistant",
          cwd,
          isApiErrorMessage: error !== "",
          message: { content, stop_reason: "end_turn" },
        },
      );
      const agent = await one.agent(pane, {
        id,
        transcript,
        events: [
          { ...START, cwd },
          { ...PROMPT, prompt, cwd },
        ],
      });
      if (isRecorded) await until(() => one.statusOf(id));
      return agent;
    },
  };
}

async function twoMachines() {
  const remote = sandbox().remote();
  return { remote, desk: await join(remote, "desk"), laptop: await join(remote, "laptop") };
}

const holds = (folder, text) => spawnSync("grep", ["-rqsF", text, folder]).status === 0;
const troubleCommits = (remote) => remote.subjects("main").filter((subject) => subject.includes("trouble"));

describeWith(["tmux"], "the board", () => {
  it("shows one machine's sessions on another, by every name, and leaves out what must stay", async () => {
    const { remote, desk, laptop } = await twoMachines();
    desk.configure({ obey: ["messages"], exclude: ["/srv/private"], mask: ["Initech"] });
    await desk.work("build", 1, { prompt: `Bill Initech with ${madeUpToken()}` });
    await desk.work("limit", 2, { error: "You have hit your usage limit" });
    await desk.work("my-diary", 3, { cwd: "/srv/private", isRecorded: false });
    await desk.online("sweep");

    const { ref, ...board } = boardsOn(remote).desk;
    expect(remote.git("rev-list", "--count", ref)).toBe("1");
    expect(board).toMatchObject({
      obey: ["messages"],
      sessions: [
        {
          pane: "limit:0.0",
          state: "waiting",
          waits_on: { kind: "error", text: "You have hit your usage limit" },
        },
        { pane: "build:0.0", state: "idle", record: "in_progress" },
      ],
    });
    expect(remote.everyObject().match(/Initech|aB3daB3d|my-diary|Task 3/)).toBeNull();

    await laptop.work("docs", 4);
    expect(
      (await laptop.text("status", "--all"))
        .replace(/\b\d+s\b/g, "Ns")
        .replace(/ +/g, " ")
        .split("\n"),
    ).toEqual([
      expect.stringMatching(/^desk: 1 waiting, 1 idle \(heard Ns ago; obeys messages; release [\d.]+\)$/),
      " limit Task 2 waiting Ns 00000002",
      " error: You have hit your usage limit",
      expect.stringMatching(/^ build Bill \[masked .* idle Ns 00000001$/),
      "",
      expect.stringMatching(/^laptop: 1 idle \(this machine; /),
      " docs Task 4 idle Ns 00000004",
      "",
    ]);
    expect((await laptop.online("status", "build", "laptop:docs")).data.panes).toMatchObject([
      { pane: "desk:build", machine: "desk", session_id: uuid(1), running: true },
      { pane: "docs:0.0", session_id: uuid(4) },
    ]);
    expect(await laptop.text("status", "build")).toContain("on desk, heard ");

    await laptop.work("build", 5);
    await laptop.online("sync");
    expect((await laptop.tryOnline("show", "build")).error).toMatchObject({
      code: "ambiguous",
      message: expect.stringMatching(/"Task 5" in `laptop:build` .*, or "Bill .*" in `desk:build`/),
    });
    for (const [name, n] of [
      ["desk:build", 1],
      ["laptop:build", 5],
      ["limit", 2],
    ]) {
      expect((await laptop.ledger.must(["record", name, "--dry-run"])).data.session_id).toBe(uuid(n));
    }
  });

  it("lets a name mean the session that came after /clear, here and elsewhere, and tells the audit what still runs", async () => {
    const { desk, laptop } = await twoMachines();
    const { pid } = await desk.work("build", 1);
    await desk.ledger.must(["ask", "build", "Which database?"]);
    await desk.work("build", 2);
    process.kill(pid);
    await until(() => !isRunning(pid));
    for (const n of [1, 2]) await desk.ledger.must(["record", uuid(n), "--ongoing"]);
    await desk.online("sweep");
    await laptop.online("sweep");
    for (const { ledger } of [desk, laptop]) {
      expect((await ledger.cli(["show", "build"])).stdout).toContain(uuid(2));
      expect((await ledger.must(["ask", "build", "Ship it?", "--dry-run"])).data.session_id).toBe(uuid(2));
      const { sessions } = (await ledger.must(["audit", "--stale-days", "0"])).data;
      expect(Object.fromEntries(sessions.map(({ session_id, runs }) => [session_id, runs]))).toEqual({
        [uuid(1)]: false,
        [uuid(2)]: { place: "desk:build" },
      });
    }
  });

  it("starts one job when tmux is killed, and none for a normal exit", async () => {
    const remote = sandbox().remote();
    const desk = await join(remote, "desk");
    const agents = [await desk.work("a", 1), await desk.work("b", 2), await desk.work("c", 3)];
    await desk.online("sweep");
    desk.tmux("send-keys", "-t", agents[0].pane, "/exit", "Enter");
    await until(() => desk.statusOf(uuid(1)) === "unreviewed");
    await desk.online("sweep");
    expect(boardsOn(remote).desk.sessions.map(({ state }) => state)).toEqual(["idle", "idle"]);
    expect(troubleCommits(remote)).toEqual([]);

    await desk.stop();
    await until(() => agents.every(({ pid }) => !isRunning(pid)));
    // An agent that is hung up on may still run its hook.
    await desk.hook({ ...END, session_id: uuid(3) });
    await desk.online("sweep");
    expect(boardsOn(remote).desk.sessions).toMatchObject([
      { pane: "b:0.0", state: "died", title: "Task 2" },
      { pane: "c:0.0", state: "died" },
    ]);
    expect(
      jobsStarted(desk.ledger.read(".github/workflows/sessledger.yml"), "push", pushPayload(remote)),
    ).toHaveLength(1);
    expect(remote.git("diff", "main^", "main")).toBe("");

    await desk.ledger.must(["close", uuid(2)]);
    await desk.online("sweep");
    expect(boardsOn(remote).desk.sessions).toMatchObject([{ pane: "c:0.0", state: "died" }]);
    expect(troubleCommits(remote)).toHaveLength(1);
  });

  it.each([
    [["remove", uuid(1)], []],
    [["remove", uuid(1), "--words"], [{ pane: "build:0.0", waits_on: { kind: "error" } }]],
    [["purge", uuid(1), "--yes"], [{ pane: "build:0.0", waits_on: { kind: "error" } }]],
  ])(
    "loses a session's words at %j on another machine, and does not get them back",
    async (command, left) => {
      const { remote, desk, laptop } = await twoMachines();
      await desk.work("build", 1, { prompt: WORDS, error: `Failed to: ${WORDS}` });
      await desk.online("sweep");
      await laptop.online("sweep");
      const { at } = boardsOn(remote).desk;
      const boardCaches = () =>
        Object.keys(filesUnder(laptop.ledger.at(".git/sessledger"))).filter((path) =>
          /board|passing/.test(path),
        );
      const isCached = () =>
        boardCaches().some((path) => holds(laptop.ledger.at(`.git/sessledger/${path}`), WORDS));
      expect(isCached()).toBe(true);

      await laptop.ledger.must(command);
      expect(isCached()).toBe(false);
      await laptop.ledger.sync();
      expect(boardsOn(remote).desk).toMatchObject({ at, sessions: left });
      expect(JSON.stringify(boardsOn(remote))).not.toContain(WORDS);

      // The desk has not synced, and after a purge it cannot until somebody accepts that.
      const host = hostFor({ cwd: desk.box.root, env: desk.box.env });
      const ledger = openLedger(
        { ...host, hostname: "desk" },
        { root: desk.ledger.dir, delivery: "background" },
      );
      expect(await publishBoardNow(ledger, { hasSynced: false }).finally(() => ledger.close())).toEqual([]);
      expect(boardsOn(remote).desk.at).not.toBe(at);
      expect(JSON.stringify(boardsOn(remote))).not.toContain(WORDS);
      for (const clone of [desk, laptop]) {
        expect(clone.ledger.everyObject()).not.toContain('"format":1,"machine"');
      }
    },
  );

  it("holds only written titles where the policy keeps no words", async () => {
    const remote = sandbox().remote();
    const desk = await join(remote, "desk");
    await desk.ledger.must(["init", "--recap", "facts"]);
    await desk.work("build", 1, { prompt: WORDS, error: WORDS });
    await desk.work("docs", 2, { prompt: WORDS });
    await desk.ledger.record(uuid(2), { title: "Written down" });
    await desk.online("sweep");
    expect(boardsOn(remote).desk.sessions.map(({ title }) => title)).toEqual([undefined, "Written down"]);
    expect(remote.everyObject()).not.toContain(WORDS);
  });

  it("is pushed when it changes, at most every two minutes, and never offline or by hand", async () => {
    const remote = sandbox().remote();
    const desk = await join(remote);
    let ahead = 0;
    const host = { ...hostFor({ cwd: desk.box.root, env: desk.box.env }), now: () => Date.now() + ahead };
    const call = (delivery = "background") => {
      const ledger = openLedger(host, { root: desk.ledger.dir, delivery });
      return publishBoardIfDue(ledger).finally(() => ledger.close());
    };
    const pushed = () => Object.values(boardsOn(remote));
    for (const delivery of ["offline", "manual"]) expect(await call(delivery)).toBeUndefined();
    await desk.online("sweep", "--no-sync");
    await desk.online("sweep", "--dry-run");
    expect(pushed()).toEqual([]);

    expect(await call()).toBeUndefined();
    await desk.work("build", 1);
    const due = await call();
    expect(due - Date.parse(pushed()[0].at)).toBeGreaterThanOrEqual(120_000);
    expect(pushed()[0].sessions).toEqual([]);
    ahead = due - Date.now();
    expect(await call()).toBeUndefined();
    const [{ at, sessions }] = pushed();
    expect(sessions).toHaveLength(1);
    ahead += 10 * 60_000;
    expect(await call()).toBeUndefined();
    expect(pushed()[0].at).toBe(at);

    rmSync(remote.dir, { recursive: true });
    ahead += 61 * 60_000;
    expect(await call()).toBeGreaterThan(host.now());
  });
});

describe("boards on a remote", () => {
  async function alone() {
    const box = sandbox();
    const [remote, ledger] = [box.remote(), box.ledger()];
    await ledger.must(["init", "--remote", remote.dir], ONLINE);
    return { box, remote, ledger };
  }

  it("are named and passed over where they are faulty, and are the last known where the remote is gone", async () => {
    const { remote, ledger } = await alone();
    putBoard(remote, "good", boardOf("good", [onBoard(1, "build", { title: "\u001b]0;x\u0007Hello" })]));
    putBoard(remote, "torn", '{"format":1,');
    putBoard(remote, "empty", "", "other.txt");
    putBoard(remote, "huge", boardOf("huge", [], { padding: "x".repeat(3e6) }));
    putBoard(remote, "newer", { format: 2 });
    putBoard(remote, "ahead", boardOf("ahead", [], { at: ago(-600) }));
    remote.git(
      "update-ref",
      "refs/sessledger/machines/blob",
      remote.git("rev-parse", "main:sessledger.json"),
    );
    const { status, stdout, stderr } = await ledger.cli(["status", "--all"], ONLINE);
    expect(status).toBe(0);
    expect(stdout).toMatch(/build {2}\]0;x Hello/);
    expect(
      [...stderr.matchAll(/The board (\w+) is passed over. It is ([a-z ]+\w)/g)].map(
        ([, key, why]) => `${key} ${why}`,
      ),
    ).toEqual([
      "ahead dated in the future",
      "blob damaged",
      "empty damaged",
      "huge too large",
      "newer from a newer release",
      "torn damaged",
    ]);
    rmSync(remote.dir, { recursive: true });
    const offline = await ledger.must(["status", "--all"], ONLINE);
    expect(offline.data.machines.map(({ machine: name }) => name)).toContain("good");
    expect(offline.notices[0]).toMatch(/^The boards could not be fetched, so these are the last known/);
  });

  it("stop nothing where the remote refuses them, and doctor says so until it takes them", async () => {
    const { remote, ledger } = await alone();
    remote.script("hooks/update", 'case "$1" in refs/heads/*) ;; *) echo only branches here; exit 1;; esac');
    await ledger.record(uuid(1));
    expect((await ledger.must(["sweep"], ONLINE)).notices).toEqual([
      expect.stringMatching(/board was not pushed.*only branches here/),
    ]);
    expect(remote.stored(uuid(1)).session_id).toBe(uuid(1));
    const verdict = async () =>
      (await ledger.run(["doctor"], ONLINE)).data.checks.find(({ link }) => link === "board");
    expect(await verdict()).toMatchObject({
      state: "broken",
      detail: expect.stringContaining("only branches here"),
    });
    rmSync(remote.at("hooks/update"));
    await ledger.must(["sweep"], ONLINE);
    expect(await verdict()).toMatchObject({ state: "ok" });
  });

  it("make one job for a machine that falls silent, and are deleted after a month", async () => {
    const { remote, ledger } = await alone();
    putBoard(remote, "attic", boardOf("attic", [onBoard(1, "build")], { at: ago(25 * 60) }));
    putBoard(remote, "sold", boardOf("sold", [], { at: ago(31 * 24 * 60) }));
    for (const _ of ["once", "again"]) await ledger.must(["sweep"], ONLINE);
    expect(troubleCommits(remote)).toHaveLength(1);
    expect(Object.keys(boardsOn(remote))).toContain("attic");
    expect(Object.keys(boardsOn(remote))).not.toContain("sold");
  });

  it("leave no commit on the branch and no file in a clone, whatever its settings, so a year of them adds nothing", async () => {
    const { box, remote, ledger } = await alone();
    const settings = {
      "core.logAllRefUpdates": "always",
      "gc.reflogExpire": "never",
      "gc.pruneExpire": "never",
      "fetch.unpackLimit": "1",
      "fetch.writeCommitGraph": "true",
      "fetch.prune": "true",
      "commit.gpgsign": "true",
    };
    for (const [key, value] of Object.entries(settings)) ledger.git("config", key, value);
    ledger.git("config", "--add", "remote.origin.fetch", "+refs/sessledger/*:refs/remotes/boards/*");
    let ahead = 0;
    const host = { ...hostFor({ cwd: box.root, env: box.env }), now: () => Date.now() + ahead };
    const open = openLedger(host, { root: ledger.dir, delivery: "background" });
    const tip = remote.git("rev-parse", "main");
    const month = async (n) => {
      ahead = n * 30 * 86_400_000;
      putBoard(
        remote,
        "other",
        boardOf("other", [onBoard(n + 10, "build")], { at: new Date(host.now()).toISOString() }),
      );
      expect(await publishBoardNow(open, { hasSynced: true })).toEqual([]);
      expect((await readBoards(open)).boards).toMatchObject([{ sessions: [{ session_id: uuid(n + 10) }] }]);
    };
    const outsideState = () =>
      Object.entries(filesUnder(ledger.at(".git"))).filter(([path]) => !path.startsWith("sessledger/"));
    const before = outsideState();
    await month(0);
    const state = Object.keys(filesUnder(ledger.at(".git/sessledger")));
    for (let n = 1; n <= 12; n++) await month(n);
    await open.close();
    expect(outsideState()).toEqual(before);
    expect(Object.keys(filesUnder(ledger.at(".git/sessledger")))).toEqual(state);
    expect(remote.git("rev-parse", "main")).toBe(tip);
    expect(
      execFileSync("git", ["fsck", "--no-progress"], { cwd: ledger.dir, env: box.env, encoding: "utf8" }),
    ).toBe("");
  });
});
