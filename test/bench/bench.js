// Times whole processes of dist, in turns with each baseline, and prints a Markdown table.
// Usage: npm run bench -- [case...]
import { cpus } from "node:os";
import { removeSandboxes, sandbox } from "../support/sandbox.js";
import { hook, recaps, record, recordLarge, report, transcripts } from "./against-release.js";
import { bindings } from "./bindings.js";
import { boardDay, statusAll } from "./boards.js";
import { EXPORT_CASES } from "./exporting.js";
import { bigLedger } from "./ledgers.js";
import { installPeers, row } from "./measure.js";
import { action, check, clone, list, scale } from "./reading.js";
import { brief, mcp } from "./speaking.js";
import { idlePanes, turnEnd, waits } from "./waiting.js";
import { watch } from "./watching.js";
import { imports, pushes } from "./writing.js";

const CASES = {
  record,
  "record-large": recordLarge,
  hook,
  brief,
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
const box = sandbox();
const ledgers = new Map();
const ledgerOf = (size) => ledgers.get(size) ?? ledgers.set(size, bigLedger(box, size)).get(size);
console.log(
  `${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}, ${box.git("--version")}\n`,
);
row("Work, records", "sessledger", "Baseline", "Ratio", "Target");
row("---", "---", "---", "---", "---");
try {
  for (const name of chosen) await CASES[name](box, ledgerOf);
} finally {
  await removeSandboxes();
}
