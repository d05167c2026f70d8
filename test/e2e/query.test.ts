import { hostname } from "node:os";
import { join } from "node:path";
import stringWidth from "string-width";
import { beforeAll, describe, expect, it } from "vitest";
import { clones, DIST, madeUpToken, pathOf, sandbox, start, uuid } from "../support/sandbox.js";

const [A, B, C, D] = [1, 2, 3, 4].map(uuid);
const HERMES = "20260305_090000_a1b2c3";

async function build() {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.record(A, {
    title: "Retry failed uploads",
    harness: "claude",
    host: "laptop.example.test",
    team: "T1",
    repo: "acme/app",
    cwd: "/srv/app",
    date: "2026-03-01",
    last_activity_at: "2026-03-03T10:00:00Z",
    tmux_session_name: "build",
    work_completed: [{ title: "Backoff for acme/app#12", related_files: ["src/upload.ts"] }],
    published: {
      packages: [{ registry: "npm", name: "@acme/retry", version: "1.2.0" }],
      issues: ["acme/app#5"],
    },
    held_decisions: [{ title: "How many retries?", options: ["Three", "Five"] }],
    links: { question: [{ ref: "acme/app#12", note: "The report" }] },
  });
  await ledger.record(A, { tmux_session_name: "uploads" }, ["--ongoing"]);
  await ledger.record(B, {
    title: "Исправить поиск по Straße и Café",
    harness: "codex",
    repo: "acme/search",
    date: "2026-02-01",
    mission: "An upload was seen in https://github.com/Acme/App/issues/123",
    files_touched: ["/srv/search/src/reupload.ts"],
    published: { pypi: ["acme-search==2.0"] },
    agent_proposal: { recommendation: "Split the index" },
  });
  await ledger.record(C, {
    title: "検索インデックスを再構築する 🎉",
    derived_from: A,
    date: "2026-03-04",
    observations: [{ what: "Saw", quote: "acme/app#12" }],
  });
  await ledger.must(["close", C, "--by", "owner", "--notes", "Shipped on Friday"]);
  await ledger.record(D, {
    derived_from: C,
    date: "2026-03-05",
    status: "interrupted",
    transcript: { path: box.at("gone.jsonl") },
  });
  await ledger.record(HERMES, { date: "2026-03-06", status: "unreviewed" });
  return { box, ledger };
}

describe("list", () => {
  let [box, ledger] = [];
  beforeAll(async () => ({ box, ledger } = await build()) && undefined);
  const ids = async (...args) =>
    (await ledger.must(["list", ...args])).data.map(({ session_id }) => session_id);

  it.each([
    ["", [HERMES, D, C, A, B]],
    ["--limit 1", [HERMES]],
    ["--status ONGOING", [A]],
    ["--status interrupted,complete --status unreviewed", [HERMES, D, C]],
    ["--status open", [D, A, B]],
    ["--repo ACME/app", [A]],
    ["--repo git@github.com:acme/search.git", [B]],
    ["--host laptop", [A]],
    ["--harness codex --harness hermes", [HERMES, B]],
    ["--team T1", [A]],
    ["--team T1 --harness codex", []],
    ["--date 2026-03-02", [A]],
    ["--since 2026/03/04 --until 2026-03-05", [D, C]],
    ["--ref acme/app#12", [A]],
    ["--ref acme/app#1", []],
    ["--ref acme/app#123", [B]],
    ["--ref https://github.com/acme/app/pull/12/files", [A]],
    ["acme/app#12", [A]],
    ["app#12", [A]],
    ["APP#1", []],
    ["--ref app#123", [B]],
    ["--file upload.ts", [A]],
    ["--file /srv/app/src/upload.ts", [A]],
    ["--file ./src/", [A, B]],
    ["--name build", [A]],
    ["--name uploads", [A]],
    ["--held", [B, A]],
    ["--published", [A, B]],
    ["--published acme-search", [B]],
    ["--closed --since today", [C]],
    ["--closed-by nobody", []],
    ["upload", [A, B]],
    ["ПОИСК strasse cafe", [B]],
    ["インデックス", [C]],
    ["🎉", [C]],
    ["uploads backoff nowhere", [A]],
    ["status", []],
  ])("%s", async (args, expected) => expect(await ids(...args.split(" ").filter(Boolean))).toEqual(expected));

  it("lays each answer out in a table", async () => {
    const tables = [];
    for (const args of [[], ["--held"], ["--published"], ["--closed"]]) {
      tables.push((await ledger.cli(["list", ...args], { env: { COLUMNS: "72" } })).stdout);
    }
    await expect(
      tables.join("\n").replace(/\d{4}-\d\d-\d\dT\d\d:\d\dZ/, "2026-03-07T09:00Z"),
    ).toMatchFileSnapshot("../core/expected/tables.txt");
  });

  it.each([30, 50, 100])("fits %i columns", async (columns) => {
    const { stdout } = await ledger.cli(["list"], { env: { COLUMNS: `${columns}` } });
    expect(Math.max(...stdout.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
  });

  it.each(["--ref #12", "--status finished", "--since soon", "--limit 0", "%"])("refuses %s", async (args) =>
    expect((await ledger.run(["list", ...args.split(" ")])).status).toBe(2),
  );

  it("completes commands, flags, values and ids in bash", async () => {
    box.script("bin/sessledger", `exec ${process.execPath} ${join(DIST, "cli.js")} "$@"`);
    const script =
      'eval "$(sessledger completion bash)"; COMP_WORDS=(sessledger "$@"); COMP_CWORD=$#; _sessledger; echo "${COMPREPLY[*]}"';
    const env = { ...box.env, PATH: `${box.at("bin")}:${box.env.PATH}`, SESSLEDGER_DIR: ledger.dir };
    const complete = async (...words) =>
      (await start("bash", ["-c", script, "bash", ...words], { env })).stdout.trim();
    expect([
      await complete("w"),
      await complete("list", "--he"),
      await complete("show", A, "--as", "ha"),
      await complete("show", "--as", "log", "00000001"),
      await complete("export", "h"),
      await complete("wrap", "--from", ""),
    ]).toEqual(["wrap withdraw watch", "--here --held --help", "handoff", A, "harvest html", ""]);
  });

  it("shows a whole story", async () => {
    const { stdout } = await ledger.cli(["show", "uploads"]);
    await expect(stdout.replace(/^ {2}\w{7} \S+ \S+:/gm, "  COMMIT TIME AUTHOR:")).toMatchFileSnapshot(
      "../core/expected/story.txt",
    );
    const last = (await ledger.cli(["show", D])).stdout;
    expect(last).toMatch(
      new RegExp(`from ${A}.*\\n.*from ${C}[^]*It cannot be resumed: its transcript is gone`),
    );
    const { data, text } = await ledger.must(["show", A, "--as", "handoff"]);
    expect([data.session_id, text]).toEqual([A, (await ledger.cli(["show", A, "--as", "handoff"])).stdout]);
    expect(text).toContain("## In flight");
  });
});

describe("list on a ledger that was edited by hand", () => {
  it("names what it cannot read, hides nothing else, masks, keeps digits, and takes a closed pipe", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.record(A);
    ledger.write(pathOf(B), "{ broken");
    ledger.write(
      pathOf(C),
      `\uFEFF{"session_id": "${C}", "Status": "Done", "title": "\\u041f\\u043e\\u0438\\u0441\\u043a ${madeUpToken()}", "n": 12345678901234567890,}`,
    );
    ledger.write("ONGOING-stale.json", { session_id: A, status: "held" });
    const [table, whole] = [
      await ledger.cli(["list", "поиск", "--status", "complete"]),
      await ledger.cli(["list", "--json"]),
    ];
    expect([table.status, table.stdout, table.stderr]).toEqual([
      0,
      expect.stringContaining("Поиск [masked github-token]"),
      expect.stringContaining(`${pathOf(B)}:1`),
    ]);
    expect([
      JSON.parse(whole.stdout).data.map(({ status }) => status),
      whole.stdout.includes("12345678901234567890"),
      whole.stdout.includes(madeUpToken()),
    ]).toEqual([["in_progress", "complete"], true, false]);
    for (let n = 10; n < 2000; n++) {
      ledger.write(pathOf(uuid(n)), { session_id: uuid(n), status: "held", title: "x".repeat(200) });
    }
    const piped = await start(
      "bash",
      [
        "-c",
        'set -o pipefail; "$@" | head -1',
        "bash",
        process.execPath,
        join(DIST, "cli.js"),
        "list",
        "--ledger",
        ledger.dir,
      ],
      { env: box.env },
    );
    expect([piped.status, piped.stderr.includes("EPIPE")]).toEqual([0, false]);
  });
});

describe("decide", () => {
  it("stores who answered and when, says what to resume, and ends the hold with the last answer", async () => {
    const ledger = sandbox().ledger();
    await ledger.record(A, {
      repo: "acme/app",
      held_decisions: ["One?", "Two?"],
      agent_proposal: { recommendation: "Split it" },
    });
    const { stdout } = await ledger.cli([
      "decide",
      A.slice(0, 8),
      "h1",
      "Yes,",
      "`$(x)` Да",
      "--by",
      "owner",
    ]);
    expect(stdout).toContain(
      `Still waiting: H2, proposal.\nResume it on ${hostname()}: claude --resume ${A}`,
    );
    expect(ledger.stored(A).held_decisions[0].answer).toEqual({
      text: "Yes, `$(x)` Да",
      by: "owner",
      at: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    for (const [args, status] of [
      [[A, "H1", "No"], 4],
      [[A, "H9", "No"], 3],
      [[B, "H1", "No"], 3],
      [[A, "H2", " "], 2],
    ]) {
      expect([args, (await ledger.run(["decide", ...args])).status]).toEqual([args, status]);
    }
    expect((await ledger.must(["decide", A, "H2", "See #12", "--assume-repo"])).data.status).toBe("held");
    expect((await ledger.must(["decide", A, "H2", "See acme/app#12"])).data.changed).toBe(false);
    await ledger.must(["decide", A, "H1", "No, see #12", "--force"]);
    expect(ledger.stored(A).held_decisions[0]).toMatchObject({
      answer: { text: "No, see `#12`" },
      earlier_answers: [{ by: "owner" }],
    });
    expect((await ledger.must(["decide", A, "proposal", "Go"])).data).toMatchObject({
      status: "in_progress",
      waiting: [],
    });
    expect([ledger.subjects()[0], (await ledger.must(["list", "--held"])).data]).toEqual([`decide ${A}`, []]);
  });

  it("ends the hold when two machines each answer one of its questions", async () => {
    const { remote, ledgers } = await clones(2);
    await ledgers[0].record(A, { held_decisions: ["One?", "Two?"] });
    for (const ledger of ledgers) await ledger.sync();
    for (const [n, ledger] of ledgers.entries()) await ledger.must(["decide", A, `H${n + 1}`, "Yes"]);
    for (const ledger of ledgers) await ledger.sync();
    expect([remote.stored(A).status, remote.stored(A).conflicts]).toEqual(["in_progress", undefined]);
  });

  it("takes the page's command for an unnumbered decision of a closed record, and leaves it closed", async () => {
    const { ledger: make, cli } = sandbox();
    const ledger = make();
    await ledger.record(B);
    ledger.write(pathOf(A), { session_id: A, status: "complete", held_decisions: ["Which flag?"] });
    ledger.commitAll();
    expect((await cli(["decide", "--", A, "H1", "--force"], { cwd: ledger.dir })).status).toBe(0);
    expect(ledger.stored(A)).toMatchObject({
      status: "complete",
      held_decisions: [{ id: "H1", answer: { text: "--force" } }],
    });
  });
});
