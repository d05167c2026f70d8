import { afterEach, describe, expect, it, vi } from "vitest";
import { HARNESSES } from "../../src/core/harness/all.ts";
import { eventsOf } from "../../src/core/harness/hooks.ts";
import { bareMachine, passHours } from "../support/installed.js";
import { describeWith } from "../support/needs.js";
import {
  BEGAN,
  copilotLines,
  geminiLines,
  insert,
  jsonLines,
  OPENCODE_DATABASE,
  OPENCODE_TABLES,
  openCodeMessage,
  openCodeSession,
  piLines,
  runSql,
} from "../support/other-stores.js";
import { uuid } from "../support/sandbox.js";
import { claudeLines, codexLines, jsonl } from "../support/transcripts.js";

afterEach(() => vi.restoreAllMocks());

const ID = uuid(1);
const IDS = { opencode: "ses_d4e605f84ffeno2tFzTrBU2aB1", hermes: "20260302_090000_abc123" };
const now = (text) => text.replace(/2026-03-02T[\d:.]+Z/g, new Date().toISOString());
const [claude, codex] = [claudeLines("/srv/app"), codexLines("/srv/app")];

/** Each stores a session that has begun now. */
const STORES = {
  claude: (box) => box.write(claude.path, now(jsonl([claude.prompt("Go")]))),
  codex: (box) => box.write(codex.path, now(jsonl([codex.meta(), codex.prompt("Go")]))),
  gemini: (box) =>
    box.write(
      "home/.gemini/tmp/app/chats/session-2026-03-02T09-00-00000001.jsonl",
      now(jsonLines(geminiLines(ID))),
    ),
  pi: (box) => box.write(`home/.pi/agent/sessions/app/today_${ID}.jsonl`, now(jsonLines(piLines(ID)))),
  copilot: (box) =>
    box.write(`home/.copilot/session-state/${ID}/events.jsonl`, now(jsonLines(copilotLines(ID)))),
  opencode(box) {
    const n = Math.ceil((Date.now() - BEGAN) / 1000);
    const rows =
      openCodeSession(IDS.opencode, { n }) + openCodeMessage(IDS.opencode, n, { role: "user" }, "Go");
    runSql(box.write(OPENCODE_DATABASE, ""), OPENCODE_TABLES + rows);
  },
  hermes(box) {
    const table = "CREATE TABLE sessions (id, source, started_at, message_count);";
    runSql(
      box.write("home/.hermes/state.db", ""),
      table + insert("sessions", IDS.hermes, "cli", Date.now() / 1000, 1),
    );
  },
};

describeWith(["sqlite3"], "doctor believes evidence", () => {
  describe.each(HARNESSES)("of $label", ({ name, label, home, setup }) => {
    async function after(...events) {
      const { box, ledger } = bareMachine();
      box.write(`${home.folder.replace("~", "home")}/.keep`, "");
      await ledger.must(["setup", "--yes", "--timer", "none"]);
      if (events.includes("stores")) STORES[name](box);
      if (events.includes("calls")) {
        const payload = {
          hook_event_name: eventsOf(setup).prompt,
          session_id: IDS[name] ?? ID,
          cwd: box.root,
        };
        await box.cli(["hook", name, "--ledger", ledger.dir], { input: JSON.stringify(payload) });
      }
      passHours(0.1);
      const { data } = await ledger.run(["doctor"]);
      return { box, ledger, checks: data.checks.filter(({ harness }) => harness === name) };
    }

    it("that has stored a session and told its hook", async () => {
      expect((await after("stores", "calls")).checks).toMatchObject([{ link: "hooks", state: "ok" }]);
    });

    it("that refuses its hook", async () => {
      const detail = expect.stringMatching(`^${label} began the session .* and called no hook`);
      expect((await after("stores")).checks).toMatchObject([{ link: "hooks", state: "broken", detail }]);
    });

    it("whose store has moved, which the board tells too", async () => {
      const { box, ledger, checks } = await after("calls");
      const detail = expect.stringMatching(`^${label} took a prompt .* its store has no session`);
      expect(checks).toMatchObject([{ state: "ok" }, { link: "records", state: "broken", detail }]);
      await ledger.must(["sweep", "--snapshot"]);
      expect(JSON.parse(box.read("home/.local/state/sessledger/health.json")).faults.records.details).toEqual(
        [name],
      );
    });
  });
});
