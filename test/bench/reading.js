import assert from "node:assert/strict";
import { join } from "node:path";
import { BOT, startFaultForge } from "../support/fault-forge.js";
import { DIST, PROJECT, start } from "../support/sandbox.js";
import { madeUpRecord } from "./made-up.js";
import { bounded, cli, compare, peakMemory, peer, race, time, tool } from "./measure.js";

const SCHEMA = join(PROJECT, "schema/record.schema.json");
const ISSUE = "acme/app#1234";
const WORDS = ["idempotent", "upload"];
const COMMANDS = {
  check: ["check"],
  "list --ref": ["list", "--ref", ISSUE],
  "list WORDS": ["list", ...WORDS],
  "list --json": ["list", "--json"],
};
const JQ = {
  "list --ref": ["--arg", "issue", ISSUE, "select(any(.. | strings; contains($issue))) | .session_id"],
  "list WORDS": [
    "--argjson",
    "words",
    JSON.stringify(WORDS),
    'select([.. | strings] | join(" ") | . as $text | all($words[]; . as $word | $text | contains($word))) | .session_id',
  ],
};

const job = (ledger, name) => ({
  commands: [cli(...COMMANDS[name], "--ledger", ledger.dir)],
  discard: name === "list --json",
});
const parsing = (box, ledger) => () => time(box, { commands: [peer("read-and-parse.js", ledger.dir)] });
const withFiles = (ledger, ...command) => ({
  cwd: ledger.dir,
  commands: [[...command, ...ledger.git("ls-files", "sessions").split("\n")]],
});

export async function check(box, ledgerOf) {
  const ledger = await ledgerOf(10_000);
  const times = await race(5, {
    ours: () => time(box, job(ledger, "check")),
    parse: parsing(box, ledger),
    python: () => time(box, withFiles(ledger, tool("check-jsonschema"), "--schemafile", SCHEMA)),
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
  compare("`check`, 10,000", times.ours, "reading and parsing", times.parse, { atMost: 3 });
  compare("`check`, 10,000", times.ours, "check-jsonschema", times.python, { faster: 7 });
  compare("`check`, 10,000", times.ours, "ajv-cli, schema only", times.ajv);
}

export async function list(box, ledgerOf) {
  const ledger = await ledgerOf(10_000);
  for (const [name, filter] of Object.entries(JQ)) {
    const jq = withFiles(ledger, tool("jq"), "-r", ...filter);
    const found = (one) =>
      time(box, one)
        .stdout.toString()
        .match(/^[0-9a-f-]{36}/gm)
        .sort((a, b) => a.localeCompare(b));
    assert.deepEqual(found(job(ledger, name)), found(jq));
    const times = await race(9, {
      ours: () => time(box, job(ledger, name)),
      parse: parsing(box, ledger),
      jq: () => time(box, jq),
    });
    compare(`\`${name}\`, 10,000`, times.ours, "reading and parsing", times.parse, { atMost: 2 });
    compare(`\`${name}\`, 10,000`, times.ours, "jq", times.jq, { atMost: 1 });
  }
}

export async function scale(box, ledgerOf) {
  const [small, large] = [await ledgerOf(10_000), await ledgerOf(100_000)];
  for (const name of Object.keys(COMMANDS)) {
    const times = await race(3, {
      small: () => time(box, job(small, name)),
      large: () => time(box, job(large, name)),
    });
    compare(`\`${name}\`, 100,000`, times.large, "the same at 10,000", times.small, { atMost: 11 });
    bounded(`\`${name}\`, 100,000`, peakMemory(box, job(large, name)), "MB", 300);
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
  compare("The Action on one new record, 10,000", times.ours, "reading and parsing", times.parse, {
    atMost: 2,
  });
}
