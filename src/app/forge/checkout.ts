import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type { Finding } from "../../core/base/finding.ts";
import { type CheckedFile, checkFile } from "../../core/ledger/check/check-file.ts";
import { allowsRemoval, droppedFiles, removalFindings } from "../../core/ledger/check/ledger-rules.ts";
import { withoutConversation } from "../../core/record/without-words.ts";
import { statOf } from "../../io/base/files.ts";
import { askGit } from "../../io/git/command.ts";
import { readVersion } from "../../io/git/file-version.ts";
import { hasCommit, mergeBase, readCommit } from "../../io/git/history.ts";
import { fetchCommit, remoteTip } from "../../io/git/remote.ts";
import { openRepository, type Repository } from "../../io/git/repository.ts";
import { diffTrees, EMPTY_TREE, entryAt } from "../../io/git/trees.ts";
import { checkoutAround } from "../../io/git/work-history.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Rulebook } from "../ledger/rulebook.ts";

const HISTORY_DEPTH = 1000;

/** The runner's checkout. It may hold one commit only, so older ones are fetched when they are needed. */
export interface Checkout {
  repo: Repository;
  head: string;
  /** The ledger's folder in the repository: empty, or ending in a slash. */
  prefix: string;
  /** The repository's URL on the forge. */
  url: string;
}

/** The ledger at another commit, as its differences from the one checked out. */
export interface LedgerAtCommit {
  commit: string;
  /** The paths that differ, relative to the ledger. */
  changed: Set<string>;
  /** The records at those paths, as that commit has them. */
  records: CheckedFile[];
}

export const headOf = (repo: Repository): Promise<string | undefined> =>
  askGit(repo, ["rev-parse", "--verify", "-q", "HEAD"]);

/** The ledger's own repository, or else the one that holds it in a subfolder. */
export async function openCheckout(ledger: Ledger, url: string): Promise<Checkout | undefined> {
  const { host, root } = ledger;
  const around = statOf(join(root, ".git")) ? undefined : await checkoutAround(host, root);
  const repo = await (around ? openRepository(host, around.root) : ledger.repository());
  const head = repo && (await headOf(repo));
  if (!repo || !head) return repo?.close().then(() => undefined);
  const folder = relative(realpathSync(repo.root), realpathSync(root));
  return { repo, head, prefix: folder && `${folder}/`, url };
}

export const remoteOf = ({ repo, url }: Checkout): string =>
  repo.config.has("remote.origin.url") ? "origin" : url;

async function fetchFromForge(checkout: Checkout, commit: string, depth: number): Promise<void> {
  const { repo } = checkout;
  const isShallow = statOf(join(repo.commonDir, "shallow")) !== undefined;
  await fetchCommit(repo, remoteOf(checkout), commit, isShallow ? depth : undefined);
}

/** False for the zeros of a first push, and for a commit that a forced push has removed. */
async function fetchIfMissing(checkout: Checkout, commit: string | undefined): Promise<boolean> {
  if (!commit || !/^(?!0+$)[0-9a-f]{40}$/.test(commit)) return false;
  if (!(await hasCommit(checkout.repo, commit))) await fetchFromForge(checkout, commit, 1);
  return hasCommit(checkout.repo, commit);
}

export async function ledgerTree({ repo, prefix }: Checkout, commit: string): Promise<string> {
  return prefix ? ((await entryAt(repo, commit, prefix.slice(0, -1)))?.oid ?? EMPTY_TREE) : commit;
}

export async function ledgerAtCommit(
  { checkout, book, withholdsWords }: { checkout?: Checkout; book: Rulebook; withholdsWords: boolean },
  commit: string | undefined,
): Promise<LedgerAtCommit | undefined> {
  if (!checkout || !commit || !(await fetchIfMissing(checkout, commit))) return undefined;
  const { repo, head } = checkout;
  const changes = await diffTrees(repo, await ledgerTree(checkout, commit), await ledgerTree(checkout, head));
  const records: CheckedFile[] = [];
  for (const { path, before } of changes) {
    if (before && book.isRecordPath(path)) {
      records.push(checkFile(await readVersion(repo, path, before), book.rules));
    }
  }
  return {
    commit,
    changed: new Set(changes.map(({ path }) => path)),
    records: withWordsWithheld(records, withholdsWords),
  };
}

/** The branch's newest commit on the forge, which may be later than the one checked out. */
export function tipOnForge(checkout: Checkout, branch: string): Promise<string | undefined> {
  return remoteTip(checkout.repo, remoteOf(checkout), branch);
}

/** The base branch's commit whose rules apply to a pull request, and the commit that its changes are measured from. */
export async function pullRequestBase(
  checkout: Checkout,
  pull: { base: string; head: string },
): Promise<{ rules: string; start: string } | undefined> {
  const { repo, head } = checkout;
  const [first, second] = (await readCommit(repo, head)).parents;
  if (first && second === pull.head && (await fetchIfMissing(checkout, first))) {
    return { rules: first, start: first };
  }
  if (!(await fetchIfMissing(checkout, pull.base))) return undefined;
  if (!(await mergeBase(repo, pull.base, head))) {
    for (const commit of [pull.base, head]) await fetchFromForge(checkout, commit, HISTORY_DEPTH);
  }
  return { rules: pull.base, start: (await mergeBase(repo, pull.base, head)) ?? pull.base };
}

/** The `record-removed` rule. `messages` are the commit messages that the event itself carries. */
export async function removalsSince(
  checkout: Checkout,
  earlier: LedgerAtCommit[],
  present: CheckedFile[],
  messages: string[],
): Promise<Finding[]> {
  const dropped = droppedFiles(
    [...new Map(earlier.flatMap(({ records }) => records).map((file) => [file.path, file])).values()],
    present,
  );
  const unexplained = (texts: string[]) => dropped.filter(({ id }) => !allowsRemoval(texts.join("\n"), id));
  if (unexplained(messages).length === 0) return [];
  await fetchFromForge(checkout, checkout.head, HISTORY_DEPTH);
  const logs = await Promise.all(
    earlier.map(({ commit }) =>
      askGit(checkout.repo, ["log", "--format=%B", checkout.head, `^${commit}`, "--"]),
    ),
  );
  return unexplained([...messages, ...logs.map((log) => log ?? "")]).flatMap(removalFindings);
}

/** Every record that the Action reads passes through here, so that no renderer is handed words that are withheld. */
export function withWordsWithheld(files: CheckedFile[], withholdsWords: boolean): CheckedFile[] {
  if (!withholdsWords) return files;
  return files.map((file) => ({
    ...file,
    // A getter, because a file on disk reads its record only when it is asked for.
    get record() {
      return file.record && withoutConversation(file.record);
    },
  }));
}
