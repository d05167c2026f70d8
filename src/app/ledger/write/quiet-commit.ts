import type { LedgerFile } from "../../../core/ledger/check/check-file.ts";
import { asQuiet, isQuietMessage } from "../../../core/ledger/commit-message.ts";
import { isQuietChange } from "../../../core/ledger/write/quiet.ts";
import { readCommit } from "../../../io/git/history.ts";
import { forgeOf, type Upstream, upstreamOf } from "../remote/upstream.ts";
import type { Rulebook } from "../rulebook.ts";
import type { Transaction } from "./transaction.ts";

// The writer gives a commit the trailer, so that the commit is pushed as it was made. Sync only ever takes it away.

/** Adds the ledger's forge host, as the Action does, so that links to its issues count as references. */
export function withForgeHost(book: Rulebook, upstream: Upstream | undefined): Rulebook {
  const server = forgeOf(upstream)?.server;
  return server ? { ...book, rules: { ...book.rules, forgeHost: new URL(server).host } } : book;
}

/** Adds the quiet trailer to a commit message, if neither this change nor any unpushed one needs a run of the Action. */
export async function quietIfPossible(
  { repo, branch, head, all }: Transaction,
  book: Rulebook,
  message: string,
  { before, after }: Record<"before" | "after", LedgerFile[]>,
): Promise<string> {
  const upstream = upstreamOf(repo, branch);
  const pushed = upstream && all.get(upstream.seen);
  if (pushed === undefined || head === undefined) return message;
  // A quiet commit has only quiet unpushed commits below it, so checking the head is enough.
  const isOnQuiet = head === pushed || isQuietMessage((await readCommit(repo, head)).message);
  return isOnQuiet && isQuietChange(before, after, withForgeHost(book, upstream))
    ? asQuiet(message)
    : message;
}
