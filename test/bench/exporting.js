// Exports that change nothing, side by side with the last release. Each side reads a destination that it wrote itself.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { pathOf } from "../support/sandbox.js";
import { contenders, each } from "./against-release.js";
import { bigLedger } from "./ledgers.js";
import { madeUpRecord, maker } from "./made-up.js";
import { compare, race, time } from "./measure.js";

const SIZE = 10_000;
const ROUNDS = 3;
let prepared;

/** The made-up records have no harvest and no finished step. Here every tenth has both. */
async function prepare() {
  const sides = contenders();
  for (const side of Object.values(sides)) {
    side.ledger = await bigLedger(side.box, SIZE);
    for (let n = 0; n < SIZE; n += 10) {
      const { id, text } = madeUpRecord(n);
      const { list, words } = maker(n);
      const [first, ...rest] = JSON.parse(text).next_steps;
      side.ledger.edit(pathOf(id), {
        next_steps: [{ ...first, done: true }, ...rest],
        harvest: { items: list(3, () => ({ shape: "correction", note: words(8), quote: words(40) })) },
      });
    }
    side.ledger.commitAll();
  }
  return sides;
}

const changesIn = ({ created = [], updated = [], written = [] }) =>
  created.length + updated.length + written.length;

async function exportAgain(kind) {
  const sides = await (prepared ??= prepare());
  const run = ({ box, cli, ledger }) => {
    const timed = time(box, { commands: [cli("export", kind, kind, "--json", "--ledger", ledger.dir)] });
    return { ms: timed.ms, changes: changesIn(JSON.parse(timed.stdout).data) };
  };
  const first = each(sides, (side) => {
    if (kind === "obsidian") mkdirSync(side.box.at(kind));
    return run(side);
  });
  assert.ok(first.ours.changes > 0 && first.release.changes > 0);
  compare(
    `\`export ${kind}\`, 10,000, the first time (one run)`,
    first.ours.ms,
    "the release",
    first.release.ms,
  );
  const times = await race(
    ROUNDS,
    each(sides, (side) => () => {
      const again = run(side);
      assert.equal(again.changes, 0);
      return again;
    }),
  );
  compare(`\`export ${kind}\`, 10,000, nothing changed`, times.ours, "the release", times.release);
}

export const EXPORT_CASES = {
  "export-obsidian": () => exportAgain("obsidian"),
  "export-markdown": () => exportAgain("markdown"),
  "export-harvest": () => exportAgain("harvest"),
  "export-html": () => exportAgain("html"),
};
