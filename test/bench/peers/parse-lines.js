// Splits bytes at newlines, which is far quicker than readline.
import { openSync, readSync } from "node:fs";

const [file, buffer] = [openSync(process.argv[2], "r"), Buffer.allocUnsafe(2 ** 20)];
for (let kept = 0, read; (read = readSync(file, buffer, kept, buffer.length - kept)) > 0; ) {
  const chunk = buffer.subarray(0, kept + read);
  let start = 0;
  for (let end; (end = chunk.indexOf(10, start)) >= 0; start = end + 1) {
    JSON.parse(chunk.toString("utf8", start, end));
  }
  kept = chunk.copy(buffer, 0, start);
}
