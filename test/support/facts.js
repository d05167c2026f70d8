import { readTranscript } from "../../src/core/harness/read-transcript.ts";
import { commitsOf } from "../../src/core/record/facts/commits.ts";
import { toFacts } from "../../src/core/record/facts/to-facts.ts";
import { jsonl } from "./transcripts.js";

const APP = { root: "/app", project: "/app", remoteUrl: "git@github.com:acme/app.git", hasOneRemote: true };

/** The facts of a transcript, on a machine whose only folder is /app, a checkout of acme/app. */
export function factsOf(lines, more = {}) {
  const [trace] = readTranscript(jsonl(lines).split("\n")).traces;
  const commits = trace.commitAttempts.flatMap((attempt) => commitsOf(attempt, new Map()));
  const facts = toFacts(trace, { subagents: [], checkouts: new Map([["/app", APP]]), commits, ...more });
  return JSON.parse(JSON.stringify(facts));
}
