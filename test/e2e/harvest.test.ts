import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeWithReference } from "../support/needs.js";
import { madeUpToken, sandbox, uuid } from "../support/sandbox.js";

const ID = uuid(1);
const say = (type, content, more) => ({
  type,
  sessionId: ID,
  cwd: "/srv/app",
  timestamp: "2026-03-02T09:00:00Z",
  message: { content },
  ...more,
});
const call = (name, input, content, is_error) => [
  say("assistant", [{ type: "tool_use", id: "t", name, input }]),
  say("user", [{ type: "tool_result", tool_use_id: "t", content, is_error }]),
];

describe("import transcripts --harvest", () => {
  it("mines what the structure shows, word for word, says so, and keeps an agent's own moments", async () => {
    const box = sandbox();
    const ledger = box.ledger();
    const lines = [
      say("user", "Don't break the build"),
      say("user", "Summary", { isCompactSummary: true }),
      ...call("Bash", { command: "npm test" }, "1 failed", true),
      ...call("Bash", { command: `deploy --token ${madeUpToken()}` }, "This command requires approval", true),
      ...call("Read", { file_path: "/srv/app/a.js" }, "one"),
      ...call("Edit", { file_path: "/srv/app/a.js", new_string: "two" }, "ok"),
      ...call("Read", { file_path: "/srv/app/a.js" }, "two"),
      say("assistant", "Done.\n\nShall I close #12?"),
      say("user", "Да 🎉 `$(x)`"),
      say("assistant", "I closed all of them."),
      say("user", "No, only that one."),
    ];
    const path = box.write("session.jsonl", lines.map((line) => JSON.stringify(line)).join("\n"));
    await ledger.must(["import", "transcripts", path]);
    await ledger.record(ID, { harvest: { items: [{ shape: "provenance", quote: "From the log" }] } });
    expect((await ledger.cli(["import", "transcripts", path, "--harvest"])).stdout).toContain(
      "Mined 4 moments mechanically",
    );
    const { items, ...harvest } = ledger.stored(ID).harvest;
    expect([harvest, items.map(({ shape, quote }) => [shape, quote])]).toEqual([
      { yield: "high", compacted: true, mined: true },
      [
        ["provenance", "From the log"],
        [
          "blocked-recovery",
          "call: Bash deploy --token [masked github-token]\nresult: This command requires approval\ncall: Read /srv/app/a.js",
        ],
        ["verify-act-readback", "call: Read /srv/app/a.js\nwrote: two\nread back: two"],
        ["question-answer", "agent: Shall I close #12?\noperator: Да 🎉 `$(x)`"],
        ["correction", "agent: I closed all of them.\noperator: No, only that one."],
      ],
    ]);
    box.write("session.jsonl", `${box.read("session.jsonl")}\n`);
    expect((await ledger.must(["import", "transcripts", path, "--harvest"])).data.unchanged).toBe(1);
  });
});

describeWithReference("samples/expected.json", "mining public transcripts", (_, file) => {
  it("finds blocked calls and corrections, and leaves a valid ledger", async () => {
    const ledger = sandbox().ledger();
    const { data } = await ledger.must([
      "import",
      "transcripts",
      join(dirname(file), "claude/projects"),
      join(dirname(file), "codex"),
      "--harvest",
    ]);
    const { items } = (await ledger.must(["export", "harvest"])).data;
    expect([items.length, (await ledger.run(["check"])).status]).toEqual([data.harvest.mined, 0]);
    expect(items.map(({ shape }) => shape)).toEqual(
      expect.arrayContaining(["blocked-recovery", "correction"]),
    );
  });
});
