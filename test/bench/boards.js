import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ago, boardOf, filesUnder, onBoard, putBoard } from "../support/boards.js";
import { sandbox } from "../support/sandbox.js";
import { madeUpTranscript } from "./made-up.js";
import { bounded, cli, compare, race, time } from "./measure.js";

const [MACHINES, PANES] = [10, 70];

const sessionsOf = (machine, ids = []) =>
  Array.from({ length: PANES }, (_, n) =>
    onBoard(machine * 1000 + n, `work-${n}`, {
      ...(ids[n] && { session_id: ids[n] }),
      title: `Retry the failed uploads of service ${n} with a backoff`,
      since: ago(n),
      record: "in_progress",
      ...(n % 10 === 0 && {
        state: "waiting",
        waits_on: { kind: "question", text: "Which of the two queues should take the retries? ".repeat(5) },
      }),
    }),
  );

/** This machine has 70 panes in a real tmux, and nine others have boards of as many, all with records. */
export async function statusAll(_, ledgerOf) {
  const source = await ledgerOf(1000);
  const own = sandbox();
  own.git("clone", "-q", "--bare", source.dir, "remote.git");
  own.git("clone", "-q", "remote.git", "ledger");
  const [remote, ledger] = [own.folder("remote.git"), own.ledger()];
  const ids = ledger
    .git("ls-files", "sessions")
    .split("\n")
    .map((path) => JSON.parse(readFileSync(join(ledger.dir, path), "utf8")).session_id);
  for (let n = 1; n < MACHINES; n++) {
    putBoard(remote, `m${n}`, boardOf(`m${n}`, sessionsOf(n, ids.slice(n * PANES))));
  }
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", ...args], { env: own.env, encoding: "utf8" });
  try {
    for (let n = 0; n < PANES; n++) {
      const pid = tmux(
        "new-session",
        "-d",
        "-s",
        `work-${n}`,
        "-P",
        "-F",
        "#{pane_pid}",
        "sleep",
        "600",
      ).trim();
      const { id, text } = madeUpTranscript(3_000_000 + n, 10);
      own.write(`home/.claude/projects/-srv-app/${id}.jsonl`, text);
      own.write(`home/.claude/sessions/${pid}.json`, { sessionId: id, cwd: "/srv/app", status: "idle" });
    }
    const { machines } = (await ledger.must(["status", "--all"])).data;
    assert.equal(machines.flatMap(({ sessions }) => sessions).length, MACHINES * PANES);
    const status = (...flags) => time(own, { commands: [cli("status", ...flags, "--ledger", ledger.dir)] });
    const { one, all, fetching } = await race(9, {
      one: () => status(),
      all: () => status("--all", "--no-sync"),
      fetching(round) {
        for (let n = 1; n < MACHINES; n++) {
          putBoard(
            remote,
            `m${n}`,
            boardOf(`m${n}`, sessionsOf(n, ids.slice(n * PANES)), { release: `${round}` }),
          );
        }
        return status("--all");
      },
    });
    compare("`status --all`, 10 machines of 70 panes, beyond its fetch", all, "`status`", one, {
      atMost: 1.5,
    });
    compare("The same, fetching nine changed boards from a local remote", fetching, "`status`", one);
  } finally {
    tmux("kill-server");
  }
}

/** A day of the timer's sweeps, each of which pushes this machine's board and fetches a changed one of 70 panes. */
export async function boardDay() {
  const box = sandbox({ SESSLEDGER_SYNC: "" });
  const [remote, ledger] = [box.remote(), box.ledger()];
  await ledger.must(["init", "--remote", remote.dir]);
  const sweep = (n) => {
    putBoard(remote, "other", boardOf("other", sessionsOf(n + 1)));
    return time(box, { commands: [cli("sweep", "--ledger", ledger.dir)] });
  };
  const size = () => Object.values(filesUnder(ledger.at(".git"))).reduce((sum, bytes) => sum + bytes, 0);
  sweep(0);
  const [tip, before, ownBoard] = [
    remote.git("rev-parse", "main"),
    size(),
    () => remote.git("for-each-ref", "refs/sessledger"),
  ];
  const boards = new Set();
  for (let n = 0; n < 96; n++) {
    sweep(n);
    boards.add(ownBoard().replace(/^.*\/other$/m, ""));
  }
  assert.equal(boards.size, 96);
  // A workflow's `push` is for branches and tags, so with no new one of either there is no job.
  assert.equal(
    remote.git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/tags"),
    "refs/heads/main",
  );
  bounded(
    "A day of boards: commits on the branch, and so jobs",
    Number(remote.git("rev-list", "--count", `${tip}..main`)),
    "commits",
    1,
  );
  bounded("A day of boards: growth of the clone", size() - before, "bytes", 100);
}
