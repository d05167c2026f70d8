import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../support/sandbox.js";
import { madeUpTranscript } from "./made-up.js";
import { bounded } from "./measure.js";

/** Long enough to hold one of the watcher's full surveys. */
const SECONDS = 70;
const TICKS_A_SECOND = 100;

/** Its own time and that of the programs it has run. */
export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

export async function watch(box, ledgerOf) {
  const ledger = await ledgerOf(1000);
  const agents = Array.from({ length: 67 }, (_, n) => {
    const [agent, { id, text }] = [
      spawn("sleep", ["600"], { stdio: "ignore" }),
      madeUpTranscript(3_000_000 + n, 10),
    ];
    box.write(`home/.claude/projects/-srv-app/${id}.jsonl`, text);
    box.write(`home/.claude/sessions/${agent.pid}.json`, { sessionId: id, cwd: "/srv/app", status: "idle" });
    return agent;
  });
  const watcher = ledger.cli(["watch", "--seat", "bench"]);
  try {
    await until(() => watcher.output.stderr.includes("watches 67 sessions"));
    await sleep(3000);
    const before = cpuSeconds(watcher.pid);
    await sleep(SECONDS * 1000);
    bounded(
      "`watch`, 67 idle sessions",
      (100 * (cpuSeconds(watcher.pid) - before)) / SECONDS,
      "% of a core",
      2,
    );
  } finally {
    for (const started of [watcher, ...agents]) started.kill();
  }
}
