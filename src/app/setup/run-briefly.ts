import { oneLine, shorten } from "../../core/base/text.ts";
import type { Host } from "../../io/base/host.ts";
import { type Ran, run } from "../../io/base/run.ts";

/** For a program that should answer at once, and must not hang its caller. */
export function runBriefly(host: Host, program: string, args: string[], input?: string): Promise<Ran> {
  return run(host, program, args, { input, silenceMs: 20_000 });
}

/** The rest of a sentence about a program that failed. */
export function whyItFailed({ timedOut, status, stderr }: Ran): string {
  if (timedOut) return "does not answer.";
  const complaint = shorten(oneLine(stderr), 300);
  return `${status === null ? "does not run" : `exits ${status}`}${complaint ? `: ${complaint}` : "."}`;
}
