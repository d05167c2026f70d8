import assert from "node:assert/strict";
import { clones, pathOf, start } from "../support/sandbox.js";
import { madeUpRecord, madeUpTranscript } from "./made-up.js";
import { bounded, cli, compare, median, race, time } from "./measure.js";

const GIT = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.test"];
let made = 2_000_000;

export function addAndCommit(folder) {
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
  compare("`import transcripts`, 1,000", times.ours, "1,000 git add, commit", times.git);
  bounded(
    "`import transcripts` again",
    1000 - JSON.parse(run("imported-1").stdout).data.files_skipped,
    "files read",
    1,
  );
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
  compare("32 clones pushing at once", median(ours), "`pull --rebase && push` loop", median(loop));
}
