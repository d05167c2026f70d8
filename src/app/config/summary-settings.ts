import * as z from "zod/mini";
import { HARNESSES } from "../../core/harness/all.ts";
import type { Host } from "../../io/base/host.ts";
import { configFile, readSettings } from "./user-config.ts";

/** The harnesses whose model can be asked for a summary. */
export const SUMMARISERS = HARNESSES.filter(({ oneAnswer }) => oneAnswer).map(({ name }) => name);

// Strict, and with no default for the cap: a misspelt key must not cost money.
const summariesModel = z.strictObject({
  harness: z.enum(SUMMARISERS),
  per_day: z.int().check(z.gte(0)),
  use_api_key: z.optional(z.boolean()),
});

const configModel = z.looseObject({
  summaries: z.optional(
    z.pipe(
      z.transform((value) => (value === false ? null : value)),
      z.nullable(summariesModel),
    ),
  ),
});

/** Nothing where summaries are off. Throws for a faulty config, naming the place. */
export const readSummarySettings = (host: Host): z.output<typeof summariesModel> | undefined =>
  readSettings(configModel, configFile(host)).summaries ?? undefined;
