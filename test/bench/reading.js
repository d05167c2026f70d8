import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BOT, startFaultForge } from "../support/fault-forge.js";
import { DIST, PROJECT, start } from "../support/sandbox.js";
import { targetAt } from "./against-release.js";
import { keptHistory } from "./ledgers.js";
import { madeUpRecord } from "./made-up.js";
import { bounded, cli, compare, peakMemory, peer, race, time, tool } from "./measure.js";

const SCHEMA = join(PROJECT, "schema/record.schema.json");
const ISSUE = "acme/app#1234";
const WORDS = ["idempotent", "upload"];
const NAME = "benchmark";
const QUERIES = {
  "list --ref": ["list", "--ref", ISSUE],
  "list --held": ["list", "--held"],
  audit: ["audit"],
  "show NAME": ["show", NAME],
};
const COMMANDS = { ...QUERIES, "list WORDS": ["list", ...WORDS], check: ["check"] };
const JQ = {
  "list --ref": ["--arg", "issue", ISSUE, "select(any(.. | strings; contains($issue))) | .session_id"],
  "list WORDS": [
    "--argjson",
    "words",
    JSON.stringify(WORDS),
    'select([.. | strings] | join(" ") | . as $text | all($words[]; . as $word | $text | contains($word))) | .session_id',
  ],
};

const job = (ledger, name) => ({ commands: [cli(...COMMANDS[name], "--ledger", ledger.dir)] });
const parsing = (box, ledger) => () => time(box, { commands: [peer("read-and-parse.js", ledger.dir)] });
const withFiles = (ledger, ...command) => ({
  cwd: ledger.dir,
  commands: [[...command, ...ledger.git("ls-files", "sessions").split("\n")]],
});

export async function check(box, ledgerOf) {
  const ledger = await ledgerOf(10_000);
  const times = await race(5, {
    ours: () => time(box, job(ledger, "check")),
    ajv: () =>
      time(box, {
        cwd: ledger.dir,
        commands: [
          [
            tool("ajv"),
            "validate",
            "--spec=draft2020",
            "--strict=false",
            "-s",
            SCHEMA,
            "-d",
            "sessions/*/*.json",
          ],
        ],
      }),
  });
  compare("`check`, 10,000", times.ours, "ajv-cli, schema only", times.ajv);
}

/** Each round starts with a write, so that no query finds the catalogue up to date. */
async function raceCommands(sides, size, rounds, names) {
  const { id } = madeUpRecord(3_000_000);
  const runs = Object.entries(sides).flatMap(([side, { box, ledger, cli: program }]) => {
    const run = (...args) => time(box, { commands: [program(...args, "--ledger", ledger.dir)] });
    const write = (round) => {
      const patch = box.write("patch.json", { tmux_session_name: NAME, title: `${round} of ${rounds}` });
      return run("record", id, "--from", patch);
    };
    return [
      [`${side} write`, write],
      ...names.map((name) => [`${side} ${name}`, () => run(...COMMANDS[name])]),
    ];
  });
  const { box, ledger } = sides.ours;
  const times = await race(rounds, { ...Object.fromEntries(runs), parse: parsing(box, ledger) });
  for (const name of names) {
    const [work, ours] = [`\`${name}\`, ${size.toLocaleString("en")}`, times[`ours ${name}`]];
    compare(work, ours, "the release", times[`release ${name}`], targetAt(size));
    compare(work, ours, "reading and parsing", times.parse);
  }
}

export async function list(box, ledgerOf, sidesWith) {
  const ledger = await ledgerOf(10_000);
  const found = (one) =>
    time(box, one)
      .stdout.toString()
      .match(/^[0-9a-f-]{36}/gm)
      .sort((a, b) => a.localeCompare(b));
  for (const [name, filter] of Object.entries(JQ)) {
    assert.deepEqual(found(job(ledger, name)), found(withFiles(ledger, tool("jq"), "-r", ...filter)));
  }
  await raceCommands(await sidesWith(10_000), 10_000, 9, Object.keys(COMMANDS));
}

export async function scale(box, ledgerOf, sidesWith) {
  await raceCommands(await sidesWith(100_000), 100_000, 3, Object.keys(COMMANDS));
  const ledger = await ledgerOf(100_000);
  for (const name of Object.keys(QUERIES)) {
    bounded(`\`${name}\`, 100,000`, peakMemory(box, job(ledger, name)), "MB");
  }
}

/** A clone that `init` has never seen. Its first write and its first query each have a table to build. */
export async function clone(box) {
  box.git("clone", "-q", await keptHistory(box, 100_000), "plain-clone");
  const ledger = box.ledger("plain-clone");
  const first = (commands) => {
    rmSync(ledger.at(".git/sessledger"), { recursive: true, force: true });
    return time(box, { commands });
  };
  const write = (round) => cli("record", madeUpRecord(4_000_000 + round).id, "--ledger", ledger.dir);
  const times = await race(3, { write: (round) => first([write(round)]), parse: parsing(box, ledger) });
  const query = first(job(ledger, "list --ref").commands).ms;
  for (const [name, ms] of Object.entries({ record: times.write, "list --ref": query })) {
    const work = `\`${name}\`, 100,000, the first command in a plain clone`;
    compare(work, ms, "reading and parsing", times.parse);
  }
}

/** The forge is in this process and answers at once. Its tracking issue says that all earlier back-links are posted. */
export async function action(box, ledgerOf) {
  const ledger = await ledgerOf(10_000);
  const forge = await startFaultForge();
  const links = { commit: ledger.git("rev-parse", "HEAD"), run: 0, owed: [], blocked: [], moved: {} };
  forge.addIssue("acme/ledger#1", {
    user: BOT,
    body: `<!-- sessledger:audit -->\n<!-- sessledger:state ${JSON.stringify({ links })} -->\n`,
  });
  const push = async (round) => {
    const before = ledger.git("rev-parse", "HEAD");
    const issue = `acme/tools#${round + 1}`;
    forge.addIssue(issue);
    await ledger.record(madeUpRecord(2_000_000 + round).id, { related: { issues: [issue] } });
    const env = {
      ...box.env,
      INPUT_TOKEN: "workflow-token",
      "INPUT_LINK-TOKEN": "link-token",
      GITHUB_API_URL: forge.url,
      GITHUB_REPOSITORY: "acme/ledger",
      GITHUB_REF: "refs/heads/main",
      GITHUB_EVENT_PATH: box.write("event.json", {
        before,
        repository: { default_branch: "main", private: true },
      }),
      GITHUB_OUTPUT: box.write("output", ""),
      GITHUB_STEP_SUMMARY: box.write("summary", ""),
      SESSLEDGER_WRITE_GAP_MS: "1",
    };
    const began = performance.now();
    const { status, stdout } = await start(process.execPath, [join(DIST, "action.js")], {
      cwd: ledger.dir,
      env,
    });
    const ms = performance.now() - began;
    assert.deepEqual([status, forge.comments(issue).length], [0, 1], stdout);
    return { ms };
  };
  const times = await race(9, { ours: push, parse: parsing(box, ledger) });
  compare("The Action on one new record, 10,000", times.ours, "reading and parsing", times.parse);
}
