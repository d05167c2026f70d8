import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { machine, PROMPT, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { DIST, start, until, uuid } from "../support/sandbox.js";

const SKILL = "skills/sessledger/SKILL.md";

describeWith(["tmux"], "the agent skill", () => {
  it("is installed for both harnesses, and each of its examples runs", async () => {
    const { box, ledger, agent, transcript, hookCommand } = machine();
    box.script("bin/sessledger", `exec ${process.execPath} ${join(DIST, "cli.js")} "$@"`);
    for (const name of ["crontab", "systemctl"]) box.script(`bin/${name}`, "exit 1");
    box.write("home/.gitconfig", "[user]\nname = Owner\nemail = owner@example.test\n");
    box.write("home/.config/sessledger/config.json", { ledger: ledger.dir });
    box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
    await ledger.must(["setup", "--yes", "--timer", "none"]);
    const skill = box.read(`home/.claude/${SKILL}`);
    expect(box.read(`home/.codex/${SKILL}`)).toBe(skill);

    const work = box.folder("work");
    for (const name of ["upload.js", "scratch.log"]) work.write(name, name);
    work.git("init", "-q");
    await agent("build", { id: uuid(2), transcript: transcript(uuid(2)) });
    await agent("docs", {
      id: uuid(3),
      transcript: transcript(uuid(3)),
      hook: `${hookCommand("claude")} --brief`,
      events: [START, PROMPT],
    });
    const blocks = [...skill.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block);
    let heard = "";
    for (const block of blocks) {
      const run = start("sh", ["-ec", block], {
        cwd: work.dir,
        env: { ...box.env, CLAUDE_CODE_SESSION_ID: uuid(1) },
      });
      if (block.includes("sessledger watch")) {
        await until(() => run.output.stderr.includes("watches"));
        const message = { content: [{ type: "text", text: "Built." }], stop_reason: "end_turn" };
        const reply = { type: "assistant", sessionId: uuid(2), uuid: "last", message };
        appendFileSync(
          box.at(`home/.claude/projects/-srv-app/${uuid(2)}.jsonl`),
          `${JSON.stringify(reply)}\n`,
        );
        heard = (await run).stdout;
      }
      const { status, stderr } = await run;
      const expected = Number(/# exits (\d)/.exec(block)?.[1] ?? 0);
      expect(status === expected ? "" : `${block} exits ${status}: ${stderr}`).toBe("");
    }
    expect(heard).toMatch(/build .* idle .*\n[^]* build "Go" \(00000002\) idle: Went idle. Built/);
    for (const event of ["idle", "waiting", "answered", "ended", "died"]) {
      expect(skill).toContain(`\`${event}\``);
    }
    expect([work.subjects(), ledger.stored(uuid(1)).held_decisions[0].answer.text]).toEqual([
      ["Retry failed uploads"],
      "5",
    ]);
    expect(ledger.stored(uuid(2))).toMatchObject({
      status: "complete",
      agent_proposal: { recommendation: "Split the module" },
    });

    box.write(`home/.codex/${SKILL}`, "My own");
    await ledger.must(["setup", "--undo", "--yes"]);
    expect([box.has(`home/.claude/${SKILL}`), box.read(`home/.codex/${SKILL}`)]).toEqual([false, "My own"]);
  });
});
