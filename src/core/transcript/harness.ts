import type { Json, JsonObject } from "../json/value.ts";
import { timeOf } from "../record/dates.ts";

export interface MadeCommit {
  sha: string;
  /** The folder that git ran in, where the transcript shows it. */
  folder?: string;
}

/** What one transcript file says about one session. */
export interface Trace {
  harness: string;
  id: string;
  /** The file is a subagent's, and `id` is its parent's. */
  subagentOnly: boolean;
  /** A name that a person gave, one that the harness made, and the first prompt. */
  titles: { custom?: string; generated?: string; prompt?: string };
  name?: string;
  cwd?: string;
  branch?: string;
  remoteUrl?: string;
  source?: string;
  derivedFrom?: string;
  /** The session that started this one as its subagent, where a subagent has an id of its own. */
  subagentOf?: string;
  /** Somebody gave it a prompt, or it answered. */
  used?: boolean;
  /** The transcript itself says that no person was at it. */
  headless?: boolean;
  /** Known only where the harness notes it. `continued` means under a new id. */
  ending?: "ended" | "continued";
  compacted?: boolean;
  lastReply?: string;
  firstTime?: number;
  lastTime?: number;
  files: Set<string>;
  commits: MadeCommit[];
  pullRequests: Set<string>;
}

export interface TranscriptReader {
  read(line: JsonObject): void;
  traces(): Trace[];
}

export interface Harness {
  /** Whether a line is one that only this harness writes. Reading starts at the first such line. */
  recognises(line: JsonObject): boolean;
  reader(): TranscriptReader;
}

export function emptyTrace(harness: string, id: string): Trace {
  return {
    harness,
    id,
    subagentOnly: false,
    titles: {},
    files: new Set(),
    commits: [],
    pullRequests: new Set(),
  };
}

/** Timestamps come out of order. */
export function widenSpan(trace: Trace, timestamp: Json | undefined): void {
  const time = timeOf(timestamp);
  if (time === undefined) return;
  trace.firstTime = Math.min(trace.firstTime ?? time, time);
  trace.lastTime = Math.max(trace.lastTime ?? time, time);
}

/** The text of a message or a tool result, which is a string or a list of blocks. */
export function textOf(content: Json | undefined): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  return typeof content === "object" && typeof content?.text === "string" ? content.text : "";
}
