import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";
import { machinePath } from "../../src/io/base/state/stores.ts";
import { hostFor } from "../support/in-process.js";
import { machine, START } from "../support/machine.js";
import { EXAMPLE, uuid } from "../support/sandbox.js";

// Most tests run the source in their own process. This one finds what only the bundle can get wrong.
it("runs every command through dist", async () => {
  const { box, ledger, pane, hook } = machine();
  const [A, B] = [uuid(1), uuid(2)];
  const remote = box.remote();
  pane("build");
  box.write("asks.json", { title: "Uploads", held_decisions: [{ question: "How many retries?" }] });
  box.write("asked-back.json", { held_decisions: [{ id: "H2", asked_back: [{ text: "Whose port?" }] }] });
  box.write("wrap.json", { title: "Wrapped" });
  box.write("vault/.obsidian/app.json", {});
  const answer = JSON.stringify({ title: "Retries", outcome: "Uploads retry." });
  box.script("bin/claude", `cat >/dev/null; cat ${box.write("answer.json", { result: answer })}`);
  box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
  const steps = [
    [["init", "--remote", remote.dir], "Set up the ledger"],
    [["record", A, "--from", "asks.json"], `Recorded ${A}`],
    [["decide", A, "H1", "Five"], `Answered H1 of ${A}`],
    [["ask", A, "Which port?"], `Asked H2 of ${A}`],
    [["record", A, "--from", "asked-back.json"], `Recorded ${A}`],
    [["explain", A, "H2", "The server's"], `Explained a question of ${A}`],
    [["withdraw", A, "H2"], `Withdrew a question of ${A}`],
    [["record", A, "--next", "Add jitter"], `Recorded ${A}`],
    [["done", A, "1"], "Finished 1. Add jitter"],
    [["brief"], /^$/],
    [["background", "shortlists"], /^$/],
    [["mcp"], /^$/],
    [["settle", A], "has 0 conflicts"],
    [["close", A], `Closed ${A}`],
    [["wrap", B, "--from", "wrap.json", "--approve", "all"], "Safe to /clear."],
    [["import", "transcripts", EXAMPLE.transcript], "Imported 1 new session"],
    [["summarise", EXAMPLE.id], "| Uploads retry."],
    [["background", "summaries"], /^$/],
    [["list", "uploads"], "Uploads"],
    [["show", A], "Five"],
    [["report"], "Five"],
    [["dismiss", "--yes"], "Dismissed 1 session"],
    [["audit"], /\S/],
    [["check"], "3 records"],
    [["export", "markdown", "logs"], "logs"],
    [["export", "obsidian", "vault"], "vault"],
    [["export", "harvest", "harvest.jsonl"], "harvest.jsonl"],
    [["export", "html", "site"], "site"],
    [["remove", B], `Removed ${B}`],
    [["sync"], "Pushed"],
    [["purge", B, "--yes"], `Purged ${B}`],
    [["setup", "--yes", "--timer", "none"], "Set up."],
    [["doctor"], "No link is broken."],
    [["status"], "build"],
    [["status", "--all"], "this machine"],
    [["machine"], "This machine is"],
    [["snapshot"], "Saved 1 tmux session"],
    [["restore", "--dry-run"], "Would restore"],
    [["sweep"], "Recorded 0 sessions"],
    [["completion", "bash"], "complete -o default"],
  ];
  for (const [args, printed] of steps) {
    const { status, stdout, stderr } = await ledger.cli(args);
    expect({ args, status, stdout, stderr }).toMatchObject({
      args,
      status: 0,
      stdout: expect.stringMatching(printed),
    });
  }
  expect(await ledger.cli(["watch", "--seat", "test", "--timeout", "0.1"])).toMatchObject({
    status: 4,
    stderr: expect.stringContaining("The watch timed out"),
  });
  expect(await ledger.cli(["send", A, "Go on"])).toMatchObject({
    status: 4,
    stderr: expect.stringContaining("not running in any tmux pane"),
  });
  await hook({ ...START, session_id: uuid(3) });
  expect(readFileSync(machinePath(hostFor({ cwd: box.root, env: box.env }), "bindings"), "utf8")).toContain(
    uuid(3),
  );

  const tried = new Set([...steps.map(([[name]]) => name), "watch", "send", "hook"]);
  expect(tried).toEqual(new Set(buildProgram(() => {}).commands.map((command) => command.name())));
});
