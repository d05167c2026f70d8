import * as z from "zod/mini";
import type { Caller } from "../app/ledger/caller.ts";
import type { Ledger } from "../app/ledger/ledger.ts";
import type { Outcome } from "../app/ledger/outcome.ts";
import { useCase } from "../app/ledger/use-case.ts";
import type { JsonObject } from "../core/base/json/value.ts";

/** What a tool has to say. */
export interface Reply extends Outcome<unknown> {
  /** The tool's own words, or text that is framed already. */
  said?: string[];
  /** Text from records, which reaches the agent in a frame. */
  quoted?: string[];
}

export interface Call {
  /** Always known to a tool that writes. */
  caller?: Caller;
  /** Fires when the agent gives the call up. */
  signal: AbortSignal;
  /** By session: the handover whose plan it was shown last. */
  shownHandovers: Map<string, JsonObject>;
}

interface About<Model extends z.ZodMiniType> {
  description: string;
  /**
   * `ledger`: it adds to the ledger. `files`: it also changes the user's files, and may push them. `others`: it acts on
   * another session. The harness must ask its person before the last two.
   */
  writes?: "ledger" | "files" | "others";
  model: Model;
  /** Shown with an error in the arguments. */
  example: z.input<Model>;
}

export interface Tool extends About<z.ZodMiniType> {
  run: (ledger: Ledger, args: unknown, call: Call) => Promise<Reply>;
}

export function tool<Model extends z.ZodMiniType>(
  about: About<Model>,
  run: (ledger: Ledger, args: z.output<Model>, call: Call) => Promise<Reply>,
): Tool {
  return { ...about, run: useCase(about.model, run) as Tool["run"] };
}

/** An argument that may be left out, with what the agent is told of it. */
export const option = <Model extends z.ZodMiniType>(model: Model, description: string) =>
  z.optional(model).check(z.describe(description));

const MAX_WAIT_SECONDS = 3600;

/** `longest` is what the harness allows. A model that asks for more is not refused: the tool cuts its wait short. */
export const waitOption = (longest: number, description: string) =>
  z
    .optional(z.number().check(z.gte(0), z.lte(MAX_WAIT_SECONDS)))
    .check(z.meta({ description, maximum: longest }));

export const SESSION = 'An id, its first eight characters, a name, or "." for this session';
