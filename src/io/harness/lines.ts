import { closeSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import { messageOf } from "../../core/base/errors.ts";

const CHUNK_BYTES = 1024 * 1024;
/** Text can shrink a thousandfold and more, and what comes out of one piece is held at once. */
const COMPRESSED_PIECE_BYTES = 1024;
/** Enough of a transcript's end to hold its last reply and its open call. */
export const TAIL_BYTES = 512 * 1024;
export const MAX_LINE_BYTES = 16 * 1024 * 1024;

/** An import reads thousands of small files, and a new megabyte for each would pile up. */
const spareBuffers: Buffer[] = [];

export const isCompressed = (path: string): boolean => path.endsWith(".zst");

/** Each chunk is overwritten by the next. */
function* chunksOf(path: string, from: number | undefined): Generator<Buffer> {
  const file = openSync(path, "r");
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
  try {
    for (let offset = from ?? 0, read = 0; ; offset += read) {
      // A pipe can only be read from where it stands.
      read = readSync(file, buffer, 0, CHUNK_BYTES, from === undefined ? null : offset);
      if (read === 0) return;
      yield buffer.subarray(0, read);
    }
  } finally {
    spareBuffers.push(buffer);
    closeSync(file);
  }
}

function* decompressed(chunks: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((bytes) => ready.push(Buffer.from(bytes)));
  const push = (piece: Uint8Array, isLast: boolean): Buffer[] => {
    try {
      stream.push(piece, isLast);
    } catch (error) {
      // With the code of a failed read, which is how callers tell a bad file from a bug.
      throw Object.assign(new Error(`it is not a whole zstd file (${messageOf(error)})`), {
        code: "EBADMSG",
      });
    }
    return ready.splice(0);
  };
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += COMPRESSED_PIECE_BYTES) {
      yield* push(new Uint8Array(chunk.subarray(at, at + COMPRESSED_PIECE_BYTES)), false);
    }
  }
  yield* push(new Uint8Array(), true);
}

/**
 * Lines in bounded memory, each with the offset after it, and `null` for one that is too long. It splits bytes
 * at newlines, because readline also splits at U+2028, which JSON strings may hold.
 */
function* split<Item>(
  chunks: Iterable<Buffer>,
  give: (line: string | null, end: number) => Item,
  { wholeOnly }: { wholeOnly: boolean },
): Generator<Item> {
  let parts: Buffer[] = [];
  let [length, offset] = [0, 0];
  const finish = (chunk: Buffer, start: number, end: number): string | null => {
    if (length === 0) return chunk.toString("utf8", start, end);
    const tooLong = length + end - start > MAX_LINE_BYTES;
    const line = tooLong ? null : Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
    [parts, length] = [[], 0];
    return line;
  };
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      yield give(finish(chunk, start, end), offset + end + 1);
      start = end + 1;
    }
    length += chunk.length - start;
    offset += chunk.length;
    if (length > MAX_LINE_BYTES) parts = [];
    else if (length > 0) parts.push(Buffer.from(chunk.subarray(start)));
  }
  if (length > 0 && !wholeOnly) yield give(finish(Buffer.alloc(0), 0, 0), offset);
}

export function readLines(path: string): Generator<string | null> {
  const chunks = chunksOf(path, undefined);
  return split(isCompressed(path) ? decompressed(chunks) : chunks, (line) => line, { wholeOnly: false });
}

/** Only whole lines, since another program may be in the middle of the last. */
export function readLinesFrom(path: string, from: number): Generator<[line: string | null, end: number]> {
  return split(chunksOf(path, from), (line, end) => [line, from + end], { wholeOnly: true });
}
