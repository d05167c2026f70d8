import picomatch from "picomatch/posix.js";
import * as z from "zod/mini";
import { looksLikeRecord, POLICY_FILE } from "../record/format/layout.ts";
import { parseSettings } from "../text/findings/parse-settings.ts";

export const ACTION_REFERENCE = /^[\w-]+\/[\w./-]+@[\w./-]+$/;
export const LOGIN = /^\w[\w.-]{0,39}$/;

const globs = z.array(z.string().check(z.minLength(1)));

// Unknown keys are let through: a newer release on another machine may have written them.
export const policyModel = z.looseObject({
  layout: z._default(z.enum(["sharded", "flat"]), "sharded"),
  ignore: z._default(globs, []),
  schema: z.optional(z.string()),
  action: z.optional(z.string().check(z.regex(ACTION_REFERENCE))),
  backlinks: z.prefault(
    z.looseObject({
      repos: z.optional(globs),
      imported: z._default(z.boolean(), false),
      details: z._default(z.enum(["auto", "always", "never"]), "auto"),
    }),
    {},
  ),
  // An upgrade must not start pushing prompts unasked.
  recap: z._default(z.enum(["words", "facts"]), "facts"),
  /** The owner means it: conversations may be quoted although anyone can read the ledger. */
  public: z._default(z.boolean(), false),
  /** `init` or the Action has seen that anyone can read the ledger. */
  found_public: z._default(z.boolean(), false),
  /** Who is assigned to questions and mentioned. By default the repository's owner, if that is a person. */
  owners: z.optional(z.array(z.string().check(z.regex(LOGIN)))),
  questions: z.prefault(
    z.looseObject({
      issues: z._default(z.boolean(), true),
      waits_per_day: z._default(z.int().check(z.gte(0)), 12),
    }),
    {},
  ),
  /** Whether Monday's run opens an issue that tells the past week. */
  digest: z._default(z.boolean(), true),
  close: z.prefault(z.looseObject({ pr: z._default(z.boolean(), false) }), {}),
  audit: z.prefault(z.looseObject({ stale_days: z._default(z.number().check(z.gte(0)), 7) }), {}),
  sync: z.prefault(z.looseObject({ warn_after_minutes: z._default(z.number().check(z.gte(0)), 15) }), {}),
});

export type Policy = z.output<typeof policyModel>;

/** Whether machines must keep every word of a conversation out of this ledger. */
export const withholdsWords = (policy: Policy): boolean => policy.found_public && !policy.public;

export function parsePolicy(bytes: Uint8Array | undefined): Policy {
  const policy = bytes ? parseSettings(policyModel, POLICY_FILE, bytes) : z.parse(policyModel, {});
  return withholdsWords(policy) ? { ...policy, recap: "facts" } : policy;
}

/** The paths in a ledger that decide how its records are judged. */
export function ruleFilesOf({ schema }: Pick<Policy, "schema">): string[] {
  return schema === undefined ? [POLICY_FILE] : [POLICY_FILE, schema.replace(/^\.\//, "")];
}

export function recordPathTest({
  ignore,
  schema,
}: Pick<Policy, "ignore" | "schema">): (path: string) => boolean {
  const isIgnored = globMatcher(ignore);
  const ruleFiles = ruleFilesOf({ schema });
  return (path) => looksLikeRecord(path) && !ruleFiles.includes(path) && !isIgnored(path);
}

/** A glob that starts with `!` takes back what the others match. */
export function globMatcher(
  patterns: string[],
  options: { nocase?: boolean } = {},
): (text: string) => boolean {
  if (patterns.length === 0) return () => false;
  const excluded = patterns.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const included = patterns.filter((glob) => !glob.startsWith("!"));
  const matches = picomatch(included, { ...options, dot: true, ignore: excluded });
  return (text) => matches(text);
}
