import assert from "node:assert/strict";
import { closeSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { clones, pathOf, start } from "../support/sandbox.js";
import { madeUpRecord, madeUpTranscript } from "./made-up.js";
import { bounded, cli, compare, median, node, peakMemory, peer, race, time } from "./measure.js";

const GIT = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.test"];
let made = 1_000_000;

function addAndCommit(folder) {
  const { id, text } = madeUpRecord(made++);
  folder.write(pathOf(id), text);
  return {
    path: pathOf(id),
    cwd: folder.dir,
    commands: [
      [...GIT, "add", pathOf(id)],
      [...GIT, "commit", "-q", "-m", id],
    ],
  };
}

export async function record(box, ledgerOf) {
  for (const size of [1000, 10_000, 100_000]) {
    const ledger = await ledgerOf(size);
    box.git("clone", "-q", ledger.dir, "plain");
    const plain = box.folder("plain");
    const ours = () => ({
      commands: [cli("record", "--from", "-", "--ledger", ledger.dir)],
      input: madeUpRecord(made++).text,
    });
    rmSync(ledger.at(".git/sessledger/strays.json"));
    const first = time(box, ours()).ms;
    const times = await race(15, {
      ours: () => time(box, ours()),
      node: () => time(box, { commands: [node("-e", "0")] }),
      git: () => time(box, addAndCommit(plain)),
      isomorphic: () =>
        time(box, { commands: [peer("isomorphic-commit.js", plain.dir, addAndCommit(plain).path)] }),
    });
    const work = `\`record\`, ${size.toLocaleString("en")}`;
    compare(work, times.ours, "`node -e 0`", times.node, size === 10_000 ? { atMost: 7 } : {});
    if (size === 10_000) {
      compare(work, times.ours, "isomorphic-git add, commit", times.isomorphic, { faster: 3 });
    }
    compare(work, times.ours, "git add, commit", times.git, size === 100_000 ? { atMost: 2 } : {});
    if (size === 100_000) {
      compare(`${work}, the first in a clone made without \`init\``, first, "a later one", times.ours);
      bounded(work, peakMemory(box, ours()), "MB", 120);
    }
    rmSync(plain.dir, { recursive: true });
  }
}

export async function hook(box) {
  const fire = (event) => ({
    commands: [cli("hook", "claude", "--ledger", box.at("hooked"))],
    input: JSON.stringify({ cwd: "/srv/app", ...event }),
  });
  const [prompt, session_id] = [
    { hook_event_name: "UserPromptSubmit", prompt: "Fix the upload" },
    madeUpRecord(0).id,
  ];
  const settle = (timed) => {
    // The sweep that a hook leaves behind must not slow the next contender.
    time(box, { commands: [["sleep", "0.7"]] });
    return timed;
  };
  const times = await race(15, {
    node: () => time(box, { commands: [node("-e", "0")] }),
    start: () => time(box, fire({ hook_event_name: "SessionStart", source: "startup", session_id })),
    first: () => settle(time(box, fire({ ...prompt, session_id }))),
    later: () => time(box, fire({ ...prompt, session_id })),
    end: () => settle(time(box, fire({ hook_event_name: "SessionEnd", session_id }))),
  });
  for (const [name, event] of Object.entries({
    start: "a start",
    first: "a first prompt",
    later: "a later prompt",
    end: "an end",
  })) {
    compare(`\`hook\`, ${event}`, times[name], "`node -e 0`", times.node, { atMost: 2 });
  }
}

export async function imports(box) {
  for (let n = 0; n < 1000; n++) {
    const { id, text } = madeUpTranscript(n, 10);
    box.write(`transcripts/project-${n % 20}/${id}.jsonl`, text);
  }
  const run = (ledger) =>
    time(box, {
      commands: [cli("import", "transcripts", box.at("transcripts"), "--json", "--ledger", box.at(ledger))],
    });
  const times = await race(3, {
    ours(round) {
      const timed = run(`imported-${round}`);
      assert.equal(box.folder(`imported-${round}`).subjects().length, 1001);
      return timed;
    },
    git(round) {
      box.git("init", "-q", `pairs-${round}`);
      const pairs = Array.from({ length: 1000 }, () => addAndCommit(box.folder(`pairs-${round}`)));
      const loop = 'while read -r path; do "$@" add "$path" && "$@" commit -q -m record || exit; done';
      return time(box, {
        cwd: pairs[0].cwd,
        commands: [["sh", "-c", loop, "sh", ...GIT]],
        input: pairs.map(({ path }) => `${path}\n`).join(""),
      });
    },
  });
  compare("`import transcripts`, 1,000", times.ours, "1,000 git add, commit", times.git, { faster: 5 });
  bounded(
    "`import transcripts` again",
    1000 - JSON.parse(run("imported-1").stdout).data.files_skipped,
    "files read",
    1,
  );
}

export async function transcripts(box) {
  const [path, part] = [box.at("large.jsonl"), Buffer.from(madeUpTranscript(0, 2000).text)];
  const file = openSync(path, "w");
  while (statSync(path).size < 2 ** 30) writeSync(file, part);
  closeSync(file);
  const ours = { commands: [cli("record", "--transcript", path, "--dry-run", "--ledger", box.at("none"))] };
  const times = await race(3, {
    ours: () => time(box, ours),
    lines: () => time(box, { commands: [peer("parse-lines.js", path)] }),
  });
  compare("Reading 1 GB of transcript", times.ours, "parsing each line", times.lines, { atMost: 1.5 });
  bounded("Reading 1 GB of transcript", peakMemory(box, ours), "MB");
  rmSync(path);
}

export async function pushes() {
  const together = async (prepare, deliver) => {
    const { box, remote, ledgers } = await clones(32);
    for (const ledger of ledgers) await prepare(box, ledger);
    const began = performance.now();
    await Promise.all(ledgers.map((ledger) => deliver(box, ledger)));
    const ms = performance.now() - began;
    assert.equal(remote.subjects("main").length, 33);
    return ms;
  };
  const [ours, loop] = [[], []];
  for (let round = 0; round < 3; round++) {
    ours.push(
      await together(
        (_, ledger) => ledger.must(["record", "--from", "-"], { input: madeUpRecord(made++).text }),
        (_, ledger) => ledger.sync(),
      ),
    );
    loop.push(
      await together(
        (box, ledger) => time(box, addAndCommit(ledger)),
        (box, ledger) =>
          start("sh", ["-c", 'until "$@" pull -q --rebase && "$@" push -q; do :; done', "sh", ...GIT], {
            cwd: ledger.dir,
            env: box.env,
          }),
      ),
    );
  }
  compare("32 clones pushing at once", median(ours), "`pull --rebase && push` loop", median(loop), {
    atMost: 0.7,
  });
}
