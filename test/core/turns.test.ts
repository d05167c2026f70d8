import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { finishTurn, readTurns } from "../../src/core/harness/conversation/turns.ts";
import { entriesIn } from "../../src/core/harness/read-transcript.ts";
import { observationFor } from "../../src/core/live/watch/observation.ts";
import { serialise } from "../../src/core/record/format/serialise.ts";
import { describeWithReference } from "../support/needs.js";

describeWithReference("samples/expected.json", "turns in public transcripts", (_, file) => {
  it.each([
    ["claude/projects/-experiments-worktrees/ef958aa1-0e93-49f0-bb71-150f63befcd1.jsonl", 2],
    ["claude/projects/-experiments-ideas/03eb5929-52b3-4b13-ada3-b93ae35806b8.jsonl", 7],
    ["claude/projects/-tmp-private/4c2ddfdc-b619-4525-8d03-1950fb1b0257.jsonl", 3],
    ["codex/rollout-2026-05-11T13-28-45-019e1695-0522-7c83-8b39-0dd379793f80.jsonl", 3],
    ["codex/turn-2.jsonl", 2],
  ])("%s has %i, each with a reply", (path, turns) => {
    const state = {};
    const lines = readFileSync(join(dirname(file), path), "utf8")
      .trim()
      .split("\n");
    const wakes = [
      ...[...entriesIn(lines)].flatMap((entry) => readTurns(state, entry)),
      ...finishTurn(state),
    ];
    expect(new Set(wakes.filter(({ reply }) => reply).map(({ key }) => key)).size).toBe(turns);
    expect(wakes).toHaveLength(turns);
  });
});

describe("observations", () => {
  it("stop before they fill a record", () => {
    const record = { observations: [] };
    for (let turn = 0; ; turn++) {
      const observation = observationFor(
        record,
        { event: "idle", key: `${turn}`, reply: "語".repeat(9000) },
        { seat: "one", now: 0 },
      );
      if (observation === "full") break;
      record.observations.push(observation);
    }
    expect(record.observations.length).toBeGreaterThan(500);
    expect(Buffer.byteLength(serialise(record))).toBeLessThan(650_000);
  });
});
