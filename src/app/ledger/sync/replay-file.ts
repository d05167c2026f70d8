import { LedgerError } from "../../../core/base/errors.ts";
import { isError } from "../../../core/base/finding.ts";
import { MAX_BYTES } from "../../../core/base/json/parse.ts";
import { MAX_SEARCHED_BYTES, secretsAddedToFile } from "../../../core/ledger/check/added-secrets.ts";
import { checkFile } from "../../../core/ledger/check/check-file.ts";
import { parsePolicy } from "../../../core/ledger/policy.ts";
import { type Replayed, sameVersions, type Version } from "../../../core/ledger/write/replay-session.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { mergeText } from "../../../io/git/merge-text.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { readRequired } from "../../../io/git/trees.ts";
import type { Rulebook } from "../rulebook.ts";

interface FileStep {
  path: string;
  base: Version[];
  after: Version[];
  onTip: Version[];
  /** The remote's version wins, as when two ledgers begun apart are joined. */
  yields: boolean;
  /** A person committed it with plain git, so nothing has looked at it for secrets. */
  isByHand: boolean;
}

/** Replays a change to a file that is no session's record. */
export async function replayFile(
  repo: Repository,
  book: Rulebook,
  { path, base, after, onTip, yields, isByHand }: FileStep,
): Promise<Replayed> {
  const [[old], [local], [pushed]] = [base, after, onTip];
  const errors =
    local && book.isRecordPath(path)
      ? checkFile(local, book.rules).findings.filter(isError)
      : policyErrors(local);
  if (errors.length > 0) return { held: errors };
  if (local && isByHand) {
    const before = await Promise.all([...base, ...onTip].map((version) => toSearch(repo, version)));
    const secrets = secretsAddedToFile(before, await toSearch(repo, local));
    if (secrets.length > 0) return { held: secrets };
  }
  if (sameVersions(onTip, base) || !pushed) return { files: after };
  if (yields && path === POLICY_FILE && !sameVersions(onTip, after)) {
    return { files: onTip, notice: `The remote's ${POLICY_FILE} has replaced this machine's.` };
  }
  if (!local || yields || sameVersions(onTip, after) || sameVersions(base, after)) return { files: onTip };

  const whole = async (version: Version | undefined): Promise<Uint8Array> =>
    version?.oid && !version.isLink ? readRequired(repo, version.oid) : new Uint8Array();
  const bytes = await mergeText(repo, {
    base: await whole(old),
    local: await whole(local),
    pushed: await whole(pushed),
  });
  if (bytes && policyErrors({ path, bytes }).length === 0) return { files: [{ path, bytes }] };
  const aside = `${path}.${local.oid?.slice(0, 7)}.conflict`;
  return {
    files: [pushed, { ...local, path: aside }],
    notice: `${path} was changed here and on the remote. The remote's version stays, and yours is kept as ${aside}.`,
  };
}

/** `readVersion` cuts a file at a record's size limit, so a larger file is read again for the secret search. */
async function toSearch(repo: Repository, version: Version): Promise<Version> {
  const { oid, bytes } = version;
  if (!oid || bytes.length <= MAX_BYTES) return version;
  return { ...version, bytes: await readRequired(repo, oid, MAX_SEARCHED_BYTES + 1) };
}

function policyErrors(file: Version | undefined) {
  try {
    if (file?.path === POLICY_FILE) parsePolicy(file.bytes);
    return [];
  } catch (error) {
    if (error instanceof LedgerError) return error.findings;
    throw error;
  }
}
