import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DIST, json, madeUpToken, pathOf, sandbox, start, uuid } from "../support/sandbox.js";

const [GOOD, BAD] = [uuid(1), uuid(2)];
const MEGABYTE = 1_040_000;
const withTitle = (title) =>
  json({ session_id: BAD, status: "in_progress", title, mission: title.slice(0, 9) });

/** Runs under a cap of 128 MB of heap and 20 s of processor time. Work that grows with the square of a megabyte passes neither. */
async function capped(box, ledger, args) {
  const command = [
    process.execPath,
    "--max-old-space-size=128",
    join(DIST, "cli.js"),
    ...args,
    "--ledger",
    ledger.dir,
    "--json",
  ];
  const { status, stdout, stderr } = await start("sh", ["-c", 'ulimit -t 20; exec "$@"', "sh", ...command], {
    cwd: box.root,
    env: box.env,
  });
  if (!stdout) throw new Error(`sessledger ${args.join(" ")} ended with ${status}: ${stderr.slice(0, 500)}`);
  return { status, ...JSON.parse(stdout) };
}

const readers = (box) => [
  ["list", "good"],
  ["audit"],
  ["status"],
  ["show", GOOD],
  ["export", "html", box.at("site")],
  ["export", "markdown", box.at("logs")],
  ["record", GOOD, "--observe", "Still works"],
];

describe("under a cap on memory and time", () => {
  it.each([
    ["a 100 MB record", () => withTitle("x".repeat(100 * 2 ** 20)), "too-large"],
    [
      "100,000 nested brackets",
      () => withTitle("").replace('""', "[".repeat(100_000) + "]".repeat(100_000)),
      "too-large",
    ],
    ["100,000 open brackets", () => "[".repeat(100_000), "too-large"],
    [
      "a binary file",
      () => Buffer.from(Array.from({ length: 500_000 }, (_, n) => (n * 137) % 256)),
      "invalid-json",
    ],
    ["a megabyte of bare references", () => withTitle("#1 ".repeat(MEGABYTE / 3)), "bare-ref"],
    [
      "a megabyte of wrong values",
      () => JSON.stringify({ session_id: BAD, status: "held", tags: Array(MEGABYTE / 8).fill([]) }),
      "schema",
    ],
  ])("%s is refused by name, and stops nothing else", async (_, content, rule) => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.must(["init", "--remote", box.remote().dir]);
    await ledger.record(GOOD, { title: "Good" });
    const file = ledger.write(pathOf(BAD), content());
    ledger.commitAll();
    for (const args of [["check"], ["record", uuid(2), "--from", file], ["sync"]]) {
      const { status, findings } = await capped(box, ledger, args);
      expect([args[0], status, findings[0].rule, findings[0].file.endsWith(pathOf(BAD))]).toEqual([
        args[0],
        1,
        rule,
        true,
      ]);
    }
    for (const args of readers(box)) {
      expect([args[0], (await capped(box, ledger, args)).status]).toEqual([args[0], 0]);
    }
  });

  it.each(["#", "`", "` ``", "-", "a/", "://", "token:", "\\", "eyJ", "[", "_", "1"])(
    "a megabyte of %s is stored and read",
    async (piece) => {
      const box = sandbox();
      const ledger = box.ledger();
      await ledger.record(GOOD, { title: "Good" });
      const title = `acme/app#1 ${piece.repeat(MEGABYTE / JSON.stringify(piece).slice(1, -1).length)}`;
      const written = await capped(box, ledger, [
        "record",
        "--from",
        box.write("patch.json", withTitle(title)),
      ]);
      expect([written.status, ledger.stored(BAD).title === title]).toEqual([0, true]);
      for (const args of [["check"], ["show", BAD, "--as", "note"], ...readers(box)]) {
        expect([args[0], (await capped(box, ledger, args)).status]).toEqual([args[0], 0]);
      }
    },
  );

  it("a symbolic link out of the ledger is named, and never followed", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    await ledger.record(GOOD, { title: "Good" });
    ledger.write("sessions/02/.keep", "");
    symlinkSync(box.write("outside/private.json", withTitle("Private")), ledger.at(pathOf(BAD)));
    symlinkSync(box.at("outside"), ledger.at("sessions/03"));
    symlinkSync("/dev/zero", ledger.at("zero.json"));
    const { status, findings } = await capped(box, ledger, ["check"]);
    expect([status, findings.map(({ message }) => message)]).toEqual([
      1,
      ["The file is a symbolic link.", "The file is a symbolic link."],
    ]);
    for (const args of [["list"], ["show", BAD], ["record", BAD], ["record", uuid(3)], ...readers(box)]) {
      expect(JSON.stringify(await capped(box, ledger, args))).not.toContain("Private");
    }
    expect([box.read("outside/private.json"), box.has(`outside/${uuid(3)}.json`)]).toEqual([
      withTitle("Private"),
      false,
    ]);
  });
});

describe("a ledger of many files", () => {
  it("gives every finding and every match, in order", async () => {
    const ledger = sandbox().ledger();
    const odd = [];
    for (let n = 0; n < 1000; n++) {
      ledger.write(pathOf(uuid(n)), {
        session_id: uuid(n),
        status: "held",
        title: n % 97 ? "Plain" : `Zebra #1 ${madeUpToken()}`,
      });
      if (n % 97 === 0) odd.push(uuid(n));
    }
    const { data, findings } = await ledger.run(["check"]);
    const paths = odd.map((id) => pathOf(id)).sort((a, b) => (a < b ? -1 : 1));
    expect([data.records, findings.map(({ rule, file }) => `${rule} ${file}`)]).toEqual([
      1000,
      paths.flatMap((path) => [`bare-ref ${path}`, `secret ${path}`]),
    ]);
    const rows = (await ledger.cli(["list", "zebra"])).stdout.trim().split("\n").slice(1);
    expect(rows).toEqual(odd.map((id) => `${id}  held    Zebra #1 [masked github-token]`));
  });
});
