import * as z from "zod/mini";
import type { Finding } from "../../core/base/finding.ts";
import type { LinkOutcome } from "../../core/forge/backlinks/outcome.ts";
import type { CheckedFile } from "../../core/ledger/check/check-file.ts";
import type { Audit } from "../../core/reading/audit/audit.ts";
import type { LedgerSite } from "../../core/text/forge-markdown.ts";
import type { Host } from "../../io/base/host.ts";
import type { Client, Pace } from "../../io/forge/client.ts";
import type { Rulebook } from "../ledger/rulebook.ts";
import type { Checkout } from "./checkout.ts";

export const actionRequest = z.strictObject({
  mode: z.enum(["auto", "check", "link", "audit"]),
  token: z.string(),
  /** Empty where `token` pushes. */
  pushToken: z.string(),
  linkTokens: z.map(z.string(), z.string()),
  staleDays: z.optional(z.number()),
  dryRun: z.boolean(),
  server: z.string(),
  apiUrl: z.string(),
  repo: z.string(),
  runId: z.number(),
  event: z.strictObject({
    name: z.string(),
    /** Absent on a tag. */
    branch: z.optional(z.string()),
    before: z.optional(z.string()),
    messages: z.array(z.string()),
    defaultBranch: z.optional(z.string()),
    isPrivate: z.optional(z.boolean()),
    pullRequest: z.optional(z.strictObject({ number: z.number(), base: z.string(), head: z.string() })),
  }),
});

export type ActionRequest = z.output<typeof actionRequest>;

export interface CommentsReport {
  obeyed: number;
  refused: number;
  waiting: number;
  /** The next run may start reading here. */
  readUpTo: number;
  /** The head before this run made its own commits. */
  startedFrom?: string;
}

export interface QuestionsReport {
  opened: number;
  closed: number;
}

export interface ActionReport {
  site: LedgerSite;
  records: number;
  /** These decide the verdict. */
  findings: Finding[];
  /** Errors in files that a pull request or a push leaves alone. */
  inherited: Finding[];
  review?: string;
  links?: LinkOutcome[];
  comments?: CommentsReport;
  questions?: QuestionsReport;
  audit?: Audit;
  auditIssue?: number;
  warnings: string[];
  /** A job that could not be done at all. */
  failure?: string;
}

/** One run of the Action: the ledger as it was checked out, and the means to speak to its forge. */
export interface Run {
  host: Host;
  root: string;
  site: LedgerSite;
  /** Absent when the folder is in no git checkout. */
  checkout: Checkout | undefined;
  book: Rulebook;
  /**
   * Anyone can read the ledger, or the forge does not say, and the policy lacks `public: true`. Every record that the
   * run holds or reads then comes without its quotes and its derived title.
   */
  withholdsWords: boolean;
  /** `alone` has each record's own findings. `files` adds those for duplicate ids. */
  alone: CheckedFile[];
  files: CheckedFile[];
  client: Client;
  pace: Pace;
  dryRun: boolean;
  /** Things that went wrong and do not change the verdict. */
  warnings: string[];
}
