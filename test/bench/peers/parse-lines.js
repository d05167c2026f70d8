import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

createInterface({ input: createReadStream(process.argv[2], { highWaterMark: 2 ** 20 }) }).on("line", (line) => JSON.parse(line));
