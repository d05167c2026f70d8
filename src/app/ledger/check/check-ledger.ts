import { join, relative } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { type Finding, isError } from "../../../core/base/finding.ts";
import { type CheckedFile, checkFile } from "../../../core/ledger/check/check-file.ts";
import { allowsRemoval, droppedFiles, removalFindings } from "../../../core/ledger/check/ledger-rules.ts";
import { type Preview, previewBacklinks } from "../../../core/ledger/mentions.ts";
import type { Host } from "../../../io/base/host.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import { readVersion } from "../../../io/git/file-version.ts";
import { commitsOnlyIn, mergeBase } from "../../../io/git/history.ts";
import { readRefs } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { diffTrees, entryAt, pathsIn } from "../../../io/git/trees.ts";
import { type Ledger, openLedger, requireFolder } from "../ledger.ts";
import type { Outcome } from "../outcome.ts";
import { forgeOf, upstreamOf } from "../remote/upstream.ts";
import { assumedRepo, flag } from "../request-fields.ts";
import { defaultRulebook, type Rulebook, rulebookOnDisk } from "../rulebook.ts";
import { useCase } from "../use-case.ts";
import { checkWorkFiles, withWorkDuplicates } from "../work-files.ts";
import { covers, type Scope, scopesOf } from "./check-scope.ts";
import type { Fixed, FixOptions } from "./fix-records.ts";

const checkRequest = z.strictObject({
  /** Records, folders or ledgers. None means the whole ledger. */
  paths: z._default(z.array(z.string()), []),
  fix: flag,
  assumeRepo: assumedRepo,
  dryRun: flag,
});

interface CheckReport {
  records: number;
  errors: number;
  warnings: number;
  /** The issues that the Action would comment on. */
  backlinks: Preview[];
  fixed: Fixed[];
}

export const checkLedger = useCase(checkRequest, async (ledger, request): Promise<Outcome<CheckReport>> => {
  const { host, root, delivery } = ledger;
  const { paths, fix, ...options } = request;
  if (options.assumeRepo && !fix) {
    throw new LedgerError("usage", "--assume-repo rewrites records, so it needs --fix.", {
      hint: "Add --fix.",
    });
  }
  if (paths.length === 0) requireFolder(root);
  const scopes = paths.length > 0 ? scopesOf(host, root, paths) : [{ root, parts: [""], loose: false }];
  const results: Outcome<Pick<CheckReport, "records" | "backlinks" | "fixed">>[] = [];
  for (const scope of scopes) {
    // A path may lie in another ledger.
    const other = scope.root === root ? undefined : openLedger(host, { root: scope.root, delivery });
    const checked = checkScope(other ?? ledger, scope, fix ? options : undefined);
    results.push(await checked.finally(() => other?.close()));
  }
  const findings = results.flatMap((result) => result.findings);
  const errors = findings.filter(isError).length;
  const data = {
    records: results.reduce((sum, result) => sum + result.data.records, 0),
    errors,
    warnings: findings.length - errors,
    backlinks: results.flatMap((result) => result.data.backlinks),
    fixed: results.flatMap((result) => result.data.fixed),
  };
  return { data, findings, notices: results.flatMap((result) => result.notices) };
});

async function checkScope(ledger: Ledger, given: Scope, fix: FixOptions | undefined) {
  const { root, loose } = given;
  const repo = loose ? undefined : await ledger.repository();
  const refs = repo && (await readRefs(repo));
  const upstream = repo && upstreamOf(repo, refs?.branch);
  const forge = forgeOf(upstream);
  const book = await (loose ? defaultRulebook() : rulebookOnDisk(root, forge && new URL(forge.server).host));
  book.rules.loose = loose;
  const check = (scope: Scope): CheckedFile[] =>
    loose
      ? scope.parts
          .flatMap((path) => readLedgerPath(root, path) ?? [])
          .map((file) => checkFile(file, book.rules))
      : withWorkDuplicates(root, checkWorkFiles(root, book));

  let all = check(given);
  const mending =
    fix &&
    (await (await import("./fix-records.ts")).fixRecords({ ledger, repo, book, scope: given }, all, fix));
  const fixed = mending?.data ?? [];
  const scope = { ...given, parts: [...new Set([...given.parts, ...fixed.map(({ path }) => path)])] };
  if (fixed.length > 0) all = check(scope);
  const files = all.filter(({ path }) => covers(scope, path));
  const removed =
    repo && refs?.head
      ? await removals(repo, book, all, [refs.head, refs.all.get(upstream?.tracking ?? "")])
      : [];
  const findings = [
    ...(await book.warnings()).filter(({ file }) => covers(scope, file)),
    ...files.flatMap((file) => file.findings),
    ...removed.filter(({ file }) => covers(scope, file)),
  ];
  return {
    data: { records: files.length, backlinks: previewBacklinks(files, book.policy, forge?.repo), fixed },
    findings: loose
      ? findings.map((finding) => ({ ...finding, file: shownPath(ledger.host, join(root, finding.file)) }))
      : findings,
    notices: mending?.notices ?? [],
  };
}

function shownPath(host: Host, path: string): string {
  return relative(host.cwd, path).startsWith("..") ? path : relative(host.cwd, path);
}

/** The sessions that the last commit, or the remote, has and the files on disk have not. */
async function removals(
  repo: Repository,
  book: Rulebook,
  present: CheckedFile[],
  [head, remote]: [string, string | undefined],
): Promise<Finding[]> {
  const onDisk = new Set(present.map(({ path }) => path));
  const base = await mergeBase(repo, head, remote);
  const [committed, unpushed] = await Promise.all([
    pathsIn(repo, head),
    base ? diffTrees(repo, base, head) : [],
  ]);
  const missing = new Map(unpushed.map(({ path, before }) => [path, before]));
  for (const path of committed) {
    if (!onDisk.has(path) && book.isRecordPath(path)) missing.set(path, await entryAt(repo, head, path));
  }
  const earlier: CheckedFile[] = [];
  for (const [path, entry] of missing) {
    if (entry && !onDisk.has(path) && book.isRecordPath(path)) {
      earlier.push(checkFile(await readVersion(repo, path, entry)));
    }
  }
  const dropped = droppedFiles(earlier, present);
  const messages =
    dropped.length > 0
      ? (await commitsOnlyIn(repo, head, [base ?? head])).map(({ message }) => message).join("\n")
      : "";
  return dropped.filter(({ id }) => !allowsRemoval(messages, id)).flatMap(removalFindings);
}
