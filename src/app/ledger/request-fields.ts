import * as z from "zod/mini";
import { isRepoName } from "../../core/text/references/repo-name.ts";

// The fields that the requests of several use cases share.

export const flag = z.optional(z.boolean());

/** Text that is not blank. */
export const words = z.string().check(z.regex(/\S/, "It is empty"));

/** An id, a unique prefix of eight characters or more, a name, or `.` for the calling session. */
export const sessionName = z.string();

/** The repository that a bare #12 is an issue of, or true for the record's own. */
export const assumedRepo = z.optional(
  z.union([z.boolean(), z.string().check(z.refine(isRepoName, "Write owner/repo"))]),
);
