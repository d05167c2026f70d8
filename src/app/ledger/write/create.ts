import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../../package.json" with { type: "json" };
import { LedgerError } from "../../../core/base/errors.ts";
import { decode, encode } from "../../../core/base/json/decode.ts";
import { INIT_MESSAGE } from "../../../core/ledger/commit-message.ts";
import { planScaffold, type ScaffoldRequest } from "../../../core/ledger/scaffold.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { isFolder, isWithin, readIfPresent, statOf, writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import type { Edits } from "../../../io/git/commits.ts";
import { initRepository, isRepository, type Repository } from "../../../io/git/repository.ts";
import { entryAt, fileAt } from "../../../io/git/trees.ts";
import type { Ledger } from "../ledger.ts";
import { commit, refuseRootInUsersLedger, type Transaction, withWriteLock } from "./transaction.ts";

const ACTION_FILES = ["action.yml", "dist/action.js"];

/** Makes the folder a repository of its own. Many processes may try at once. */
export async function createRepository(ledger: Ledger): Promise<Repository> {
  const { host, root } = ledger;
  if (statOf(root) && !isFolder(root)) {
    throw new LedgerError("config", `${root} is not a folder.`, { hint: "Name a folder as the ledger." });
  }
  // sudo may keep the user's home, and with it the default place of the ledger.
  if (statOf(root) || isWithin(host.home, root)) refuseRootInUsersLedger({ root });
  mkdirSync(root, { recursive: true });
  await withWriteLock({ host, root, gitDir: join(root, ".git") }, async () => {
    if (!(await isRepository(host, root))) await initRepository(host, root);
  });
  const repo = await ledger.repository();
  if (repo) return repo;
  throw new LedgerError("git", `git cannot open ${root}/.git.`, {
    hint: `Run \`git status\` in ${root} to see why.`,
  });
}

export function scaffoldFor(
  host: Host,
  root: string,
  request: ScaffoldRequest,
): ReturnType<typeof planScaffold> {
  const actionFiles = new Map(
    ACTION_FILES.map((path) => [path, readFileSync(join(host.installRoot, path), "utf8")]),
  );
  return planScaffold(request, { version: manifest.version, actionFiles }, (path) => {
    const bytes = readIfPresent(join(root, path));
    return bytes && decode(bytes).text;
  });
}

/** Commits the policy, the workflow, the Action and the pages, where they are missing or out of date. */
export async function writeScaffold(transaction: Transaction, request: ScaffoldRequest): Promise<string[]> {
  const { repo, head } = transaction;
  const { files, notices } = scaffoldFor(repo.host, repo.root, request);
  transaction.notices.push(...notices);
  const edits: Edits = new Map();
  // A policy written ahead of init must reach the Action too.
  const policy = readIfPresent(join(repo.root, POLICY_FILE));
  if (policy && !(await entryAt(repo, head, POLICY_FILE))) edits.set(POLICY_FILE, policy);
  for (const [path, text] of files) {
    if ((await fileAt(repo, head, path))?.toString() === text) continue;
    edits.set(path, encode(text));
    // The plan began from the file on disk, so what is there is no hand edit to carry over.
    if (statOf(join(repo.root, path))) writeAtomically(join(repo.root, path), text);
  }
  if (edits.size > 0) await commit(transaction, edits, INIT_MESSAGE);
  return [...edits.keys()];
}
