import { LedgerError } from "../base/errors.ts";
import type { Action } from "./actions.ts";
import type { Verdict } from "./claims.ts";

export interface WorkState {
  root: string;
  /** Null when the head is detached, or before the first commit. */
  branch: string | null;
  head: string | null;
  /** Uncommitted paths, from the root. */
  changes: string[];
}

/** A path of a commit, from the root, and whether it gets the file on disk, what is staged, or removed. */
export interface CommitFile {
  path: string;
  take: "disk" | "index" | "removal";
}

export interface Push {
  remote: string;
  url: string;
  branch: string;
  /** Earlier commits that the remote is not known to have, each as a short hash and a subject. */
  commits: string[];
}

export interface PlanStep {
  number: number;
  /** Its paths are absolute. */
  action: Action;
  /** For a commit, the paths that it takes, from the root. */
  files?: string[];
  /** Those of `files` that the commit removes. */
  removed?: string[];
  push?: Push;
  /** An earlier run of this wrap did it, so it is not done again. */
  done?: boolean;
  /** Why it would fail. */
  problem?: string;
}

export interface WrapPlan {
  session: {
    session_id: string;
    harness: string | null;
    source: string | null;
    cwd: string;
    project: string;
    git: WorkState | null;
  };
  done: { title: string; evidence: string[] }[];
  claims: Verdict[];
  steps: PlanStep[];
  /** The one first action of the next session. */
  next: string | null;
}

export interface Effect {
  number: number;
  result: "done" | "skipped" | "failed" | "not run";
  /** What was read back, or what went wrong. */
  said: string;
  /** The file that was written or deleted, and where what it held is kept. */
  path?: string;
  kept?: string;
  commit?: string;
  /** What the commit changed, from the root. */
  files?: string[];
  pushed?: boolean;
}

/** The numbers that an answer approves. */
export function approvedBy(answer: string, steps: PlanStep[]): Set<number> | "cancel" {
  const typed = answer.normalize("NFKC").trim().toLowerCase();
  if (typed === "cancel") return typed;
  if (typed === "all" || typed === "none") {
    return new Set(typed === "all" ? steps.map(({ number }) => number) : []);
  }
  const numbers = typed
    .split(/[\s,]+/)
    .filter(Boolean)
    .flatMap((part) => {
      const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
      const fits = Number(from) >= 1 && Number(to) >= Number(from) && Number(to) <= steps.length;
      return fits ? steps.slice(Number(from) - 1, Number(to)).map(({ number }) => number) : [Number.NaN];
    });
  if (numbers.length > 0 && !numbers.includes(Number.NaN)) return new Set(numbers);
  throw new LedgerError("usage", `--approve cannot take "${answer}". Nothing was written.`, {
    hint: `Write all, none, cancel, or numbers from 1 to ${steps.length}, such as 1,3.`,
  });
}
