import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DIST, PROJECT } from "../support/sandbox.js";

const TOOLS = join(PROJECT, ".tools");
export const node = (...args) => [process.execPath, ...args];
export const cli = (...args) => node(join(DIST, "cli.js"), ...args);
export const peer = (script, ...args) => node(join(PROJECT, "test/bench/peers", script), ...args);
export const tool = (name) => join(TOOLS, name === "ajv" ? "ajv/node_modules/.bin" : "peers/bin", name);

export function installPeers() {
  const install = (program, ...args) =>
    execFileSync(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  if (!existsSync(tool("jq"))) {
    install(
      "micromamba",
      "create",
      "-y",
      "-q",
      "-p",
      join(TOOLS, "peers"),
      "-c",
      "conda-forge",
      "jq",
      "time",
    );
  }
  if (!existsSync(tool("ajv"))) {
    install("npm", "install", "--no-save", "--prefix", join(TOOLS, "ajv"), "ajv-cli@5.0.0");
  }
}

/** Runs whole processes one after another. A failure is no measurement, so it stops the benchmark. */
export function time(box, { commands, cwd = box.root, input, discard }) {
  const start = performance.now();
  let stdout;
  for (const [program, ...args] of commands) {
    const ran = spawnSync(program, args, {
      cwd,
      input,
      env: box.env,
      maxBuffer: 2 ** 26,
      stdio: ["pipe", discard ? "ignore" : "pipe", "pipe"],
    });
    assert.equal(
      ran.status,
      0,
      `${program} ${args.slice(0, 5).join(" ")}: ${ran.error ?? ran.stderr.toString() + ran.stdout?.toString().slice(0, 2000)}`,
    );
    stdout = ran.stdout;
  }
  return { ms: performance.now() - start, stdout };
}

/** The largest resident set of any one process of a run, in MB. */
export function peakMemory(box, job) {
  const report = box.at("memory");
  time(box, {
    ...job,
    commands: job.commands.map((command) => [tool("time"), "-f", "%M", "-o", report, ...command]),
  });
  return Number(box.read("memory")) / 1024;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** The median time of each contender, over rounds in which they take turns. A first round only warms the caches. */
export async function race(rounds, contenders) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const { ms } = await run(round);
      if (round > 0) times[name].push(ms);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
}

const shown = (ms) => (ms < 2000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`);
const verdict = (isMet) => (isMet ? "met" : "**missed**");
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** One line of the report. The target is `atMost` times the baseline. */
export function compare(work, ours, baseline, theirs, { atMost } = {}) {
  const ratio = `${(ours / theirs).toFixed(2)} ×`;
  const target = atMost ? `${atMost} ×: ${verdict(ours / theirs <= atMost)}` : "";
  row(work, shown(ours), `${baseline}, ${shown(theirs)}`, ratio, target);
}

export function bounded(work, value, unit, limit) {
  row(
    work,
    `${value.toFixed(unit === "MB" || Number.isInteger(value) ? 0 : 2)} ${unit}`,
    "",
    "",
    limit ? `under ${limit}: ${verdict(value < limit)}` : "",
  );
}
