import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1024 * 1024;
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

/** An import reads thousands of small files, and a new megabyte for each would pile up. */
const spareBuffers: Buffer[] = [];

/**
 * A file's lines in bounded memory, each with the offset after it, and `null` for one that is too long. It splits
 * bytes at newlines, because readline also splits at U+2028, which JSON strings may hold.
 * With `from` it gives only whole lines, since another program may be in the middle of the last.
 */
function* split<Item>(
  path: string,
  from: number | undefined,
  give: (line: string | null, end: number) => Item,
): Generator<Item> {
  const file = openSync(path, "r");
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let parts: Buffer[] = [];
  let [length, offset] = [0, from ?? 0];
  // A pipe can only be read from where it stands.
  const next = (): number => readSync(file, buffer, 0, CHUNK_BYTES, from === undefined ? null : offset);
  const finish = (start: number, end: number): string | null => {
    if (length === 0) return buffer.toString("utf8", start, end);
    const tooLong = length + end - start > MAX_LINE_BYTES;
    const line = tooLong ? null : Buffer.concat([...parts, buffer.subarray(start, end)]).toString();
    [parts, length] = [[], 0];
    return line;
  };
  try {
    for (let read = next(); read > 0; read = next()) {
      const chunk = buffer.subarray(0, read);
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
        yield give(finish(start, end), offset + end + 1);
        start = end + 1;
      }
      length += read - start;
      offset += read;
      if (length > MAX_LINE_BYTES) parts = [];
      else if (length > 0) parts.push(Buffer.from(chunk.subarray(start)));
    }
    if (length > 0 && from === undefined) yield give(finish(0, 0), offset);
  } finally {
    spareBuffers.push(buffer);
    closeSync(file);
  }
}

export const readLines = (path: string): Generator<string | null> => split(path, undefined, (line) => line);

export const readLinesFrom = (path: string, from: number): Generator<[line: string | null, end: number]> =>
  split(path, from, (line, end) => [line, end]);
