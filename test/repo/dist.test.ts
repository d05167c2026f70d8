import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { DIST, madeUpToken, PROJECT, pathOf, sandbox, start, until, uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

/** A copy of the program that a test may upgrade. */
function installed() {
  const box = sandbox({ SESSLEDGER_CODE_CACHE: "" });
  cpSync(DIST, box.at("install/dist"), { recursive: true });
  cpSync(join(dirname(DIST), "action.yml"), box.at("install/action.yml"));
  const cli = (...args) =>
    start(process.execPath, [box.at("install/dist/cli.js"), ...args, "--ledger", box.at("ledger")], {
      cwd: box.root,
      env: box.env,
    });
  return { box, cli, ledger: box.ledger() };
}

it("a changed line of source, built in another folder, changes that line of dist and nothing else", () => {
  const box = sandbox();
  for (const path of ["src", "schema", "scripts", "package.json", "tsconfig.json"]) {
    cpSync(join(PROJECT, path), box.at(`copy/${path}`), { recursive: true });
  }
  symlinkSync(join(PROJECT, "node_modules"), box.at("copy/node_modules"));
  const file = "copy/src/app/machine/bindings/read-bindings.ts";
  box.write(file, box.read(file).replace("theirs.length > 0 &&", "Math.sign(theirs.length) === 1 &&"));
  execFileSync(process.execPath, [box.at("copy/scripts/bundle.js")], { env: box.env });

  const { stdout } = spawnSync("git", ["diff", "--no-index", "--numstat", DIST, box.at("copy/dist")], {
    encoding: "utf8",
    env: box.env,
  });
  // One line is added and one removed, in each program that reads binding lines.
  expect(stdout.replaceAll(/[^\t\n]*\//g, "")).toBe("1\t1\taction.js\n1\t1\tcommands.js\n1\t1\ttelling.js\n");
  expect(readdirSync(DIST).filter((name) => name.endsWith(".js"))).toEqual([
    "action.js",
    "cli.js",
    "commands.js",
    "hook.js",
    "telling.js",
  ]);
});

it("an upgrade takes nothing from under a running watch, even when every file of dist is gone", async () => {
  const { box, cli, ledger } = installed();
  await ledger.must(["init"]);
  const { path, prompt, reply } = claudeLines("/srv/app");
  box.write(path, jsonl([prompt("Start")]));
  const run = cli("watch", uuid(1), "--seat", "one", "--interval", "0.05");
  onTestFinished(() => void run.kill());
  await until(() => run.output.stderr.includes("watches"));

  rmSync(box.at("install/dist"), { recursive: true });
  const now = { timestamp: new Date().toISOString() };
  // Masking a token takes a library, and writing the record takes most of our own code.
  appendFileSync(box.at(path), jsonl([prompt("Go on", now), reply(`Done, with ${madeUpToken()}`, now)]));
  await until(() => run.output.stdout.includes("Done, with [masked") && ledger.has(pathOf(uuid(1))));
  expect(ledger.stored(uuid(1)).session_id).toBe(uuid(1));
});

it("a library of another version is never loaded, and the failure says what to do", async () => {
  const { box } = installed();
  const folder = readdirSync(box.at("install/dist/lib")).find((name) => name.includes("sqlite"));
  renameSync(box.at(`install/dist/lib/${folder}`), box.at("install/dist/lib/node-sqlite3-wasm-99.0.0"));
  box.write("home/.hermes/state.db", "");
  // Where Node has SQLite of its own, the WebAssembly is not used.
  const flags = process.allowedNodeEnvironmentFlags.has("--experimental-sqlite")
    ? ["--no-experimental-sqlite"]
    : [];
  const { stdout, stderr } = await start(
    process.execPath,
    [...flags, box.at("install/dist/cli.js"), "status"],
    {
      cwd: box.root,
      env: box.env,
    },
  );
  expect(stdout + stderr).toContain(`upgraded or removed while this command ran, and its ${folder} is gone`);
});

describe("the cache of compiled code", () => {
  const CACHE = "home/.local/state/sessledger/code-cache";
  const cacheIn = (box) =>
    `${CACHE}/${readdirSync(box.at(CACHE)).find((name) => name.startsWith("record-"))}`;

  it("is private, written once, and not by a dry run or a mistyped command", async () => {
    const { box, cli } = installed();
    await cli("record", uuid(1), "--dry-run");
    await cli("recrod", uuid(1));
    expect(box.has(CACHE)).toBe(false);
    await cli("record", uuid(1));
    const { ino, mode } = statSync(box.at(cacheIn(box)));
    await cli("record", uuid(2));
    expect({ ino: statSync(box.at(cacheIn(box))).ino, mode: mode & 0o777 }).toEqual({
      ino,
      mode: 0o600,
    });
  });

  it("is passed over when it is damaged, or was made from other code of the same length", async () => {
    const { box, cli } = installed();
    await cli("record", uuid(1));
    const whole = readFileSync(box.at(cacheIn(box)));
    box.write(cacheIn(box), whole.fill(7, 5000, whole.length - 5000));
    expect(await cli("record", uuid(2))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Recorded"),
    });

    const program = "install/dist/commands.js";
    box.write(program, box.read(program).replaceAll(" in commit ", " in COMMIT "));
    expect((await cli("record", uuid(3))).stdout).toContain(" in COMMIT ");
  });
});
