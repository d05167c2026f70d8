import assert from "node:assert/strict";
import { START } from "../support/machine.js";
import { connectToServer } from "../support/mcp.js";
import { start, until, uuid } from "../support/sandbox.js";
import { targetAt } from "./against-release.js";
import { madeUpRecord, madeUpTranscript } from "./made-up.js";
import { bounded, cli, compare, node, race, time } from "./measure.js";
import { addAndCommit } from "./writing.js";

const ROUNDS = 15;
/** The time limit that `setup` gives the hook of a start. */
const START_HOOK_SECONDS = 30;

/** A checkout of a repository that a fifth of the made-up records are about. */
function checkoutIn(box) {
  const work = box.folder("app");
  if (work.has(".git")) return work;
  box.git("init", "-q", "app");
  work.git("remote", "add", "origin", "https://forge.example.test/acme/app.git");
  return work;
}

const hookOf = ({ cli: program, ledger }) => program("hook", "claude", "--brief", "--ledger", ledger.dir);

export async function brief(box, _, sidesWith) {
  for (const size of [10_000, 100_000]) {
    const runs = Object.entries(await sidesWith(size)).flatMap(([name, side]) => {
      const cwd = checkoutIn(side.box).dir;
      const fire = (event) =>
        time(side.box, {
          commands: [hookOf(side)],
          input: JSON.stringify({ cwd, session_id: madeUpRecord(1).id, ...event }),
        });
      const prompt = () => fire({ hook_event_name: "UserPromptSubmit", prompt: "Go on" });
      const begin = async () => {
        // The first start has the brief's cache made in the background.
        let timed;
        await until(() => /Open step/.test((timed = fire(START)).stdout.toString()), 300);
        return timed;
      };
      const later = () => {
        // The first prompt leaves a sweep behind, which must not slow what is timed.
        prompt();
        time(box, { commands: [["sleep", "1.5"]] });
        prompt();
        return prompt();
      };
      return [
        [`${name} a start`, begin],
        [`${name} a later prompt`, later],
      ];
    });
    const times = await race(ROUNDS, {
      node: () => time(box, { commands: [node("-e", "")] }),
      ...Object.fromEntries(runs),
    });
    for (const event of ["a start", "a later prompt"]) {
      const [work, ours] = [
        `\`hook --brief\`, ${event}, ${size.toLocaleString("en")}`,
        times[`ours ${event}`],
      ];
      compare(work, ours, "the release", times[`release ${event}`], targetAt(size));
      compare(work, ours, "Node's start", times.node);
    }
  }
}

/** As after a reboot. */
export async function manyStarts(box, ledgerOf) {
  const [ledger, cwd] = [await ledgerOf(10_000), checkoutIn(box).dir];
  time(box, { commands: [cli("background", "shortlists", "--ledger", ledger.dir), ["sync"]] });
  const [program, ...args] = hookOf({ cli, ledger });
  const began = performance.now();
  const ends = await Promise.all(
    Array.from({ length: 70 }, (_, n) =>
      start(program, args, { env: box.env, input: JSON.stringify({ cwd, session_id: uuid(n), ...START }) }),
    ),
  );
  bounded(
    "70 start hooks at once, until the last has ended",
    (performance.now() - began) / 1000,
    "s",
    START_HOOK_SECONDS,
  );
  bounded(
    "Of those, without a brief",
    ends.filter(({ stdout }) => !/Open step/.test(stdout)).length,
    "hooks",
    1,
  );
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
  compare("A checkpoint through the running MCP server, 10,000", times.ours, "git add, commit", times.git);
}
