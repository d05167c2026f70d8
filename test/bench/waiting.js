// What it costs to notice that an agent waits, and how long its question and the answer are on their way.
import assert from "node:assert/strict";
import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectToServer } from "../support/mcp.js";
import { monitoredMachine } from "../support/monitored.js";
import { allPids, ofProcess } from "../support/processes.js";
import { DIST, endProcessesOf, sandbox, until, uuid } from "../support/sandbox.js";
import { bounded, cli, compare, node, race, time } from "./measure.js";
import { cpuSeconds } from "./watching.js";

const PANES = 70;
/** Long enough for two of the monitor's full surveys, and one push of the board. */
const WATCH_SECONDS = 125;
const GRACE_MS = 12_000;
const CHOICE = "Shall I drop the old table, or keep it?";

/** Runs `work` on a machine with a remote, whose agents have each ended a turn. Nothing of it outlives the case. */
async function withAgents(count, work) {
  const remote = sandbox().remote();
  const here = await monitoredMachine({
    config: { waits: { after_minutes: GRACE_MS / 60_000 } },
    init: ["--remote", remote.dir],
    variables: { SESSLEDGER_SYNC: "" },
    atEnd() {},
  });
  try {
    const agents = [];
    for (let n = 0; n < count; n++) {
      agents.push(await here.claude(n));
      agents[n].endTurn("Done.");
    }
    // Starting a session leaves a sweep and a push behind, which are no part of what is measured.
    await until(() => ownProcesses(here).length === 1, 180);
    assert.match(ofProcess(ownProcesses(here)[0], "cmdline"), /monitor/);
    await work({ ...here, remote, agents });
  } finally {
    await here.stop();
    await endProcessesOf(here.box);
  }
}

/** Every process of `dist` on that machine, whoever started it. */
const ownProcesses = ({ box }) =>
  allPids().filter(
    (pid) =>
      ofProcess(pid, "cmdline").includes(join(DIST, "cli.js")) &&
      ofProcess(pid, "environ").split("\0").includes(`HOME=${box.env.HOME}`),
  );

const withChildren = (pid) => [
  pid,
  ...ofProcess(pid, `task/${pid}/children`).split(" ").filter(Boolean).flatMap(withChildren),
];

const sum = (numbers) => numbers.reduce((all, one) => all + one, 0);

/** Resident memory. Node's own code is in memory once, however many processes run it. */
function megabytes(pids) {
  const statuses = pids.map((pid) => ofProcess(pid, "status"));
  const sizes = (field) => statuses.map((text) => Number(text.match(`${field}:\\s*(\\d+)`)?.[1] ?? 0));
  return (sum(sizes("RssAnon")) + Math.max(...sizes("RssFile"))) / 1024;
}

/** The tmux server's time counts too, since only our questions give it any work. */
async function reportCost(here, work) {
  const pids = [...ownProcesses(here), here.tmux("display-message", "-p", "#{pid}")];
  const used = () => sum(pids.map(cpuSeconds));
  const [before, began] = [used(), performance.now()];
  const seconds = () => (performance.now() - began) / 1000;
  let peak = 0;
  for (; seconds() < WATCH_SECONDS; await sleep(500)) {
    peak = Math.max(peak, megabytes([...new Set(ownProcesses(here).flatMap(withChildren))]));
  }
  bounded(work, (100 * (used() - before)) / seconds(), "% of a core", 1);
  bounded(work, peak, "MB", 150);
}

export const turnEnd = () =>
  withAgents(1, async ({ box, ledger, agents: [agent] }) => {
    const commits = ledger.subjects().length;
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: uuid(0), cwd: box.root });
    const times = await race(41, {
      node: () => time(box, { commands: [node("-e", "")] }),
      ours(round) {
        agent.append(agent.say.prompt("Go on"));
        agent.endTurn(`Step ${round} is done.`);
        return time(box, { commands: [cli("hook", "claude", "--brief", "--ledger", ledger.dir)], input });
      },
    });
    compare("`hook`, the end of a turn", times.ours, "Node's start", times.node, { atMost: 2 });
    // A commit could also come from the monitor, once the grace period is over.
    await sleep(2 * GRACE_MS);
    bounded("`hook`, the ends of 42 turns", ledger.subjects().length - commits, "commits", 1);
  });

export const idlePanes = () =>
  withAgents(PANES, async (here) => {
    const { box, ledger, agents, held } = here;
    await reportCost(here, "Watching 70 idle panes");

    // `setup` also gives each agent an MCP server, which lives for as long as its agent does.
    const servers = [];
    try {
      while (servers.length < PANES) {
        const args = ["--harness", "claude", "--ledger", ledger.dir];
        servers.push(await connectToServer(args, { cwd: box.root, env: box.env }));
        await servers.at(-1).client.listTools();
      }
      // V8 gives back the memory of a start only after some idle seconds.
      await sleep(30_000);
      await reportCost(here, "The same, with an MCP server for each agent");
    } finally {
      await Promise.all(servers.map(({ client }) => client.close()));
    }

    agents[0].endTurn(CHOICE);
    await held(0);
    await until(() => ownProcesses(here).length === 2);
    await reportCost(here, "Watching 70 panes, one of them in the first minutes of a wait");
  });

/** Each step is timed at its worst moment: a wait just after a push, and an answer just after a poll. */
export const waits = () =>
  withAgents(5, async ({ box, remote, agents }) => {
    const pushes = [];
    for (const [n, agent] of agents.entries()) {
      // Each grace period ends a second after the one before, so most waits meet a push that has just left.
      await sleep(1000);
      agent.endTurn(CHOICE);
      const dueAt = performance.now() + GRACE_MS;
      const isPushed = () => remote.stored(uuid(n)).held_decisions;
      pushes.push(
        sleep(GRACE_MS)
          .then(() => until(isPushed))
          .then(() => performance.now() - dueAt),
      );
    }
    const slowest = (times) => Math.max(...times) / 1000;
    bounded("From the end of the grace period to the push", slowest(await Promise.all(pushes)), "s", 20);

    // Another clone stands in for the Action.
    const elsewhere = sandbox();
    elsewhere.git("clone", "-q", remote.dir, "ledger");
    const action = elsewhere.ledger();
    const lists = box.at("home/.local/state/sessledger/waiting");
    const inLists = (pattern) =>
      readdirSync(lists, { recursive: true })
        .filter((path) => pattern.test(path))
        .map((path) => join(lists, path));
    const polledAt = () => statSync(inLists(/\.json$/)[0]).mtimeMs;

    async function answer(n) {
      await action.sync();
      await action.must(["decide", uuid(n), "H1", "Keep it"]);
      const last = polledAt();
      await until(() => polledAt() > last);
      const began = performance.now();
      await action.sync();
      await until(agents[n].isRung, 120);
      assert.match(await agents[n].wake(), /"Keep it"/);
      return performance.now() - began;
    }

    // The listener takes a wait's age from its file. This comes first, because an answer quickens the polls again.
    const longAgo = new Date(Date.now() - 6 * 60_000);
    for (const path of inLists(/\//)) utimesSync(path, longAgo, longAgo);
    await sleep(2000);
    const late = await answer(0);
    const early = [await answer(1), await answer(2), await answer(3)];
    bounded("From an answer's push to the agent, in a wait's first five minutes", slowest(early), "s", 20);
    bounded("From an answer's push to the agent, later", slowest([late]), "s", 70);
  });
