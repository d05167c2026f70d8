import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { hostname } from "node:os";
import { sandbox, seeded } from "../support/sandbox.js";
import { cli, compare, race, time } from "./measure.js";

const SIZES = [1000, 10_000];
const FILE = "data/data/terminal_bindings.jsonl";
const START = Date.parse("2021-01-01T00:00:00Z");
const startOf = (session) => START + session * 3_600_000;

/** Five lines of one session, as a user's own hooks write them. Half of the sessions have no end line. */
function linesOf(session) {
  const random = seeded(session + 1);
  const hex = (length) => Array.from({ length }, () => random(16).toString(16)).join("");
  const id = [8, 4, 4, 4, 12].map(hex).join("-");
  const [pid, name] = [1000 + random(4_000_000), `work-${random(300)}`];
  const line = (event, source, minutes) => ({
    at: new Date(startOf(session) + minutes * 60_000).toISOString(),
    event,
    source,
    agent: "claude",
    session_id: id,
    host: hostname(),
    pid,
    cwd: "/srv/acme/app",
    transcript_path: `/home/dev/.claude/projects/-srv-acme-app/${id}.jsonl`,
    launch_alias: "",
    argv: ["claude", "--model", "opus"],
    name: { name, former: [] },
    tmux: {
      session: name,
      window: "0",
      pane: "0",
      pane_id: `%${random(99)}`,
      socket: "/tmp/tmux-1000/default",
    },
    team: null,
  });
  return [
    line("session.start", "startup", 0),
    line("session.rename", "", 1),
    line("session.observed", "", 10),
    line("session.start", "resume", 20),
    session % 2 ? line("session.end", "other", 30) : line("session.observed", "", 30),
  ]
    .map((one) => `${JSON.stringify(one)}\n`)
    .join("");
}

/** A machine whose last `sinceSetup` sessions came after `setup`. All have expired, so no record is made of any. */
async function machineWith(lines, sinceSetup) {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  let sessions = 0;
  const path = box.write(FILE, "");
  const addSession = () => appendFileSync(path, linesOf(sessions++));
  while (sessions < lines / 5) addSession();
  box.write("home/.local/state/sessledger/baseline.json", {
    at: new Date(startOf(Math.max(0, sessions - sinceSetup))).toISOString(),
  });
  const run = (command) => time(box, { commands: [cli(command, "--json", "--ledger", ledger.dir)] });
  return { run, addSession };
}

export async function bindings() {
  for (const [history, sinceSetup] of [
    ["1,000 of them since `setup`", 200],
    ["all since `setup`", Infinity],
  ]) {
    const [few, many] = [await machineWith(SIZES[0], sinceSetup), await machineWith(SIZES[1], sinceSetup)];
    const first = { few: few.run("status").ms, many: many.run("status").ms };
    assert.deepEqual(JSON.parse(many.run("sweep").stdout).data.recorded, []);
    const side = async (work, job, target = { atMost: 1.5 }) => {
      const times = await race(11, { few: () => job(few), many: () => job(many) });
      compare(
        `${work}, 10,000 binding lines, ${history}`,
        times.many,
        "the same at 1,000",
        times.few,
        target,
      );
    };
    await side("`status`", ({ run }) => run("status"));
    await side("An idle `sweep`", ({ run }) => run("sweep"));
    await side("`status` after new lines", ({ run, addSession }) => [addSession(), run("status")][1], {});
    compare(
      `The first \`status\`, 10,000 binding lines, ${history}`,
      first.many,
      "the same at 1,000",
      first.few,
    );
  }
}
