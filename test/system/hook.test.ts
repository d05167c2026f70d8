import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hermesWith } from "../support/hermes.js";
import { END, machine, PROMPT, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { DIST, madeUpToken, until, uuid } from "../support/sandbox.js";

const [a, b] = [uuid(1), uuid(2)];
const OWN_LINES = "home/.local/state/sessledger/terminal_bindings.jsonl";
const linesIn = (box) =>
  box
    .read(OWN_LINES)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const records = (ledger) => ledger.git("ls-files", "sessions").match(/[0-9a-f-]{36}/g);

describe("hook", () => {
  it.each([
    [""],
    ["not json"],
    ["[]"],
    ['{"hook_event_name": "SessionEnd", "session_id": "../x"}'],
    [JSON.stringify({ hook_event_name: "Stop", session_id: a })],
  ])("prints nothing, writes nothing and exits 0 on %j", async (input) => {
    const { box } = machine();
    expect([await box.cli(["hook", "claude", "--unknown"], { input }), box.has(OWN_LINES)]).toMatchObject([
      { status: 0, stdout: "", stderr: "" },
      false,
    ]);
  });

  it("exits 0 in silence when it cannot write", async () => {
    const { box, hook } = machine();
    box.write("home/.local", "a file");
    expect(await hook({ ...START, session_id: a })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });

  it("makes a record at the first prompt, no commit for a turn, and marks the end", async () => {
    const { box, ledger, hook, statusOf } = machine();
    await hook({ ...START, session_id: a, cwd: "/srv/app" });
    await ledger.must(["sweep"]);
    expect(box.has("ledger")).toBe(false);
    for (const prompt of [`Fix #12 with ${madeUpToken()}`, "more", "again"]) {
      await hook({ ...PROMPT, session_id: a, prompt });
    }
    await until(() => statusOf(a));
    expect(ledger.stored(a)).toMatchObject({
      status: "in_progress",
      id_source: "hook",
      cwd: "/srv/app",
      title: "Fix `#12` with [masked github-token]",
    });
    await hook({ ...END, session_id: a });
    await until(() => statusOf(a) === "unreviewed");
    await ledger.must(["sweep"]);
    expect([ledger.subjects().length, linesIn(box).length, box.read(OWN_LINES).includes("aB3d")]).toEqual([
      3,
      3,
      false,
    ]);
  });

  it("notes an end with a 1 GB transcript, its input left open and the remote down, and the record follows its death", async () => {
    const { box, ledger, transcript, statusOf } = machine();
    await ledger.run(["init", "--remote", "down.git"]);
    const path = transcript(a);
    truncateSync(path, 2 ** 30);
    const script = `"$0" "$1" hook claude --ledger "$2"; kill -9 0`;
    const child = spawn("sh", ["-c", script, process.execPath, join(DIST, "cli.js"), ledger.dir], {
      env: { ...box.env, SESSLEDGER_SYNC: "" },
      detached: true,
    });
    child.stdin.write(JSON.stringify({ ...END, session_id: a, transcript_path: path }));
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(linesIn(box)).toMatchObject([{ event: "session.end", session_id: a }]);
    await until(() => statusOf(a) === "unreviewed" && ledger.has(".git/sessledger/delivery.json"));
  });

  it("reopens a closed record at a later prompt, with a restart or without, and leaves a held one held", async () => {
    const { ledger, hook } = machine();
    const after = async (id, ...events) => {
      for (const event of events) await hook({ ...event, session_id: id });
      await ledger.must(["sweep"]);
      return ledger.stored(id).status;
    };
    const close = () => ledger.must(["close", a, "--by", "me"]);
    await ledger.record(b, { held_decisions: ["Which?"] });
    await after(a, START, PROMPT);
    await close();
    expect(await after(a, { ...PROMPT, prompt: "<task-notification>done</task-notification>" })).toBe(
      "complete",
    );
    expect(await after(a, PROMPT)).toBe("in_progress");
    await close();
    expect(await after(a, END)).toBe("complete");
    expect(await after(a, { ...START, source: "resume" })).toBe("complete");
    expect(await after(a, PROMPT)).toBe("in_progress");
    expect(ledger.stored(a).metadata.reopened_from).toMatchObject({ status: "complete", closed_by: "me" });
    expect(await after(b, PROMPT, END)).toBe("held");
  });

  it("records nothing from an excluded folder, and nothing at all while the config is broken", async () => {
    const { box, ledger, hook } = machine();
    box.write("home/.config/sessledger/config.json", "{ broken");
    appendFileSync(box.write(OWN_LINES, ""), '{"cut sho');
    await hook({ ...PROMPT, session_id: a, cwd: box.at("home/clients/one/src") });
    await hook({ ...PROMPT, session_id: b, cwd: box.at("home/clients-of-mine") });
    expect([(await ledger.run(["sweep"])).status, box.has("ledger")]).toEqual([2, false]);
    box.write("home/.config/sessledger/config.json", { exclude: ["~/clients/*"] });
    await ledger.must(["sweep"]);
    expect(records(ledger)).toEqual([b]);
  });
});

describeWith(["tmux"], "hooks in a pane", () => {
  it("bind no pane when the one named has gone", async () => {
    const { box, tmux, pane } = machine();
    const TMUX = `${tmux("display-message", "-p", "-t", pane("other"), "#{socket_path}")},1,0`;
    await box.cli(["hook", "claude"], {
      input: JSON.stringify({ ...START, session_id: a }),
      env: { TMUX, TMUX_PANE: "%99" },
    });
    expect(linesIn(box)[0].tmux).toBeNull();
  });

  it("give the pane to a resumed id, and no record to the phantom beside it", async () => {
    const { box, ledger, agent, transcript, idIn } = machine();
    const events = [
      { ...START, source: "resume" },
      { ...START, session_id: b, transcript_path: box.at("never.jsonl") },
    ];
    await agent("build", { id: a, registry: null, transcript: transcript(a), events });
    await ledger.must(["sweep"]);
    expect([(await idIn("build"))[0], records(ledger)]).toEqual([a, [a]]);
  });
});

describeWith(["sqlite3"], "the sweep and status", () => {
  it("take Hermes's sessions, and the user's own binding lines, from the baseline on", async () => {
    const { box, ledger, bind, transcript } = machine();
    const now = Date.now() / 1000;
    box.write("home/.local/state/sessledger/baseline.json", {
      at: new Date(Date.now() - 60_000).toISOString(),
    });
    await hermesWith(box, [
      { id: "20260101_090000_aaaaaa", prompt: "old", ended: 1772442900 },
      { id: "20260302_090000_bbbbbb", prompt: "long", ended: now, reason: "compression" },
      {
        id: "20260302_100000_cccccc",
        prompt: "on",
        parent: "20260302_090000_bbbbbb",
        ended: now,
        reason: "cli_close",
      },
    ]);
    bind(a, null, { event: "session.end", transcript_path: transcript(a), at: "2026-01-01T00:00:00Z" });
    bind(b, null, { event: "session.end", transcript_path: transcript(b) });
    expect((await ledger.must(["sweep"])).data.recorded.map(({ session_id }) => session_id)).toEqual([
      b,
      "20260302_090000_bbbbbb",
      "20260302_100000_cccccc",
    ]);
    expect((await ledger.must(["status"])).data.unwrapped.map(({ session_id }) => session_id)).toEqual([
      b,
      "20260302_100000_cccccc",
    ]);
  });
});
