// Records the example session into a new ledger in a temporary folder. It needs only Node and git.
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const ledger = mkdtempSync(join(tmpdir(), "sessledger-demo-"));

function show(title, program, args) {
  console.log(`\n$ ${title}`);
  execFileSync(program, args, { cwd, stdio: "inherit" });
}

const sessledger = (...args) =>
  show(`sessledger ${args.join(" ")}`, process.execPath, ["dist/cli.js", ...args, "--ledger", ledger]);

sessledger(
  "record",
  "--transcript",
  "docs/examples/claude-session.jsonl",
  "--from",
  "docs/examples/work.json",
);
show("git log -1 --stat", "git", ["--no-pager", "-C", ledger, "log", "-1", "--oneline", "--stat"]);
sessledger("show", "3f2a9c1e");
sessledger("check");
