import { execFileSync } from "node:child_process";
import { pathOf } from "../support/sandbox.js";
import { madeUpRecord } from "./made-up.js";

const COMMITS = 1000;

/** A packed ledger of `size` records in 1,000 commits, all of which its remote has. */
export async function bigLedger(box, size) {
  const ledger = box.ledger(`ledger-${size}`);
  await ledger.must(["init"]);
  const stream = [];
  for (let n = 0; n < size; n++) {
    const { id, text } = madeUpRecord(n);
    if (n % (size / COMMITS) === 0) {
      stream.push(
        `commit refs/heads/main\ncommitter Dev <dev@example.test> ${1767225600 + n} +0000\ndata 7\nrecord\n`,
      );
      if (n === 0) stream.push("from refs/heads/main^0\n");
    }
    stream.push(`M 100644 inline ${pathOf(id)}\ndata ${Buffer.byteLength(text)}\n${text}\n`);
  }
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: ledger.dir, env: box.env, input });
  ledger.git("reset", "-q", "--hard");
  box.git("clone", "-q", "--bare", ledger.dir, `remote-${size}.git`);
  await ledger.must(["init", "--remote", box.at(`remote-${size}.git`)]);
  execFileSync("sync");
  return ledger;
}
