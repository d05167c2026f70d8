// What must be no slower than it was in the last release, side by side with that release.
import assert from "node:assert/strict";
import { closeSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { LAST_RELEASE, releaseIn } from "../support/release.js";
import { sandbox } from "../support/sandbox.js";
import { keptHistory } from "./ledgers.js";
import { madeUpRecord, madeUpTranscript } from "./made-up.js";
import { madeUpRollout } from "./made-up-rollout.js";
import { bounded, cli, compare, node, peakMemory, race, time } from "./measure.js";

const ROUNDS = 21;
let made = 1_000_000;

/** How many times the last release's time a piece of work may take, among that many records. */
export const targetAt = (size) => ({ atMost: size > 10_000 ? 3 : 1.15 });

/** This program and the last release, each with a home of its own. */
export function contenders() {
  const [box, old] = [sandbox(), sandbox()];
  releaseIn(old, LAST_RELEASE);
  return {
    ours: { box, cli },
    release: { box: old, cli: (...args) => node(old.at("release/dist/cli.js"), ...args) },
  };
}

export const each = (sides, work) =>
  Object.fromEntries(Object.entries(sides).map(([name, side]) => [name, work(side)]));

async function recordAt(size, sidesWith) {
  const sides = await sidesWith(size);
  const write = (side) => ({
    commands: [side.cli("record", "--from", "-", "--ledger", side.ledger.dir)],
    input: madeUpRecord(made++).text,
  });
  const times = await race(
    ROUNDS,
    each(sides, (side) => () => time(side.box, write(side))),
  );
  const work = `\`record\`, ${size.toLocaleString("en")}`;
  compare(work, times.ours, "the release", times.release, targetAt(size));
  bounded(work, peakMemory(sides.ours.box, write(sides.ours)), "MB");
}

export const record = (_box, _ledgerOf, sidesWith) => recordAt(10_000, sidesWith);
export const recordLarge = (_box, _ledgerOf, sidesWith) => recordAt(100_000, sidesWith);

export async function hook() {
  const prompt = { hook_event_name: "UserPromptSubmit", prompt: "Fix the upload" };
  const events = [
    { name: "a start", payload: { hook_event_name: "SessionStart", source: "startup" } },
    { name: "a first prompt", payload: prompt, startsSweep: true },
    { name: "a later prompt", payload: prompt },
    { name: "an end", payload: { hook_event_name: "SessionEnd" }, startsSweep: true },
  ];
  const runs = Object.entries(contenders()).flatMap(([side, { box, cli: program }]) =>
    events.map(({ name, payload, startsSweep }) => [
      `${side} ${name}`,
      () => {
        const timed = time(box, {
          commands: [program("hook", "claude", "--ledger", box.at("ledger"))],
          input: JSON.stringify({ cwd: "/srv/app", session_id: madeUpRecord(0).id, ...payload }),
        });
        // The sweep that a hook leaves behind must not slow the next contender.
        if (startsSweep) time(box, { commands: [["sleep", "0.7"]] });
        return timed;
      },
    ]),
  );
  const times = await race(ROUNDS, Object.fromEntries(runs));
  for (const { name } of events) {
    compare(`\`hook\`, ${name}`, times[`ours ${name}`], "the release", times[`release ${name}`], {
      atMost: 1.15,
    });
  }
}

export async function transcripts() {
  const sides = contenders();
  const path = sides.ours.box.at("large.jsonl");
  for (const [form, { id, head = "", text }] of Object.entries({
    "Claude Code": madeUpTranscript(0, 2000),
    Codex: madeUpRollout(0, 2000),
  })) {
    const [file, part] = [openSync(path, "w"), Buffer.from(text)];
    writeSync(file, head);
    while (statSync(path).size < 2 ** 30) writeSync(file, part);
    closeSync(file);
    const read = (side) => ({
      commands: [side.cli("record", "--transcript", path, "--dry-run", "--ledger", side.box.at("none"))],
    });
    const times = await race(
      3,
      each(sides, (side) => () => {
        const timed = time(side.box, read(side));
        assert.ok(timed.stdout.includes(id));
        return timed;
      }),
    );
    const work = `Reading 1 GB of transcript, ${form}`;
    compare(work, times.ours, "the release", times.release);
    bounded(work, peakMemory(sides.ours.box, read(sides.ours)), "MB");
  }
  rmSync(path);
}

/** Made-up transcripts hold no commit and no pull request, so `BENCH_TRANSCRIPTS` can name a folder of real ones too. */
export async function recaps() {
  const sides = contenders();
  const { box } = sides.ours;
  for (let n = 0; n < 1000; n++) {
    const { id, text } = madeUpTranscript(n, 10);
    box.write(`transcripts/project-${n % 20}/${id}.jsonl`, text);
  }
  const real = process.env.BENCH_TRANSCRIPTS;
  const folders = { "made-up": box.at("transcripts"), ...(real && { real: resolve(real) }) };
  for (const [kind, folder] of Object.entries(folders)) {
    const importing = (side) => (round) => {
      const ledger = ["--ledger", side.box.at(`${kind}-${round}`)];
      time(side.box, { commands: [side.cli("init", ...ledger)] });
      return time(side.box, { commands: [side.cli("import", "transcripts", folder, ...ledger)] });
    };
    const times = await race(7, each(sides, importing));
    const counts = each(
      sides,
      (side) => side.box.folder(`${kind}-1`).git("ls-files", "sessions").split("\n").length,
    );
    assert.equal(counts.ours, counts.release);
    const work = `\`import transcripts\`, ${counts.ours.toLocaleString("en")} ${kind}`;
    compare(work, times.ours, "the release", times.release, { atMost: 1.25 });
  }
  assert.ok(box.ledger("made-up-1").stored(madeUpTranscript(0, 1).id).recap.reply.quote);
}

/** The made-up records are five minutes apart, so a week holds a fifth of them. */
export async function report() {
  const sides = contenders();
  for (const side of Object.values(sides)) {
    side.box.git("clone", "-q", await keptHistory(side.box, 10_000), "ledger");
  }
  const week = ["report", "--since", "2026-01-12", "--until", "2026-01-18"];
  const reporting = (side) => () => {
    const timed = time(side.box, { commands: [side.cli(...week, "--ledger", side.box.at("ledger"))] });
    assert.match(timed.stdout.toString(), /acme\/billing/);
    return timed;
  };
  const times = await race(11, each(sides, reporting));
  compare("`report` for a week, 10,000", times.ours, "the release", times.release, { atMost: 1.5 });
}
