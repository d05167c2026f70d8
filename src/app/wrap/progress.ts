import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod/mini";
import { idKey } from "../../core/record/id.ts";
import { type FileAction, pathsOf } from "../../core/wrap/actions.ts";
import { contentMark } from "../../io/base/content-mark.ts";
import { attempt, writeAtomically } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readState } from "../../io/base/state/state-files.ts";
import { machinePath } from "../../io/base/state/stores.ts";

// The disk alone cannot tell whether a step was done: after "delete a" and "promote a.new to a", a is there again.

const doneModel = z.object({
  /** Content hashes of the step's paths: as it found them, and as the wrap left them. */
  before: z.string(),
  left: z.string(),
  /** The wrap that took this step finished, so a later wrap is a new one and no retry. */
  finished: z.boolean(),
  path: z.optional(z.string()),
});
const progressModel = z.object({
  id: z.string(),
  /** By the fingerprint of each action. */
  steps: z.record(z.string(), doneModel),
  /** While a wrap under a generated id is unfinished: where it ran, and its handover's fingerprint. */
  unfinished: z.optional(z.object({ cwd: z.string(), handover: z.string() })),
});
export type Progress = z.infer<typeof progressModel>;

export const progressFolder = (host: Host): string => machinePath(host, "wraps");
const fileOf = (host: Host, id: string): string => join(progressFolder(host), `${idKey(id)}.json`);

export const savedProgress = (host: Host, id: string): Progress | undefined =>
  readState(fileOf(host, id), progressModel);

export function saveProgress(host: Host, progress: Progress): void {
  writeAtomically(fileOf(host, progress.id), JSON.stringify(progress), { mode: 0o600 });
}

/** A reworded reason does not make it another step. */
export const stepKey = (action: FileAction): string => fingerprintOf({ ...action, why: undefined });

export const markOf = (action: FileAction): string =>
  pathsOf(action)
    .map((path) => attempt(() => contentMark(path)))
    .join();

/**
 * A step is done while its files are as the wrap left them. Until that wrap has finished, it also stays done
 * when they are edited, which is how a refused commit gets mended, but not when they are put back as they were.
 */
export function wasDoneEarlier(progress: Progress | undefined, action: FileAction): boolean {
  const done = progress?.steps[stepKey(action)];
  if (!done) return false;
  const now = markOf(action);
  return now === done.left || (!done.finished && now !== done.before);
}

export function finishProgress(host: Host, id: string): void {
  const progress = savedProgress(host, id);
  if (!progress) return;
  for (const done of Object.values(progress.steps)) done.finished = true;
  saveProgress(host, { ...progress, unfinished: undefined });
}

/** A hash to store in place of a value, since a state file must not hold unmasked text. */
export const fingerprintOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex");
