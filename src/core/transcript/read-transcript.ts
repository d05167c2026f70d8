import { parseObject } from "../json/value.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import type { Trace, TranscriptReader } from "./harness.ts";

const HARNESSES = [claude, codex];

export interface Transcript {
  traces: Trace[];
  /** Lines that are not a JSON object, and the number of the first. */
  damaged: { count: number; firstLine?: number };
  oversized: number;
}

/** Reads line by line, whatever the harness. `null` stands for a line that was too long to hold. */
export function readTranscript(lines: Iterable<string | null>): Transcript {
  const transcript: Transcript = { traces: [], damaged: { count: 0 }, oversized: 0 };
  let reader: TranscriptReader | undefined;
  let number = 0;
  for (const text of lines) {
    number++;
    if (text === null) transcript.oversized++;
    const line = text ? parseObject(text) : undefined;
    if (line) {
      reader ??= HARNESSES.find((harness) => harness.recognises(line))?.reader();
      reader?.read(line);
    } else if (text?.trim()) {
      transcript.damaged.count++;
      transcript.damaged.firstLine ??= number;
    }
  }
  return { ...transcript, traces: reader?.traces() ?? [] };
}
