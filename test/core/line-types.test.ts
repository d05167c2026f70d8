import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as claude from "../../src/core/harness/claude/transcript.ts";
import * as codex from "../../src/core/harness/codex/transcript.ts";
import { finishTurn, readTurns } from "../../src/core/harness/conversation/turns.ts";
import { entriesIn, readTranscript } from "../../src/core/harness/read-transcript.ts";
import { commitsOf } from "../../src/core/record/facts/commits.ts";
import { toFacts } from "../../src/core/record/facts/to-facts.ts";

const linesOf = (name) =>
  readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");

describe.each([
  {
    name: "claude",
    known: claude.LINE_TYPES,
    facts: {
      title: "uploads",
      claude_session_name: "uploads",
      branch: "main",
      files_touched: ["/srv/app/helper.js", "/srv/app/plot.ipynb", "/srv/app/upload.js"],
      commits: ["1a2b3c4"],
      related: { issues: ["acme/app#7", "acme/app#8"] },
    },
    wakes: [
      ["idle", "interrupted", "I will look first."],
      ["waiting", "it asked a question", "Retry on 429?"],
      ["idle", undefined, "Uploads retry now."],
      ["waiting", "it stopped on an error", "API Error: 529"],
    ],
  },
  {
    name: "codex",
    known: new Set([...codex.LINE_TYPES, ...codex.PAYLOAD_TYPES]),
    facts: {
      title: "uploads",
      repo: "acme/app",
      branch: "main",
      files_touched: ["/srv/app/web/jitter.js", "/srv/app/web/send.js", "/srv/app/web/upload.js"],
      commits: ["acme/app@1a2b3c4"],
      related: { issues: ["acme/app#7"] },
    },
    wakes: [
      ["waiting", "it asks for approval", "/srv/app/web/upload.js"],
      ["waiting", "it asks for approval", "git commit -am Retry"],
      ["idle", undefined, "Uploads retry now."],
      ["waiting", "it asked a question", "How many retries?"],
      ["idle", "interrupted", undefined],
      ["waiting", "it stopped on an error", "The stream ended early."],
    ],
  },
])("the $name fixture", ({ name, known, facts, wakes }) => {
  const lines = linesOf(name);

  it("has a line of each type that the parser knows, and of no other", () => {
    const types = lines.map((line) => JSON.parse(line)).map(({ type, payload }) => payload?.type ?? type);
    expect(new Set(types)).toEqual(known);
  });

  it("yields these events", async () => {
    const events = [...entriesIn(lines)].flatMap(({ events, subagent }) =>
      events.map((event) => `${subagent ? "subagent " : ""}${JSON.stringify(event)}\n`),
    );
    await expect(events.join("")).toMatchFileSnapshot(`expected/${name}-events.txt`);
  });

  it("folds into these facts", () => {
    const { traces, unknown } = readTranscript(lines);
    const commits = traces[0].commitAttempts.flatMap((attempt) => commitsOf(attempt, new Map()));
    expect(unknown).toBe(0);
    expect(toFacts(traces[0], { subagents: [], checkouts: new Map(), commits })).toMatchObject({
      harness: name,
      cwd: "/srv/app",
      project: "app",
      source: "cli",
      started_at: "2026-03-02T09:00:00.000Z",
      ...facts,
    });
  });

  it("folds into these turns", () => {
    const state = {};
    const all = [...[...entriesIn(lines)].flatMap((entry) => readTurns(state, entry)), ...finishTurn(state)];
    expect(all.map(({ event, detail, reply }) => [event, detail, reply])).toEqual(wakes);
  });
});
