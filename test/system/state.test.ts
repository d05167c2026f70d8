import { spawn } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLONE_STORES, MACHINE_STORES } from "../../src/io/base/state/stores.ts";
import { CLONE_CACHES, filesAt, STATE } from "../support/caches.js";
import { DIST, pathOf, sandbox, seeded, start, uuid } from "../support/sandbox.js";
import { hooksOf, warmBrief } from "../support/speaking.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

const DAY_MS = 86_400_000;
const BINDINGS = `${STATE}/terminal_bindings.jsonl`;

const sessionLines = (n, time, more) =>
  ["session.start", "session.observed", "session.end"].map((event) => ({
    at: new Date(time).toISOString(),
    event,
    source: event === "session.observed" ? "prompt" : "startup",
    session_id: uuid(n),
    tmux: { session: `name-${n}` },
    ...more,
  }));

/** A machine on which every kind of cache has been made. */
async function usedMachine() {
  const box = sandbox();
  const ledger = box.ledger();
  box.write("app/.keep", "");
  const cwd = box.at("app");
  for (let n = 1; n <= 6; n++) {
    await ledger.record(uuid(n), {
      title: `Zeppelin ${n}`,
      cwd,
      held_decisions: [`Launch ${n}?`],
      next_steps: [`Fuel ${n}`],
    });
  }
  const transcript = claudeLines(cwd, uuid(7));
  box.write(transcript.path, jsonl([transcript.prompt("Paint the zeppelin"), transcript.reply("Painted")]));
  await ledger.must(["import", "transcripts"]);
  box.write(
    "data/data/terminal_bindings.jsonl",
    jsonl(Array.from({ length: 80 }, (_, n) => sessionLines(100 + n, Date.now()))),
  );
  box.write(BINDINGS, jsonl(sessionLines(8, Date.now(), { cwd })), 0o600);
  await ledger.must(["sweep"]);

  let starts = 0;
  async function answers() {
    const data = async (...args) => (await ledger.must(args)).data;
    const { data: status, notices } = await ledger.must(["status"]);
    await ledger.must(["sweep"]);
    await ledger.must(["import", "transcripts"]);
    await ledger.must(["export", "markdown", box.at("logs")]);
    await warmBrief(ledger);
    const id = uuid(500 + starts++);
    return {
      held: await data("list", "--held"),
      found: await data("list", "zeppelin"),
      unwrapped: status.unwrapped,
      notices,
      written: (await ledger.record(uuid(1))).data.created,
      head: ledger.git("rev-parse", "HEAD"),
      logs: filesAt(box.at("logs")).map((path) => readFileSync(path, "utf8")),
      brief: (await hooksOf(ledger, id, cwd).start()).replaceAll(id, "ID"),
    };
  }
  const homes = [
    [ledger.at(".git/sessledger"), Object.values(CLONE_STORES)],
    [box.at(STATE), Object.values(MACHINE_STORES)],
  ];
  const filesOf = (wanted) =>
    homes.flatMap(([home, stores]) => stores.filter(wanted).flatMap(({ name }) => filesAt(join(home, name))));
  return { box, ledger, answers, homes, filesOf };
}

it("no answer changes when any file that is called a cache is damaged", async () => {
  const random = seeded(Number(process.env.SESSLEDGER_TEST_SEED ?? 1));
  const { answers, filesOf } = await usedMachine();
  const before = await answers();
  expect(before).toMatchObject({
    held: { length: 6 },
    unwrapped: { length: 81 },
    brief: expect.stringContaining("Fuel"),
  });
  const caches = () => filesOf(({ kind }) => kind === "cache");
  const kinds = caches().map((path) => /([a-z]+)(?:-\w+)?$/.exec(path)[1]);
  expect(kinds).toEqual(
    expect.arrayContaining([
      "sessions",
      "text",
      "misfiled",
      "shortlists",
      "swept",
      "imported",
      "bindings",
      "export",
      "hook",
    ]),
  );
  const damages = [
    (bytes, at) => bytes.fill(0, at, Math.min(bytes.length, at + 128)),
    (bytes, at) => bytes.fill(bytes[at] ^ 1, at, at + 1),
    (bytes, at) => bytes.subarray(0, at),
    (bytes, at) => Buffer.concat([bytes, bytes.subarray(at)]),
    () => readFileSync(caches()[random(caches().length)]),
  ];
  for (let round = 0; round < damages.length; round++) {
    for (const [index, path] of caches().entries()) {
      const bytes = readFileSync(path);
      writeFileSync(
        path,
        damages[(index + round) % damages.length](bytes, random(Math.max(1, bytes.length))),
      );
    }
    expect(await answers()).toEqual(before);
  }
  for (const path of caches()) rmSync(path);
  expect(await answers()).toEqual(before);
});

it("every file is in a listed store, and one that may hold words is its owner's alone", async () => {
  const { answers, homes, filesOf } = await usedMachine();
  await answers();
  for (const [home, stores] of homes) {
    expect(stores.map(({ name }) => name)).toEqual(expect.arrayContaining(readdirSync(home)));
  }
  const open = filesOf(({ readers }) => readers === "owner").filter((path) => statSync(path).mode & 0o077);
  expect(open).toEqual([]);
});

it("two releases side by side keep their own caches", async () => {
  const { box, ledger } = await usedMachine();
  cpSync(DIST, box.at("other/dist"), { recursive: true });
  const search = (dist) =>
    start(process.execPath, [join(dist, "cli.js"), "list", "zeppelin", "--ledger", ledger.dir], {
      env: box.env,
    });
  const searchWithBoth = async () => {
    for (const dist of [DIST, box.at("other/dist")]) {
      expect((await search(dist)).stdout).toContain("Zeppelin 6");
    }
    return Object.fromEntries(
      filesAt(ledger.at(dirname(CLONE_CACHES))).map((path) => [path, statSync(path).ino]),
    );
  };
  const first = await searchWithBoth();
  expect(Object.keys(first).filter((path) => path.endsWith("/text"))).toHaveLength(2);
  expect(await searchWithBoth()).toEqual(first);
});

it("a sweep without its marks brings back no words that were edited out", async () => {
  const box = sandbox();
  const ledger = box.ledger();
  const transcript = claudeLines(box.root);
  box.write(
    transcript.path,
    jsonl([transcript.prompt("The code word is zeppelin"), transcript.reply("Noted")]),
  );
  box.write(
    BINDINGS,
    jsonl(sessionLines(1, Date.now(), { cwd: box.root, transcript_path: box.at(transcript.path) })),
  );
  await ledger.must(["init"]);
  await ledger.must(["sweep"]);
  expect(ledger.read(pathOf(uuid(1)))).toContain("zeppelin");
  ledger.write(pathOf(uuid(1)), ledger.read(pathOf(uuid(1))).replaceAll("zeppelin", "gone"));
  ledger.commitAll();
  rmSync(ledger.at(CLONE_CACHES), { recursive: true });
  await ledger.must(["sweep"]);
  expect(ledger.read(pathOf(uuid(1)))).not.toContain("zeppelin");
});

it("a ledger whose git folder lies elsewhere gives a brief", async () => {
  const box = sandbox();
  box.git("init", "-q", "-b", "main", `--separate-git-dir=${box.at("elsewhere.git")}`, "ledger");
  const ledger = box.ledger();
  await ledger.must(["init"]);
  await ledger.record(uuid(1), { cwd: box.root, next_steps: ["Add jitter"] });
  await warmBrief(ledger);
  expect(await hooksOf(ledger, uuid(2), box.root).start()).toContain("Add jitter");
});

describe("a sweep prunes", () => {
  function age(path, days) {
    const time = new Date(Date.now() - days * DAY_MS);
    for (const one of [path, dirname(path)]) utimesSync(one, time, time);
  }

  it("each store after its time, and nothing that is younger, in use or the user's", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.record(uuid(1));
    const agent = start("sleep", ["600"], {});
    onTestFinished(() => void agent.kill());
    box.write(BINDINGS, jsonl(sessionLines(9, Date.now() + 60_000, { pid: agent.pid }).slice(0, 1)));
    const stores = [
      ...Object.values(CLONE_STORES).map((store) => ({
        ...store,
        folder: ledger.at(`.git/sessledger/${store.name}`),
      })),
      ...Object.values(MACHINE_STORES).map((store) => ({
        ...store,
        folder: box.at(`${STATE}/${store.name}`),
      })),
    ].filter(({ pruned }) => typeof pruned === "number");
    const put = (path, days) => {
      age(box.write(relative(box.root, path), "x"), days);
      return path;
    };
    const old = [
      ...stores.map(({ folder, pruned }) => put(`${folder}/old/file`, pruned + 1)),
      put(ledger.at(".git/sessledger/catalogue/text"), 20),
    ];
    const kept = [
      ...stores.map(({ folder, pruned }) => put(`${folder}/young/file`, pruned - 1)),
      put(box.at(`${STATE}/inboxes/${uuid(9)}/mark`), 900),
      put(box.at(`${STATE}/logs/old.md`), 900),
    ].filter((path) => !path.includes("untold-backups"));
    await ledger.must(["sweep"]);
    expect(old.flatMap(filesAt)).toEqual([]);
    expect(kept.flatMap(filesAt)).toEqual(kept);
  });

  it("the binding lines of sessions that are over a year old, and keeps a line that comes meanwhile", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.must(["init"]);
    const padding = { role: "headless", argv: ["x".repeat(4000)] };
    const long = Date.now() - 500 * DAY_MS;
    const resumed = [...sessionLines(1, long, padding), ...sessionLines(1, Date.now(), padding)];
    box.write(
      BINDINGS,
      jsonl([Array.from({ length: 100 }, (_, n) => sessionLines(10 + n, long, padding)), resumed]),
    );
    // A hook that opened the file before it was replaced.
    const late = jsonl(sessionLines(2, Date.now(), padding));
    const script =
      'exec 3>>"$1"; echo open; while [ "$(wc -l <"$1")" -gt 100 ]; do sleep 0.02; done; printf %s "$2" >&3';
    const hook = spawn("sh", ["-c", script, "sh", box.at(BINDINGS), late], { env: box.env });
    await new Promise((resolve) => hook.stdout.once("data", resolve));
    await ledger.must(["sweep"]);
    expect(box.read(BINDINGS)).toBe(jsonl(resumed) + late);
  });
});

it.each([
  ["never ends", "yes '}'"],
  ["opens an object and never ends", "echo '{'; yes '}'"],
  ["trickles in", "while echo; do sleep 0.3; done"],
])("a hook gives up on input that %s", async (_, source) => {
  const box = sandbox({ NODE_OPTIONS: "--max-old-space-size=128" });
  const line = `(${source}) | "$0" "$1" hook claude --brief`;
  expect(
    await start("sh", ["-c", line, process.execPath, join(DIST, "cli.js")], { env: box.env }),
  ).toMatchObject({
    status: 0,
    stdout: "",
  });
});
