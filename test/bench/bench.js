// Times whole processes of dist, in turns with each baseline, and prints a Markdown table.
// Usage: npm run bench -- [case...]
import { cpus } from "node:os";
import { removeSandboxes } from "../support/sandbox.js";
import { contenders, hook, recaps, record, recordLarge, report, transcripts } from "./against-release.js";
import { bindings } from "./bindings.js";
import { boardDay, statusAll } from "./boards.js";
import { EXPORT_CASES } from "./exporting.js";
import { bigLedger } from "./ledgers.js";
import { installPeers, row } from "./measure.js";
import { action, check, clone, list, scale } from "./reading.js";
import { brief, manyStarts, mcp } from "./speaking.js";
import { idlePanes, turnEnd, waits } from "./waiting.js";
import { watch } from "./watching.js";
import { imports, pushes } from "./writing.js";

const CASES = {
  record,
  "record-large": recordLarge,
  hook,
  brief,
  "many-starts": manyStarts,
  mcp,
  bindings,
  check,
  list,
  scale,
  clone,
  imports,
  recaps,
  report,
  transcripts,
  ...EXPORT_CASES,
  pushes,
  action,
  watch,
  "turn-end": turnEnd,
  "idle-panes": idlePanes,
  waits,
  "status-all": statusAll,
  "board-day": boardDay,
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES);
if (chosen.some((name) => !Object.hasOwn(CASES, name))) {
  throw new Error(`The cases are ${Object.keys(CASES).join(", ")}.`);
}

installPeers();
const sides = contenders();
const { box } = sides.ours;
const ledgers = { ours: {}, release: {} };
const ledgerOf = (size, side = "ours") => (ledgers[side][size] ??= bigLedger(sides[side].box, size));
/** This program and the last release, each with a ledger of that many records. */
const sidesWith = async (size) => ({
  ours: { ...sides.ours, ledger: await ledgerOf(size) },
  release: { ...sides.release, ledger: await ledgerOf(size, "release") },
});
console.log(
  `${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}, ${box.git("--version")}\n`,
);
row("Work, records", "sessledger", "Baseline", "Ratio", "Target");
row("---", "---", "---", "---", "---");
try {
  for (const name of chosen) await CASES[name](box, ledgerOf, sidesWith);
} finally {
  await removeSandboxes();
}
