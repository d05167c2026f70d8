import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { machine, PROMPT } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { OPENCODE_DATABASE, OPENCODE_TABLES, openCodeSession, runSql } from "../support/other-stores.js";
import { PROJECT, start, uuid } from "../support/sandbox.js";

const NOT_FOUND = [3, "not-found"];

/** A stand-in that runs in the pane "build" under a harness's name. */
async function running(harness, settings = {}, prepare = () => {}) {
  const rig = machine();
  rig.box.write(`agents/${harness}`, readFileSync(`${PROJECT}/test/support/stand-in-agent.cjs`));
  prepare(rig.box);
  const { pane, pid } = await rig.agent("build", settings, { harness });
  const idUnder = async (title) => {
    rig.tmux("select-pane", "-t", pane, "-T", title);
    const [id, evidence] = await rig.idIn("build");
    return typeof id === "string" ? id : [id, evidence];
  };
  return { ...rig, pid, idUnder };
}

describeWith(["tmux", "sqlite3"], "a pane whose agent can turn to another session unannounced", () => {
  it("Copilot CLI: of several locked sessions the title chooses, and without it none is chosen", async () => {
    const { box, pid, idUnder } = await running("copilot");
    const lock = (id, name) => {
      box.write(`home/.copilot/session-state/${id}/inuse.${pid}.lock`, "");
      box.write(`home/.copilot/session-state/${id}/workspace.yaml`, `name: ${name}\n`);
    };
    lock(uuid(1), "Uploads");
    expect(await idUnder("GitHub Copilot")).toBe(uuid(1));
    lock(uuid(2), "'Uploads: it''s a fork'");
    expect(await idUnder("Uploads: it's a fork - GitHub Copilot")).toBe(uuid(2));
    expect(await idUnder("Uploads - GitHub Copilot")).toBe(uuid(1));
    expect(await idUnder("GitHub Copilot")).toEqual(NOT_FOUND);
  });

  it("OpenCode: the plug-in's word holds only while the title agrees", async () => {
    const ids = [1, 2, 3, 4].map((n) => `ses_d4e605f84ffeno2tFzTrBU2aB${n}`);
    const titles = ["Uploads", "A parser for the long logs", "Twins", "Twins"];
    const sessions = ids.map((id, at) => openCodeSession(id, { title: titles[at] })).join("");
    const { idUnder } = await running("opencode", { id: ids[0], events: [PROMPT] }, (box) =>
      runSql(box.write(OPENCODE_DATABASE, ""), OPENCODE_TABLES + sessions),
    );
    expect(await idUnder("OC | Uploads")).toBe(ids[0]);
    expect(await idUnder("a title of the user's")).toBe(ids[0]);
    expect(await idUnder("OC | A parser for...")).toBe(ids[1]);
    expect(await idUnder("OC | Twins")).toEqual(NOT_FOUND);
    expect(await idUnder("OpenCode")).toEqual(NOT_FOUND);
  });

  it("Gemini CLI: with no hooks `.` is refused, and is not the agent's that started it", async () => {
    const { box, hookCommand } = machine();
    const [node, cli, , , ...ledger] = hookCommand("gemini").split(" ");
    const args = JSON.stringify([cli, "record", ".", "--json", ...ledger]);
    const script = box.write(
      "agents/gemini",
      `require("node:child_process").spawnSync(process.execPath, ${args}, { stdio: "inherit" });`,
    );
    const { stdout } = await start(node, [script], {
      env: { ...box.env, GEMINI_CLI: "1", CLAUDE_CODE_SESSION_ID: uuid(1) },
    });
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "ambiguous",
      message: expect.stringContaining("Gemini CLI runs"),
    });
  });
});
