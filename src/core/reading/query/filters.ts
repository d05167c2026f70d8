import * as z from "zod/mini";

const alternatives = z.optional(z.array(z.string()));

/** The values of one list are alternatives. Different filters must all hold. */
export const filtersModel = z.object({
  status: alternatives,
  repo: alternatives,
  project: alternatives,
  /** The repository of the current folder, or of this one. */
  here: z.optional(z.union([z.boolean(), z.string()])),
  host: alternatives,
  harness: alternatives,
  team: alternatives,
  name: alternatives,
  ref: alternatives,
  file: alternatives,
  commit: alternatives,
  closedBy: alternatives,
  date: z.optional(z.string()),
  since: z.optional(z.string()),
  until: z.optional(z.string()),
  held: z.optional(z.boolean()),
  steps: z.optional(z.boolean()),
  published: z.optional(z.union([z.boolean(), z.string()])),
  closed: z.optional(z.boolean()),
});

export type Filters = z.output<typeof filtersModel>;
