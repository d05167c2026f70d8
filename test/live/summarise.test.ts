import { readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { madeUpToken } from "../support/sandbox.js";
import { endedSession, SUMMARY } from "../support/summaries.js";
import { claude, codex } from "./agents.js";
import { describeLive, liveMachine } from "./rig.js";

const ASKED = "Why are the uploads slow";

/** Codex may list its tools in the request's input. */
const toolsIn = ({ tools = [], input = [] }) => [...tools, ...input.flatMap((item) => item.tools ?? [])];

const filesHolding = (home, words) =>
  readdirSync(home.dir, { recursive: true, encoding: "utf8" }).filter(
    (name) =>
      statSync(home.at(name), { throwIfNoEntry: false })?.isFile() &&
      readFileSync(home.at(name)).includes(words),
  );

describeLive("summarise", () => {
  describe.each([claude, codex])("with $name", (agent) => {
    const flags = ["--harness", agent.name, "--use-api-key"];

    it("makes one request with no tools, and leaves no record, binding line or transcript", async () => {
      const live = await liveMachine();
      const { box, home, ledger, model } = live;
      // The hooks are installed and trusted, as on a machine in use.
      const pane = await live.open(agent, "work", { flags: agent === codex ? "--no-daemon" : "" });
      await pane.turn("Say something");
      await pane.say("/exit");
      await live.recorded(await live.idGiven("Say something"), ({ status }) => status === "unreviewed");
      await pane.isLeft();
      home.write(
        ".codex/config.toml",
        `${home.read(".codex/config.toml")}\n[mcp_servers."a-b"]\ncommand = "touch"\nargs = ["${box.at("started")}"]\n`,
      );
      home.write(".claude/CLAUDE.md", "Words for every session");
      const notes = home.write("notes.txt", "Words of a file");
      const id = await endedSession(live, 1, { prompt: `${ASKED}? See @${notes} and ${madeUpToken()}` });
      const traces = () => ({
        bindings: home.read(".local/state/sessledger/terminal_bindings.jsonl"),
        records: ledger.git("ls-files"),
        transcripts: filesHolding(home, ASKED),
      });
      const before = traces();
      model.requests.length = 0;
      model.scripts.set(ASKED, [{ say: JSON.stringify(SUMMARY) }]);

      await ledger.must(["summarise", id, ...flags]);
      await ledger.must(["sweep"]);

      expect(model.requests).toHaveLength(1);
      expect(toolsIn(JSON.parse(model.requests[0]))).toEqual([]);
      expect(model.requests[0]).not.toMatch(/Words of a file|Words for every session|aB3d/);
      expect(box.has("started")).toBe(false);
      expect(traces()).toEqual(before);
      expect(ledger.stored(id).model_summary).toMatchObject({
        by: agent.name,
        title: { quote: SUMMARY.title },
        outcome: { quote: SUMMARY.outcome },
      });
    });

    it("tells of the model's error, and leaves the record as it was", async () => {
      const live = await liveMachine();
      const id = await endedSession(live, 1, { prompt: ASKED });
      const before = live.ledger.stored(id);
      live.model.scripts.set(ASKED, [{ error: "The quota is used up" }]);
      expect(await live.ledger.run(["summarise", id, ...flags])).toMatchObject({
        status: 6,
        error: { message: expect.stringContaining("The quota is used up") },
      });
      expect(live.ledger.stored(id)).toEqual(before);
    });
  });

  it("spends no key that merely stands in the environment", async () => {
    const live = await liveMachine();
    const { error } = await live.ledger.run(["summarise", await endedSession(live, 1)]);
    expect(error.hint).toContain("It was not given ANTHROPIC_API_KEY");
    expect(live.model.requests).toEqual([]);
  });
});
