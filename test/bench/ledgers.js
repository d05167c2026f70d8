import { join } from "node:path";
import { PROJECT } from "../support/sandbox.js";
import { node, time } from "./measure.js";

/** A packed ledger, all of which its remote has. */
export async function bigLedger(box, size) {
  const ledger = box.ledger(`ledger-${size}`);
  await ledger.must(["init"]);
  // In another process: a large parent is slow to fork, which would be added to every time and flatter the ratios.
  const history = node(join(PROJECT, "test/bench/history.js"), String(size));
  time(box, {
    cwd: ledger.dir,
    commands: [["sh", "-c", '"$@" | git fast-import --quiet', "sh", ...history]],
  });
  ledger.git("reset", "-q", "--hard");
  box.git("clone", "-q", "--bare", ledger.dir, `remote-${size}.git`);
  await ledger.must(["init", "--remote", box.at(`remote-${size}.git`)]);
  time(box, { commands: [["sync"]] });
  return ledger;
}
