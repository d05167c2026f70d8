import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { readBindings } from "../../src/app/machine/bindings/read-bindings.ts";
import { groupBy } from "../../src/core/base/group.ts";
import { parseBinding } from "../../src/core/machine/binding.ts";
import { boundSession, processOf, takingLine } from "../../src/core/machine/bound-sessions.ts";
import { isAbout } from "../../src/core/machine/machine.ts";
import { MACHINE_CACHES, STATE } from "../support/caches.js";
import { hostFor } from "../support/in-process.js";
import { sandbox, seeded, start, uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

const FILES = ["data/data/terminal_bindings.jsonl", `${STATE}/terminal_bindings.jsonl`];
const START = Date.parse("2026-03-02T09:00:00Z");
const NAMES = ["api", "web", "docs", "café"];
const SESSIONS = 90;
const SEED = Number(process.env.SESSLEDGER_TEST_SEED ?? 1);

const PANES = [0, 1, 2].map((n) => ({
  id: `%${n}`,
  sessions: [NAMES[n]],
  window: "0",
  index: "0",
  socket: "/one",
  serverStarted: START / 1000 + 100,
}));
const PROCESSES = new Map(
  [1, 2, 3, 4].map((pid) => [
    pid,
    { pid, startedAt: START + pid * 200_000, stamp: pid % 2 ? "a" : undefined },
  ]),
);

function randomLine(random) {
  const pick = (...items) => items[random(items.length)];
  const session = random(SESSIONS);
  if (random(25) === 0) return pick("", "{ cut", `{"tmux":{"session":"api"}}`, "\r");
  const [event, source] = pick(
    ...["startup", "startup", "resume", "clear", "compact"].map((one) => ["session.start", one]),
    ...["clear", "other"].map((one) => ["session.end", one]),
    ["session.observed", "prompt"],
  );
  return JSON.stringify({
    at: new Date(START + (session * 10 + random(30)) * 1000).toISOString(),
    event,
    source,
    session_id: uuid(session),
    host: random(20) ? undefined : "another-machine",
    pid: pick(null, 1 + random(12)),
    pid_stamp: pick(undefined, "a", "b"),
    role: pick(undefined, undefined, "interactive", "headless", "service"),
    cwd: `/srv/${pick(...NAMES)}`,
    tmux: pick(null, {
      session: pick(...NAMES),
      pane_id: pick(undefined, "%0", "%1", "%2"),
      socket: pick("/one", "/one", "/two"),
    }),
  });
}

/** Every line of both files, with no cache, and every line a neighbour of every other. */
function fullRead(box) {
  const [files, unreadable] = [[[], []], []];
  for (const [own, file] of FILES.entries()) {
    let after = 0;
    for (const [at, text] of (box.has(file) ? box.read(file).split("\n") : []).entries()) {
      const line = parseBinding(text, own === 1);
      after = line?.time ?? after;
      if (line && !line.host) files[own].push(line);
      if (!line && text.trim()) unreadable.push({ file: box.at(file), line: at + 1, after, text });
    }
  }
  const lines = files.flat();
  const all = [...groupBy(lines, (line) => line.session_id).values()].map((own) =>
    boundSession(inOrder(own), () => lines.toSorted((a, b) => a.time - b.time)),
  );
  return { lines, all, bound: all.filter((one) => !one.headless && !one.besideResume), unreadable };
}

/** Each file keeps its order. Of the two files' last lines, the one with the later time is the newer. */
function inOrder(lines) {
  const [theirs, ours] = [false, true].map((own) => lines.findLast((line) => line.own === own));
  if (!theirs || !ours) return lines;
  const last = theirs.time > ours.time ? theirs : ours;
  return [...inOrder(lines.filter((line) => line !== last)), last];
}

/** Of the sessions that took a place, the last one in each file. The answer must be one of those. */
function lastInEachFile({ lines, bound }, matches) {
  const takings = new Set(bound.map((one) => takingLine(one, matches)));
  return [false, true].flatMap(
    (own) => lines.findLast((line) => line.own === own && takings.has(line)) ?? [],
  );
}

function expectLatest(found, full, matches) {
  const ids = lastInEachFile(full, matches).map((line) => line.session_id);
  expect(ids.length > 0 ? ids : [undefined]).toContain(found?.id);
}

const idsOf = (sessions) => sessions.map(({ id }) => id).sort();

it.each([SEED, SEED + 1])(
  "the sessions are those of a full read, whatever becomes of the files and their cache (seed %i)",
  (seed) => {
    const [random, box] = [seeded(seed), sandbox()];
    const lines = (count) => Array.from({ length: count }, () => `${randomLine(random)}\n`).join("");
    for (const file of FILES) box.write(file, lines(220));
    const changeCache = (change) => {
      const names = box.has(MACHINE_CACHES) ? readdirSync(box.at(MACHINE_CACHES)) : [];
      if (names.length > 0) change(box.at(`${MACHINE_CACHES}/${names[random(names.length)]}`));
    };
    const anotherId = (path) =>
      readFileSync(path, "utf8").replace(uuid(random(SESSIONS)), uuid(random(SESSIONS)));
    const changes = [
      ...Array(5).fill((path) => appendFileSync(path, lines(1 + random(9)))),
      (path) => appendFileSync(path, lines(1).slice(0, -1 - random(2) * random(40))),
      // As long as before, and in the same inode.
      (path) => writeFileSync(path, anotherId(path)),
      (path) => writeFileSync(path, anotherId(path) + lines(2)),
      (path) => writeFileSync(path, readFileSync(path).subarray(0, -1 - random(900))),
      (path) => [writeFileSync(`${path}.new`, lines(190 + random(60))), renameSync(`${path}.new`, path)],
      () => changeCache(rmSync),
      () => changeCache((path) => writeFileSync(path, readFileSync(path).subarray(0, random(3000)))),
      () => changeCache((path) => writeFileSync(path, readFileSync(path).fill(1, 900, 1200))),
    ];
    // Like the background process, it reads again and again, and has the cache in memory.
    const lasting = hostFor({ cwd: box.root, env: box.env });
    for (let step = 0; step < 40; step++) {
      changes[random(changes.length)](box.at(FILES[random(2)]));
      const host = hostFor({ cwd: box.root, env: box.env });
      const { sessions, bound, unreadable } = readBindings(host);
      const full = fullRead(box);
      const since = START + random(900) * 1000;

      expect(unreadable).toEqual(full.unreadable);
      for (const pane of PANES) expectLatest(bound.latestInPane(pane), full, (line) => isAbout(line, pane));
      for (const name of NAMES) {
        expectLatest(bound.latestUnderName(name), full, (line) => line.tmux?.session === name);
      }
      expect(idsOf(bound.running(PROCESSES))).toEqual(
        idsOf(full.bound.filter((one) => processOf(one, PROCESSES))),
      );
      expect(idsOf(bound.heardSince(since))).toEqual(idsOf(full.bound.filter((one) => one.heardAt >= since)));
      const id = uuid(random(SESSIONS));
      expect(idsOf(bound.withIdStart(id.slice(0, 9)))).toEqual(
        idsOf(full.bound.filter((one) => one.id === id)),
      );
      expect(JSON.stringify(full.all.map((one) => sessions.get(one.id)))).toBe(JSON.stringify(full.all));
      expect(idsOf(bound.all())).toEqual(idsOf(full.bound));
      const again = readBindings(lasting);
      expect(again.unreadable).toEqual(full.unreadable);
      expect(JSON.stringify(full.all.map((one) => again.sessions.get(one.id)))).toBe(
        JSON.stringify(full.all),
      );
    }
  },
);

/** A user's file of ended sessions, each under a tmux name of its own. */
function longFile() {
  const box = sandbox();
  const line = (n, event, more) => ({
    at: new Date(START + n * 60_000).toISOString(),
    event,
    session_id: uuid(n),
    tmux: { session: `name-${n}` },
    ...more,
  });
  const session = (n, more) => [line(n, "session.start", more), line(n, "session.end", more)];
  const path = box.write(FILES[0], jsonl(Array.from({ length: 150 }, (_, n) => session(n))));
  const read = () => readBindings(hostFor({ cwd: box.root, env: box.env }));
  return { box, path, line, session, read };
}

it("takes the later time for the newer line only between the two files", () => {
  const { box, line, read } = longFile();
  const named = (n) => line(n, "session.start", { tmux: { session: "build" } });
  const latest = (theirs, ours) => {
    for (const [at, numbers] of [theirs, ours].entries()) box.write(FILES[at], jsonl(numbers.map(named)));
    return read().bound.latestUnderName("build").id;
  };
  expect(latest([9, 1], [])).toBe(uuid(1));
  expect(latest([], [9, 1])).toBe(uuid(1));
  expect(latest([9, 1], [5])).toBe(uuid(5));
  expect(latest([5], [9, 1])).toBe(uuid(5));
  expect(latest([1, 5], [5000, 7])).toBe(uuid(7));
});

describe("the cache", () => {
  it("is private, is not written again for an unchanged file, and leaves the user's file alone", async () => {
    const { box, path, read } = longFile();
    const stampOf = (file) => (({ ino, mtimeMs, ctimeMs }) => ({ ino, mtimeMs, ctimeMs }))(statSync(file));
    const users = stampOf(path);
    read();
    const index = box.at(`${MACHINE_CACHES}/${readdirSync(box.at(MACHINE_CACHES))[0]}`);
    const first = stampOf(index);
    expect((await box.ledger().must(["status"])).data.unwrapped).toHaveLength(150);
    expect({ users: stampOf(path), index: stampOf(index) }).toEqual({ users, index: first });
    const modes = readdirSync(box.at(MACHINE_CACHES)).map(
      (name) => statSync(box.at(`${MACHINE_CACHES}/${name}`)).mode & 0o777,
    );
    expect(modes).toEqual([0o600]);
  });

  it("is not needed where it cannot be written", () => {
    const { box, read } = longFile();
    box.write(MACHINE_CACHES, "a file in the folder's place");
    expect(read().bound.latestUnderName("name-7").id).toBe(uuid(7));
  });
});

it("a later sweep finds an old session's new line, its death, and an edited line", async () => {
  const { box, path, line, session } = longFile();
  const ledger = box.ledger();
  await ledger.must(["init"]);
  box.write(`${STATE}/baseline.json`, { at: new Date(START).toISOString() });
  const sweep = async () => (await ledger.must(["sweep"])).data.recorded;
  const filler = (from) => jsonl(Array.from({ length: 101 }, (_, n) => session(from + n)));
  expect(await sweep()).toEqual([]);

  const agent = start("sleep", ["600"], {});
  onTestFinished(() => void agent.kill());
  const prompt = { source: "prompt", pid: agent.pid, at: new Date(Date.now() + 60_000).toISOString() };
  appendFileSync(path, jsonl([line(1, "session.observed", prompt)]) + filler(1000));
  expect(await sweep()).toEqual([{ session_id: uuid(1), status: "in_progress" }]);
  expect(await sweep()).toEqual([]);
  agent.kill();
  await agent;
  expect(await sweep()).toEqual([{ session_id: uuid(1), status: "interrupted" }]);

  const transcript = claudeLines("/srv/app", uuid(555));
  box.write(transcript.path, jsonl([transcript.prompt("Fix the upload")]));
  writeFileSync(path, box.read(FILES[0]).replaceAll(uuid(2), uuid(555)));
  expect(await sweep()).toEqual([{ session_id: uuid(555), status: "unreviewed" }]);
});
