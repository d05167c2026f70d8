import { isAbsolute, normalize } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import type { Finding } from "../../core/base/finding.ts";
import { parseForgiving } from "../../core/base/json/parse.ts";
import { asObject } from "../../core/base/json/value.ts";
import type { RuleOptions } from "../../core/ledger/check/check-file.ts";
import { type Policy, parsePolicy, recordPathTest } from "../../core/ledger/policy.ts";
import type { Layout } from "../../core/record/format/layout.ts";
import { POLICY_FILE } from "../../core/record/format/layout.ts";
import { type FoundFile, listLedgerFiles, readLedgerPath } from "../../io/base/record-files.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fileAt } from "../../io/git/trees.ts";

/** A policy, made ready to check files with. */
export interface Rulebook {
  policy: Policy;
  layout: Layout;
  rules: RuleOptions;
  /** The policy says `recap: "facts"`. One that has no `recap` only keeps the quotes out of recaps. */
  keepsNoWords: boolean;
  isRecordPath(path: string): boolean;
  /** Warnings about a policy that is still usable, such as an unknown key. */
  warnings(): Promise<Finding[]>;
}

type ReadFile = (path: string) => Promise<Uint8Array | undefined>;

async function loadRulebook(read: ReadFile, forgeHost: string | undefined): Promise<Rulebook> {
  const written = await read(POLICY_FILE);
  const policy = parsePolicy(written);
  const rules: RuleOptions = { forgeHost };
  if (policy.schema !== undefined) {
    const path = normalize(policy.schema);
    const bytes = isAbsolute(path) || path.startsWith("..") ? undefined : await read(path);
    if (!bytes) {
      throw new LedgerError(
        "config",
        `${POLICY_FILE} names the schema ${policy.schema}, which is not in the ledger.`,
        {
          hint: 'Add that file, or delete the key "schema".',
        },
      );
    }
    const { compileOwnerSchema } = await import("../../core/ledger/check/owner-schema.ts");
    rules.ownerSchema = compileOwnerSchema(path, bytes);
  }
  const warnings = async (): Promise<Finding[]> =>
    written ? (await import("../../core/ledger/check/policy-rule.ts")).policyWarnings(written) : [];
  const isChosen = written !== undefined && asObject(parseForgiving(written).value).recap != null;
  const keepsNoWords = policy.recap === "facts" && (isChosen || policy.found_public);
  return {
    policy,
    layout: policy.layout,
    rules,
    keepsNoWords,
    isRecordPath: recordPathTest(policy),
    warnings,
  };
}

export function rulebookOnDisk(root: string, forgeHost?: string): Promise<Rulebook> {
  return loadRulebook(async (path) => readLedgerPath(root, path)?.bytes, forgeHost);
}

/** The first usable rulebook among those of some commits or trees, and else the default one. */
export async function rulebookInGit(
  repo: Repository,
  trees: (string | undefined)[],
  forgeHost?: string,
): Promise<Rulebook> {
  for (const tree of trees.filter((one) => one !== undefined)) {
    try {
      return await loadRulebook((path) => fileAt(repo, tree, path), forgeHost);
    } catch (error) {
      if (!(error instanceof LedgerError) || error.code !== "config") throw error;
    }
  }
  return defaultRulebook(forgeHost);
}

export function defaultRulebook(forgeHost?: string): Promise<Rulebook> {
  return loadRulebook(async () => undefined, forgeHost);
}

export function recordFiles(root: string, book: Rulebook): FoundFile[] {
  return listLedgerFiles(root).filter(({ path }) => book.isRecordPath(path));
}
