import assert from "node:assert/strict";
import { connectToServer } from "../support/mcp.js";
import { madeUpRecord, madeUpTranscript } from "./made-up.js";
import { cli, compare, node, race, time } from "./measure.js";
import { addAndCommit } from "./writing.js";

const ROUNDS = 15;

/** A checkout of a repository that a fifth of the made-up records are about. */
function checkoutIn(box) {
  const work = box.folder("app");
  if (work.has(".git")) return work;
  box.git("init", "-q", "app");
  work.git("remote", "add", "origin", "https://forge.example.test/acme/app.git");
  return work;
}

export async function brief(box, ledgerOf) {
  const cwd = checkoutIn(box).dir;
  for (const size of [10_000, 100_000]) {
    const ledger = await ledgerOf(size);
    time(box, { commands: [cli("background", "shortlists", "--ledger", ledger.dir), ["sync"]] });
    const fire = (event) =>
      time(box, {
        commands: [cli("hook", "claude", "--brief", "--ledger", ledger.dir)],
        input: JSON.stringify({ cwd, session_id: madeUpRecord(1).id, ...event }),
      });
    const prompt = () => fire({ hook_event_name: "UserPromptSubmit", prompt: "Go on" });
    const start = (source) => () => {
      const timed = fire({ hook_event_name: "SessionStart", source });
      assert.match(timed.stdout.toString(), /Open step/);
      return timed;
    };
    const times = await race(ROUNDS, {
      node: () => time(box, { commands: [node("-e", "")] }),
      start: start("startup"),
      later() {
        // The first prompt leaves a sweep behind, which must not slow what is timed.
        prompt();
        time(box, { commands: [["sleep", "1.5"]] });
        prompt();
        return prompt();
      },
    });
    const records = size.toLocaleString("en");
    compare(`\`hook --brief\`, a start, ${records}`, times.start, "Node's start", times.node, { atMost: 4 });
    compare(`\`hook --brief\`, a later prompt, ${records}`, times.later, "Node's start", times.node, {
      atMost: 2,
    });
  }
}

export async function mcp(box, ledgerOf) {
  const [ledger, cwd] = [await ledgerOf(10_000), checkoutIn(box).dir];
  box.git("clone", "-q", ledger.dir, "plain");
  const { id, text } = madeUpTranscript(0, 50);
  box.write(`home/.claude/projects/app/${id}.jsonl`, text);
  box.write(`home/.claude/sessions/${process.pid}.json`, { sessionId: id, cwd });
  const input = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", session_id: id, cwd });
  time(box, {
    commands: [
      cli("hook", "claude", "--ledger", ledger.dir),
      ["sleep", "1"],
      ["git", "-C", "plain", "status"],
    ],
    input,
  });
  const server = await connectToServer(["--harness", "claude", "--ledger", ledger.dir], {
    cwd,
    env: box.env,
  });
  const times = await race(ROUNDS, {
    async ours(round) {
      const began = performance.now();
      assert.match((await server.call("checkpoint", { did: [`Work ${round}`] })).text, /^Recorded /m);
      return { ms: performance.now() - began };
    },
    git: () => time(box, addAndCommit(box.folder("plain"))),
  }).finally(() => server.client.close());
  compare("A checkpoint through the running MCP server, 10,000", times.ours, "git add, commit", times.git, {
    atMost: 3,
  });
}
