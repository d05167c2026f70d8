import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { LedgerError } from "../../core/base/errors.ts";
import { attempt } from "../../io/base/files.ts";
import { loadPrivateWords } from "../config/user-config.ts";
import type { Ledger } from "./ledger.ts";

/**
 * Makes the function that front ends call. It takes the ledger and one request, which `model` parses.
 * Callbacks from the front end, such as a way to ask a person, come after the request.
 */
export function useCase<Model extends z.ZodMiniType, Callbacks extends unknown[], Result>(
  model: Model,
  run: (ledger: Ledger, request: z.output<Model>, ...callbacks: Callbacks) => Promise<Result>,
): (ledger: Ledger, request: z.input<Model>, ...callbacks: Callbacks) => Promise<Result> {
  return async (ledger, request, ...callbacks) => {
    const { success, data, error } = z.safeParse(model, request, { error: english().localeError });
    if (!success) {
      const faults = error.issues.map(
        ({ path, message }) => `${path.join(".") || "The request"}: ${message}.`,
      );
      throw new LedgerError("usage", faults.join(" "), {
        hint: "Mend the request and send it again. Nothing was written.",
      });
    }
    // A write reads the list again and refuses a faulty one. A use case that only reads goes on without it.
    attempt(() => loadPrivateWords(ledger.host));
    return run(ledger, data, ...callbacks);
  };
}
