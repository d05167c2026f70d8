import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1024 * 1024;
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

/**
 * A file's lines in bounded memory, with `null` for one that is too long. It splits bytes at newlines,
 * because readline also splits at U+2028, which JSON strings may hold.
 */
export function* readLines(path: string): Generator<string | null> {
  const file = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let parts: Buffer[] = [];
  let length = 0;
  const finish = (tail: Buffer): string | null => {
    const tooLong = length + tail.length > MAX_LINE_BYTES;
    const line = tooLong ? null : (length === 0 ? tail : Buffer.concat([...parts, tail])).toString();
    [parts, length] = [[], 0];
    return line;
  };
  try {
    for (let read = readSync(file, buffer); read > 0; read = readSync(file, buffer)) {
      const chunk = buffer.subarray(0, read);
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        yield finish(chunk.subarray(start, end));
        start = end + 1;
      }
      length += read - start;
      if (length > MAX_LINE_BYTES) parts = [];
      else parts.push(Buffer.from(chunk.subarray(start)));
    }
    if (length > 0) yield finish(Buffer.alloc(0));
  } finally {
    closeSync(file);
  }
}
