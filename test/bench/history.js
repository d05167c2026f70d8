// Prints a stream for git fast-import: as many records as its argument says, in 1,000 commits.
import { pathOf } from "../support/sandbox.js";
import { madeUpRecord } from "./made-up.js";

const size = Number(process.argv[2]);
for (let commit = 0; commit < 1000; commit++) {
  const files = Array.from({ length: size / 1000 }, (_, n) => {
    const { id, text } = madeUpRecord((commit * size) / 1000 + n);
    return `M 100644 inline ${pathOf(id)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  });
  const head = `commit refs/heads/main\ncommitter Dev <dev@example.test> ${1767225600 + commit} +0000\ndata 7\nrecord\n`;
  process.stdout.write([head, commit === 0 ? "from refs/heads/main^0\n" : "", ...files].join(""));
}
