import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { pathOf, sandbox } from "../support/sandbox.js";

// One record with every field for each format version. These files never change.
const folder = new URL("formats/", import.meta.url);

it.each(readdirSync(folder))("%s passes the check, and comes through a write whole", async (name) => {
  const record = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  const ledger = sandbox().ledger();
  ledger.write(pathOf(record.session_id), record);
  await ledger.must(["init"]);
  await ledger.must(["check"]);
  await ledger.must(["settle", record.session_id, "--keep"]);
  expect(ledger.stored(record.session_id)).toEqual({ ...record, conflicts: undefined });
});
