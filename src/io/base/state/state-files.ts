import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { systemCode } from "../../../core/base/errors.ts";
import { attempt, statOf, writeAtomically } from "../files.ts";
import { isRootAsGuest } from "../ownership.ts";

/** Reads a file of the tool's own. One that is missing or damaged reads as nothing. */
export function readState<Model extends z.ZodMiniType>(
  path: string,
  model: Model,
): z.output<Model> | undefined {
  return attempt(() => z.parse(model, JSON.parse(readFileSync(path, "utf8"))));
}

/** For a note that the command can do without, so that a full disk does not fail it. The folder must be there. */
export function writeStateIfPossible(path: string, value: unknown): void {
  try {
    if (!statOf(dirname(path)) || isRootAsGuest(dirname(path))) return;
    writeAtomically(path, JSON.stringify(value), { mode: 0o600, durable: false });
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}
