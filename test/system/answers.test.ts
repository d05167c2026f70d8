import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PROMPT, START } from "../support/machine.js";
import { killProcess } from "../support/processes.js";
import { clones, DIST, pathOf, sandbox, until, uuid } from "../support/sandbox.js";
import { hooksOf, isHeld, warmBrief } from "../support/speaking.js";
import { claudeLines, jsonl } from "../support/transcripts.js";
import { armWatcher } from "../support/watcher.js";

const [A, B] = [uuid(1), uuid(2)];
const AS_A = { env: { CLAUDE_CODE_SESSION_ID: A } };
const WAITING = "home/.local/state/sessledger/waiting";
const isListening = (box) =>
  box.has(WAITING) &&
  readdirSync(box.at(WAITING)).some((name) => name.endsWith(".lock") && isHeld(box.at(`${WAITING}/${name}`)));

const listenerOf = (box) =>
  readdirSync(box.at(WAITING))
    .filter((name) => name.endsWith(".lock"))
    .flatMap((name) => readdirSync(box.at(`${WAITING}/${name}`)))
    .map((holder) => Number(holder.split("-")[0]))[0];

/** Gives what notes a command's output in A's transcript, as the harness does when the output reaches its agent. */
function transcriptOf(box) {
  const lines = claudeLines(box.root, A);
  const path = box.write(lines.path, jsonl([lines.prompt("Open a port")]));
  return (output) => appendFileSync(path, jsonl(lines.shell("sessledger ask", output)));
}

/** Starts `ask --wait`, and returns once it waits. */
async function waitFor(ledger, options) {
  const result = ledger.cli(["ask", A, "Which port?", "--wait", "200"], options);
  await until(() => result.output.stderr.includes("Waiting"));
  return { result };
}

/** Session A runs here, has had a prompt, and has asked H1. */
async function asking(box = sandbox(), ledger = box.ledger(), env = {}) {
  await ledger.record(B, { title: "Another" });
  await warmBrief(ledger);
  const hooks = hooksOf(ledger, A, box.root, env);
  const [bell] = (await hooks.output(START)).watchPaths;
  await hooks.prompt();
  await until(() => ledger.has(pathOf(A)));
  await ledger.must(["ask", ".", "Which port?", "--option", "80", "--option", "443"], {
    env: { ...AS_A.env, ...env },
  });
  const answer = (text, ...flags) => ledger.must(["decide", A, "H1", text, "--by", "owner", ...flags]);
  return { box, ledger, hooks, bell, answer };
}

describe("an answer", () => {
  it("comes once at the next prompt, to its own session only, and again if it is changed", async () => {
    const { ledger, hooks, answer } = await asking();
    const other = hooksOf(ledger, B, "/nowhere");
    await other.start();
    expect(await hooks.prompt()).not.toContain("was answered");
    expect((await answer("443")).data.delivery).toBe("automatic");
    expect(await other.prompt()).toBe("");
    const told = await Promise.all([hooks.prompt(), hooks.prompt(), hooks.prompt()]);
    expect(told.filter(Boolean)).toEqual([
      expect.stringMatching(
        /^Your own question has been answered.*\n<sessledger-notes>[^<]*H1 "Which port\?" was answered by "owner".*"443" The options: A "80", B "443"\.\n<\/sessledger-notes>$/,
      ),
    ]);
    expect(await hooks.wake()).toMatchObject({ status: 0, stderr: "" });
    await answer("8443", "--force");
    expect(await hooks.prompt()).toMatch(
      /An answer has changed[^]*"8443" This changes the earlier answer, "443"/,
    );
  });

  it("rings the session's bell and wakes it, which a note does not", async () => {
    const { ledger, hooks, bell, answer } = await asking();
    await ledger.must(["record", A, "--observe", "Mind the firewall"]);
    expect(await hooks.wake()).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(bell)).toBe(false);
    await answer("443");
    await until(() => existsSync(bell));
    expect(await hooks.wake()).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/^Your own question.*\n<sessledger-notes>[^]*"443"[^]*Mind the firewall/),
    });
    expect(await hooks.prompt()).toBe("");
  });

  it("goes to `ask --wait`, and to nothing else once the transcript shows that the agent got it", async () => {
    const { box, ledger, hooks, answer } = await asking();
    const noteOutput = transcriptOf(box);
    const { result } = await waitFor(ledger, AS_A);
    await answer("443");
    expect(await result).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Your own question.*\n<sessledger-notes>[^]*"443"/),
    });
    noteOutput((await result).stdout);
    expect(await hooks.wake()).toMatchObject({ status: 0 });
    expect(await hooks.prompt()).toBe("");
    expect(ledger.stored(A).held_decisions).toHaveLength(1);
  });

  it("wakes the agent too, if the output of its wait never reached it", async () => {
    const { box, ledger, hooks, bell, answer } = await asking();
    transcriptOf(box);
    const { result } = await waitFor(ledger, AS_A);
    await answer("443");
    expect((await result).stdout).toContain('"443"');
    await until(() => existsSync(bell));
    expect((await hooks.wake()).stderr).toContain('"443"');
  });

  it("is in the brief of a resume, though the wait of the agent that was killed took it", async () => {
    const { box, ledger, hooks, answer } = await asking();
    transcriptOf(box);
    const { result } = await waitFor(ledger, AS_A);
    await hooks.end();
    await answer("443");
    await result;
    expect(await hooks.start("resume")).toMatch(/^Your own question[^]*"443"/);
  });

  it("goes bare to a script that waits for it, and to the agent as well", async () => {
    const { ledger, hooks, bell, answer } = await asking();
    const { result } = await waitFor(ledger);
    await answer("443");
    expect(await result).toMatchObject({ status: 0, stdout: "443\n" });
    await until(() => existsSync(bell));
    expect((await hooks.wake()).stderr).toContain('"443"');
  });

  it("is told again if the harness had stopped reading the hook", async () => {
    const { box, ledger, hooks, answer } = await asking();
    await answer("443");
    const words = [join(DIST, "cli.js"), "hook", "claude", "--brief", "--ledger", ledger.dir];
    const hook = spawn(process.execPath, words, { env: box.env });
    hook.stdout.destroy();
    hook.stdin.end(JSON.stringify({ ...PROMPT, session_id: A, cwd: box.root }));
    await once(hook, "exit");
    expect(await hooks.prompt()).toContain('"443"');
  });

  it("is told again if the agent was left after its brief, before any prompt", async () => {
    const { hooks, answer } = await asking();
    await hooks.end();
    await answer("443");
    expect(await hooks.start("resume")).toContain('"443"');
    await hooks.end();
    expect(await hooks.start("resume")).toContain('"443"');
    await hooks.prompt();
    await hooks.end();
    expect(await hooks.start("resume")).not.toContain('"443"');
  });

  it("rings again if the first ring told nothing", async () => {
    const { bell, answer } = await asking();
    await answer("443");
    await until(() => existsSync(bell));
    rmSync(bell);
    await expect.poll(() => existsSync(bell), { timeout: 60_000 }).toBe(true);
  });

  it.each(["sweep", "sync"])(
    "rings at a %s when the listener was killed, which starts another",
    async (command) => {
      const { box, ledgers } = await clones(1);
      const { ledger, hooks, bell, answer } = await asking(box, ledgers[0]);
      await until(() => isListening(box));
      const killed = listenerOf(box);
      killProcess(killed);
      await answer("443");
      await ledger.must([command]);
      expect(existsSync(bell)).toBe(true);
      expect((await hooks.wake()).stderr).toContain('"443"');
      await until(() => ![undefined, killed].includes(listenerOf(box)));
    },
  );

  it("has Codex queue one prompt with no record text, whose hook tells it, unless setup said not to", async () => {
    const box = sandbox();
    box.script("bin/codex", `printf '%s\\n' "$*" >> ${box.at("queued")}`);
    box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
    const ledger = box.ledger();
    await ledger.must(["init"]);
    const hook = async (payload) => {
      const input = JSON.stringify({ session_id: A, cwd: box.root, ...payload });
      return (await ledger.cli(["hook", "codex", "--brief"], { input })).stdout;
    };
    await hook(START);
    await hook(PROMPT);
    await until(() => ledger.has(pathOf(A)));
    await ledger.must(["setup", "--yes", "--timer", "none", "--no-wake"]);
    await ledger.must(["ask", A, "Which port?"]);
    await ledger.must(["decide", A, "H1", "443"]);
    await ledger.must(["sweep"]);
    expect(box.has("queued")).toBe(false);

    await ledger.must(["setup", "--yes", "--timer", "none", "--wake"]);
    await ledger.must(["sweep"]);
    await until(() => box.has("queued"));
    await ledger.must(["sweep"]);
    const [, prompt] = new RegExp(`^queue --thread ${A} --message (.*)\n$`).exec(box.read("queued"));
    expect(prompt).not.toMatch(/443|port/);
    expect(await hook({ ...PROMPT, prompt })).toContain("443");
  });

  it("is not taken for that of a question which was reworded meanwhile", async () => {
    const { ledger } = await asking();
    const waiting = ledger.cli(["ask", ".", "Which port?", "--wait", "200"], AS_A);
    await until(() => waiting.output.stderr.includes("Waiting"));
    ledger.edit(pathOf(A), {
      held_decisions: [{ id: "H1", title: "Drop the table?", answer: { text: "Yes" } }],
    });
    expect(await waiting).toMatchObject({
      status: 4,
      stdout: "",
      stderr: expect.stringContaining("reworded"),
    });
  });

  it("that does not come in time leaves the question standing, with exit 4", async () => {
    const { ledger, hooks, answer } = await asking();
    expect(await ledger.run(["ask", ".", "Which port?", "--wait", "0.1"], AS_A)).toMatchObject({
      status: 4,
      data: { question: "H1", answer: null },
    });
    await answer("80");
    expect(await hooks.prompt()).toContain('"80"');
  });

  it("that the agent stored itself is no news to it", async () => {
    const { ledger, hooks } = await asking();
    await ledger.must(["decide", ".", "H1", "443", "--by", "owner"], AS_A);
    await ledger.must(["record", ".", "--observe", "A note to myself"], AS_A);
    expect(await hooks.prompt()).toBe("");
  });

  it("to a session that has ended is in the brief of its resume, and only then is a resume advised", async () => {
    const { ledger, hooks } = await asking();
    const decide = async (...flags) => (await ledger.cli(["decide", A, "H1", "443", ...flags])).stdout;
    expect(await decide("--dry-run")).toMatch(/It is running, and gets the answer by itself.\n$/);
    await hooks.end();
    expect(await decide()).toContain(`--resume ${A}`);
    expect(await hooks.start("resume")).toContain('"443"');
    expect(await hooks.prompt()).toBe("");
  });

  it("given on another machine arrives with no command here, as does its change, until the session is closed", async () => {
    const {
      box,
      remote,
      ledgers: [here, there],
    } = await clones(2);
    const { hooks, bell } = await asking(box, here, { SESSLEDGER_SYNC: "" });
    await until(() => remote.git("grep", "-c", "", "main").includes(A) && remote.stored(A).held_decisions);
    expect(isListening(box)).toBe(true);
    const elsewhere = { env: { XDG_STATE_HOME: box.at("other-state") } };
    await there.sync(elsewhere);
    await there.must(["decide", A, "H1", "443"], elsewhere);
    await there.sync(elsewhere);
    await until(() => existsSync(bell), 120);
    expect((await hooks.wake()).stderr).toContain('"443"');
    rmSync(bell);
    await there.must(["decide", A, "H1", "80", "--force"], elsewhere);
    await there.sync(elsewhere);
    await until(() => existsSync(bell), 120);
    expect((await hooks.wake()).stderr).toContain('"80" This changes');
    await here.must(["close", A, "--status", "complete"]);
    await until(() => !isListening(box));
  });

  it("is listened for by a process that can reach the remote, once the first has said that it cannot", async () => {
    const { box, remote, ledgers } = await clones(2);
    const [here, there] = ledgers;
    // It stands for ssh, whose key is in an agent.
    const ssh = box.script(
      "ssh",
      'test -n "$SSH_AUTH_SOCK" || { echo "Permission denied (publickey)." >&2; exit 255; }\nexec sh -c "$2"',
    );
    here.git("config", "core.sshCommand", ssh);
    here.git("config", "ssh.variant", "simple");
    here.git("remote", "set-url", "origin", `forge.example.test:${remote.dir}`);
    const withAgent = { SESSLEDGER_SYNC: "", SSH_AUTH_SOCK: box.at("agent") };
    const { hooks, bell } = await asking(box, here, { SESSLEDGER_SYNC: "" });
    const askAgain = () => here.must(["ask", ".", "Which port?"], AS_A);
    await until(async () => (await askAgain()).notices.join().includes("cannot reach the ledger's remote"));
    expect(await hooks.prompt()).toContain("cannot reach the ledger's remote");
    expect((await here.run(["doctor"], { env: withAgent })).data.checks).toContainEqual(
      expect.objectContaining({
        link: "remote",
        state: "broken",
        detail: expect.stringContaining("listens for answers"),
      }),
    );

    const cutOff = listenerOf(box);
    await hooksOf(here, A, box.root, withAgent).prompt();
    await until(() => ![undefined, cutOff].includes(listenerOf(box)));
    await until(() => remote.git("grep", "-c", "", "main").includes(A) && remote.stored(A).held_decisions);
    const elsewhere = { env: { XDG_STATE_HOME: box.at("other-state") } };
    await there.sync(elsewhere);
    await there.must(["decide", A, "H1", "443"], elsewhere);
    await there.sync(elsewhere);
    await until(() => existsSync(bell), 120);
  });

  it("is one `answered` event of watch, also if it came while no watcher was armed", async () => {
    const { ledger, answer } = await asking();
    const first = await armWatcher(ledger, "seat", A);
    await answer("443");
    expect(await first.next(1)).toMatchObject([{ event: "answered", session_id: A, reply: "443" }]);
    process.kill(first.run.pid, "SIGTERM");
    await first.run;
    await answer("8443", "--force");
    const second = await armWatcher(ledger, "seat", A);
    await until(() => second.events().some(({ reply }) => reply === "8443"));
    expect(second.events().at(-1)).toMatchObject({
      event: "answered",
      what: expect.stringContaining("Which port?"),
    });
  });
});

describe("a question back", () => {
  it("ends the agent's own wait and not a script's, and is told as such", async () => {
    const { box, ledger, hooks, answer } = await asking();
    const noteOutput = transcriptOf(box);
    const [own, script] = [await waitFor(ledger, AS_A), await waitFor(ledger)];
    // The edit below takes no lock, so the sweep that the hooks left behind must have nothing more to write.
    await ledger.must(["sweep"]);
    const [decision] = ledger.stored(A).held_decisions;
    const asked_back = [{ text: "For which service?", by: "owner", at: new Date().toISOString() }];
    ledger.edit(pathOf(A), { held_decisions: [{ ...decision, asked_back }] });
    ledger.commitAll();
    expect(await own.result).toMatchObject({
      status: 4,
      stdout: expect.stringMatching(
        /^You are asked.*explain[^]*question back, asked by "owner".*"For which service\?"/,
      ),
    });
    noteOutput((await own.result).stdout);
    expect(await hooks.wake()).toMatchObject({ status: 0 });
    const again = await waitFor(ledger, AS_A);
    await answer("443");
    expect(await again.result).toMatchObject({ status: 0 });
    expect(await script.result).toMatchObject({ status: 0, stdout: "443\n" });
  });
});

describe("the same question, asked again", () => {
  const again = (ledger, options, ...flags) => ledger.run(["ask", A, "Which port?", ...flags], options);
  const NEW = { data: { question: "H2", answer: null } };
  const ANSWERED = { status: 0, data: { question: "H1", answer: { text: "443" } } };

  it("is a new one once the agent has heard the answer, and only one", async () => {
    const { ledger, hooks, answer } = await asking();
    await answer("443");
    await hooks.prompt();
    expect(await again(ledger, AS_A, "--dry-run")).toMatchObject(NEW);
    expect(await again(ledger, AS_A, "--wait", "0")).toMatchObject({ ...NEW, status: 4 });
    expect(await again(ledger, AS_A, "--option", "80", "--option", "443")).toMatchObject(NEW);
    expect(await again(ledger, AS_A)).toMatchObject(NEW);
    expect(ledger.stored(A).held_decisions).toMatchObject([{ answer: { text: "443" } }, { id: "H2" }]);
    await ledger.must(["decide", A, "H2", "443", "--by", "owner"]);
    expect(await hooks.prompt()).toContain('H2 "Which port?" was answered');
  });

  it("gives the answer for as long as the agent has not had it", async () => {
    const { box, ledger, answer } = await asking();
    const noteOutput = transcriptOf(box);
    await answer("443");
    expect(await again(ledger, AS_A)).toMatchObject(ANSWERED);
    const second = await again(ledger, AS_A);
    expect(second).toMatchObject(ANSWERED);
    noteOutput(JSON.stringify(second));
    expect(await again(ledger, AS_A)).toMatchObject(NEW);
  });

  it("is a new one where no transcript shows whether the agent had the answer", async () => {
    const { ledger, answer } = await asking();
    await answer("443");
    expect(await again(ledger, AS_A)).toMatchObject(ANSWERED);
    expect(await again(ledger, AS_A)).toMatchObject(NEW);
  });

  it("gives a script the answer once, and only if its own wait timed out", async () => {
    const { ledger, hooks, answer } = await asking();
    expect(await again(ledger, {}, "--wait", "0")).toMatchObject({ status: 4 });
    await answer("443");
    await hooks.prompt();
    const seat = { env: { CLAUDE_CODE_SESSION_ID: B } };
    expect(await again(ledger, seat, "--dry-run")).toMatchObject(NEW);
    expect(await again(ledger, {}, "--wait", "0")).toMatchObject(ANSWERED);
    expect(await again(ledger, {}, "--wait", "0")).toMatchObject({ ...NEW, status: 4 });
  });

  it("never takes the first one's answer, also when it is withdrawn while it waits", async () => {
    const { ledger, hooks, answer } = await asking();
    await answer("443");
    await hooks.prompt();
    const result = ledger.cli(
      ["ask", ".", "Which port?", "--option", "80", "--option", "443", "--wait", "200"],
      AS_A,
    );
    await until(() => result.output.stderr.includes("Waiting"));
    await answer("80", "--force");
    await ledger.must(["withdraw", A, "H2"]);
    expect(await result).toMatchObject({
      status: 4,
      stdout: "",
      stderr: expect.stringContaining("withdrawn"),
    });
  });
});

it("reminds an agent of its waiting questions at the next typed prompt, and not at each", async () => {
  const { ledger, hooks } = await asking();
  const injected = { ...PROMPT, prompt: "<task-notification>Done</task-notification>" };
  expect(await hooks.output(injected)).toEqual({});
  expect(await hooks.prompt()).toMatch(
    /decide \. QUESTION.*withdraw \. QUESTION[^]*H1 waits for a person: "Which port\?"/,
  );
  expect(await hooks.prompt()).toBe("");
  await ledger.must(["withdraw", ".", "H1"], AS_A);
  await ledger.must(["ask", ".", "Which host?"], AS_A);
  const reminder = await hooks.prompt();
  expect(reminder).toContain('H2 waits for a person: "Which host?"');
  expect(reminder).not.toContain("Which port?");
});
