import { digest } from "../base/digest.ts";
import { wordProperty } from "./front-matter.ts";

// A comment in each exported file says what the file is, and remembers what was written into it. So the
// file can be renamed, or carried to another machine, and the user's lines can be told from the tool's.

const STAMP = /<!-- sessledger:([a-z]+)(?: id=([\w.-]+))?(?: ([\w,-]+))? -->/g;
const HASH_LENGTH = 5;

export type PageKind = "note" | "hub" | "tasks" | "archive" | "log" | "handoff" | "index";

export interface PageIdentity {
  kind: string;
  /** The session, for a page about one. */
  id?: string;
}

interface Stamp extends PageIdentity {
  memory: string;
  start: number;
  end: number;
}

export function renderStamp({ kind, id }: PageIdentity, memory = ""): string {
  return ["<!--", `sessledger:${kind}`, id && `id=${id}`, memory, "-->"].filter(Boolean).join(" ");
}

function stampsIn(text: string): Stamp[] {
  return [...text.matchAll(STAMP)].map(({ 0: whole, 1: kind = "", 2: id, 3: memory = "", index }) => ({
    kind,
    id,
    memory,
    start: index,
    end: index + whole.length,
  }));
}

export function findStamp(text: string, { kind, id }: PageIdentity): Stamp | undefined {
  return stampsIn(text).find((stamp) => stamp.kind === kind && stamp.id?.toLowerCase() === id?.toLowerCase());
}

/** What an export wrote this file as. The front matter and the stamp both say it, and either will do. */
export function identityOf(text: string): PageIdentity | undefined {
  const [kind, id] = [wordProperty(text, "sessledger"), wordProperty(text, "session_id")];
  return kind && id ? { kind, id } : stampsIn(text)[0];
}

export function lineHash(line: string): string {
  return digest(line.trim()).slice(-HASH_LENGTH).padStart(HASH_LENGTH, "0");
}

export function lineHashesIn(stamp: Stamp | undefined): string[] {
  return stamp?.memory.match(new RegExp(`.{${HASH_LENGTH}}`, "g")) ?? [];
}
