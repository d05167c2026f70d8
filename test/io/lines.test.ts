import { expect, it } from "vitest";
import { MAX_LINE_BYTES, readLines } from "../../src/io/harness/lines.ts";
import { sandbox } from "../support/sandbox.js";

it("splits only at newlines, across chunks, and stands null in for a line that is too long", () => {
  const wide = "я".repeat(700_000);
  const file = sandbox().write("lines", `a\u2028b\n${wide}\n${"x".repeat(MAX_LINE_BYTES + 1)}\n\nlast`);
  expect([...readLines(file)]).toEqual(["a\u2028b", wide, null, "", "last"]);
});
