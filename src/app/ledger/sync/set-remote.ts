import { REVIEW_PREFIX } from "../../../core/ledger/review-branch.ts";
import { statOf } from "../../../io/base/files.ts";
import { resolvePath } from "../../../io/base/host.ts";
import { deleteRef, type Refs, refsUnder, renameBranch } from "../../../io/git/refs.ts";
import { defaultBranchOf } from "../../../io/git/remote.ts";
import { type Repository, setConfig } from "../../../io/git/repository.ts";
import { SEEN_PREFIX, type Upstream, upstreamOf } from "../remote/upstream.ts";
import { inTransaction } from "../write/transaction.ts";

export function setRemote(repo: Repository, given: string): Promise<void> {
  const isPath = !/^[^/]+:/.test(given) || statOf(resolvePath(repo.host, given)) !== undefined;
  const url = isPath ? resolvePath(repo.host, given) : given;
  return inTransaction(repo, async (transaction) => {
    const upstream = upstreamOf(repo, transaction.branch);
    if (upstream?.url === url) return;
    const remote = upstream?.remote ?? "origin";
    // The refs of the previous remote would make the new one's history look rewritten.
    for (const prefix of [`${SEEN_PREFIX}${remote}/`, `refs/remotes/${remote}/`]) {
      for (const name of refsUnder(transaction, prefix)) await deleteRef(repo, prefix + name);
    }
    await setConfig(repo, `remote.${remote}.fetch`, `+refs/heads/*:refs/remotes/${remote}/*`);
    await setConfig(repo, `remote.${remote}.url`, url);
  });
}

/**
 * On first contact, follows the remote's own branch, so that a ledger begun offline as `main` does not
 * start a second one beside the remote's `master`. A side branch keeps its name.
 */
export async function followRemoteBranch(
  repo: Repository,
  refs: Refs & { branch: string },
  upstream: Upstream,
): Promise<void> {
  const { remote } = upstream;
  let [local, followed] = [refs.branch, upstream.branch];
  const theirs = refsUnder(refs, `refs/remotes/${remote}/`).filter(
    (name) => name !== "HEAD" && !name.startsWith(REVIEW_PREFIX),
  );
  const isFirstContact =
    refsUnder(refs, SEEN_PREFIX).length === 0 && !theirs.some((name) => refs.all.has(`refs/heads/${name}`));
  if (isFirstContact && theirs.length > 0 && !theirs.includes(followed)) {
    const preferred = await defaultBranchOf(repo, remote);
    followed =
      theirs.find((name) => name === preferred) ??
      theirs.find((name) => ["main", "master"].includes(name)) ??
      theirs[0] ??
      followed;
    local = followed;
    await inTransaction(repo, (transaction) => renameBranch(repo, transaction, local));
  }
  await setConfig(repo, `branch.${local}.remote`, remote);
  await setConfig(repo, `branch.${local}.merge`, `refs/heads/${followed}`);
}
