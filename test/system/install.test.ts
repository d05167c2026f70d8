import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { EXAMPLE, PROJECT, sandbox, start } from "../support/sandbox.js";

/** What a user clones: the project's files, with nothing installed. */
function freshClone() {
  const box = sandbox({
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  for (const path of [
    "package.json",
    "package-lock.json",
    "action.yml",
    "README.md",
    "dist",
    "docs",
    "schema",
    "scripts",
  ]) {
    cpSync(join(PROJECT, path), box.at(`clone/${path}`), { recursive: true });
  }
  const clone = box.folder("clone");
  clone.git("init", "-q");
  clone.commitAll();
  const run = async (cwd, program, ...args) => {
    const { status, stdout, stderr } = await start(program, args, { cwd, env: box.env });
    if (status !== 0) throw new Error(stdout + stderr);
    return stdout;
  };
  return { box, clone, run };
}

it("the README's demo runs the main job in a fresh clone", async () => {
  const { clone, run } = freshClone();
  const [, command] = /```sh\n(node [^#\n]+)/.exec(readFileSync(join(PROJECT, "README.md"), "utf8"));
  const printed = await run(clone.dir, ...command.trim().split(" "));
  for (const part of [
    "Uploads now retry three times.",
    `Asked H1 of ${EXAMPLE.id}`,
    `New in the record of this session, ${EXAMPLE.id}`,
    "Other sessions in acme/app",
    'Open step 1: "Show the retries on the dashboard"',
  ]) {
    expect(printed).toContain(part);
  }
});

it.each(["npm pack", "git+file"])("the binary installed from %s runs the main job", async (way) => {
  const { box, clone, run } = freshClone();
  const source =
    way === "git+file"
      ? `git+file://${clone.dir}`
      : clone.at((await run(clone.dir, "npm", "pack", "--silent")).trim());
  await run(box.root, "npm", "install", "--global", "--prefix", box.at("prefix"), source);
  const sessledger = (...args) => run(box.root, box.at("prefix/bin/sessledger"), ...args);
  const remote = box.remote();
  await sessledger("init", "--remote", remote.dir);
  await sessledger("record", "--transcript", EXAMPLE.transcript);
  await sessledger("sync");
  expect(await sessledger("check")).toContain("acme/app#7");
  expect(remote.stored(EXAMPLE.id).harness).toBe("claude");
  expect(remote.git("show", "main:.github/actions/sessledger/action.yml")).toContain("node24");
});
