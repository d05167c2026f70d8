import { createHash } from "node:crypto";
import { appendFileSync, closeSync, openSync, readFileSync } from "node:fs";
import { DAY_MS } from "../../../core/base/dates.ts";
import { digest } from "../../../core/base/digest.ts";
import { once } from "../../../core/base/once.ts";
import { type Binding, parseBinding } from "../../../core/machine/binding.ts";
import { idKey } from "../../../core/record/id.ts";
import { readIfPresent, statOf, writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { machineCache } from "../../../io/base/state/cache.ts";
import { machinePath } from "../../../io/base/state/stores.ts";

/** A binding line that cannot be read. `line` counts from 1, and `after` is the time of the line before it. */
export interface Unreadable {
  file: string;
  line: number;
  after: number;
  text: string;
}

interface BindingLines {
  /** In the file's order, those of other machines that share the home included. */
  lines: Binding[];
  unreadable: Unreadable[];
}

/** How much of the file was parsed. The hash tells an append from an edit. */
interface Position {
  bytes: number;
  hash: string;
  lineCount: number;
}

/** Parsing fewer new lines than this costs less than rewriting the cache. */
const LINES_WORTH_CACHING = 200;

const hashOf = (bytes: Buffer): string => createHash("sha1").update(bytes).digest("hex");

/**
 * The cache of each file as this command read it, since one sweep asks several times. It is held weakly, so that an
 * idle MCP server gives the memory back.
 */
type InMemory = Map<string, WeakRef<{ value: BindingLines; position: Position }>>;
const readBy = new WeakMap<Host, InMemory>();

/** Parses only what was appended since the cache was written. `own` says that our hook writes the file. */
export function readBindingLines(host: Host, file: string, own: boolean): BindingLines {
  const content = readIfPresent(file) ?? Buffer.alloc(0);
  const cache = machineCache<BindingLines, Position>(host, `bindings-${digest(file)}`, own);
  const inMemory = once(readBy, host, (): InMemory => new Map());
  const stored = inMemory.get(file)?.deref() ?? cache.read();
  if (stored) inMemory.set(file, new WeakRef(stored));
  const start =
    stored && hashOf(content.subarray(0, stored.position.bytes)) === stored.position.hash
      ? stored
      : undefined;
  const read = { lines: [...(start?.value.lines ?? [])], unreadable: [...(start?.value.unreadable ?? [])] };
  let lineCount = start?.position.lineCount ?? 0;
  const parse = (text: string): void => {
    const binding = parseBinding(text, own);
    lineCount++;
    if (binding) read.lines.push(binding);
    else if (text.trim()) {
      read.unreadable.push({ file, line: lineCount, after: read.lines.at(-1)?.time ?? 0, text });
    }
  };

  const whole = content.subarray(0, content.lastIndexOf("\n") + 1);
  const added = whole.toString("utf8", start?.position.bytes).split("\n").slice(0, -1);
  added.forEach(parse);
  // After an edit of the file the cache is always rewritten, so that it keeps no text of deleted lines.
  if (added.length >= LINES_WORTH_CACHING || (stored && !start)) {
    cache.write(read, { bytes: whole.length, hash: hashOf(whole), lineCount });
    inMemory.delete(file);
  }
  // More of the last line may follow, so it is never cached.
  parse(content.toString("utf8", whole.length));
  return read;
}

const KEPT_MS = 400 * DAY_MS;
const BYTES_WORTH_PRUNING = 1024 * 1024;
/** How long a hook may take between opening the file and writing its line. */
const LAST_APPEND_MS = 1000;

/** Drops our own lines of sessions that were last heard of over a year ago, once they are a quarter of a large file. */
export async function pruneBindings(host: Host, running: string[]): Promise<void> {
  const file = machinePath(host, "bindings");
  if ((statOf(file)?.size ?? 0) < BYTES_WORTH_PRUNING) return;
  const { lines } = readBindingLines(host, file, true);
  const old = new Set(lines.map((line) => idKey(line.session_id)));
  for (const line of lines) if (line.time > host.now() - KEPT_MS) old.delete(idKey(line.session_id));
  for (const key of running) old.delete(key);
  const isOld = (line: Binding | undefined): boolean => old.has(idKey(line?.session_id ?? ""));
  if (lines.filter(isOld).length < lines.length / 4) return;

  const replaced = openSync(file, "r");
  try {
    const texts = readFileSync(replaced, "utf8").split("\n");
    writeAtomically(file, texts.filter((text) => !isOld(parseBinding(text, true))).join("\n"), {
      mode: 0o600,
    });
    // A line that a hook added meanwhile has gone to the replaced file.
    await host.sleep(LAST_APPEND_MS);
    appendFileSync(file, readFileSync(replaced));
  } finally {
    closeSync(replaced);
  }
}
