import { backlinkMarker, renderBacklink } from "../../core/forge/backlinks/comment.ts";
import { entriesOfComment, type KeepTest } from "../../core/forge/backlinks/entries.ts";
import { faultOf, type LinkResult } from "../../core/forge/backlinks/outcome.ts";
import { sessionOfFile } from "../../core/ledger/check/from-checked.ts";
import { type Mention, mentionsIn, ownerOf, repoOfIssue } from "../../core/ledger/mentions.ts";
import { issueKey } from "../../core/text/references/references.ts";
import { type Client, connect, isRefusal } from "../../io/forge/client.ts";
import { findComment, putComment, sameText } from "../../io/forge/comments.ts";
import { describeRepo, locateIssue } from "../../io/forge/issues.ts";
import type { Run } from "./run.ts";

/** What is shared while one run comments on many issues. */
export interface Linking {
  run: Run;
  /** By owner, with "" for every other. */
  tokens: Map<string, string>;
  allows: (issue: string) => boolean;
  ledgerIsPrivate: boolean;
  mentions: Map<string, Mention>;
  moved: Record<string, string>;
  keeps: KeepTest;
  /** The issues whose comment keeps the entry of an invalid record. */
  kept: Set<string>;
  clients: Map<string, Client>;
  privacy: Map<string, boolean>;
}

/** Brings our comment on one issue into line with the ledger. A throttled request is thrown: it ends the run's linking. */
export async function linkIssue(linking: Linking, issue: string): Promise<LinkResult> {
  let repo = repoOfIssue(issue);
  try {
    const home = await locateIssue(clientFor(linking, repo), {
      repo,
      number: Number(issue.split("#").at(-1)),
    });
    repo = home.repo;
    const current = issueKey(`${home.repo}#${home.number}`);
    if (!linking.allows(current)) return "moved-away";
    if (current !== issue) noteMove(linking, issue, current);

    const client = clientFor(linking, repo);
    const { site, dryRun } = linking.run;
    const marker = backlinkMarker(site.repo);
    const { sessions = [], keys } = linking.mentions.get(current) ?? {};
    const existing = await findComment(client, home, marker);
    const kept = entriesOfComment(existing?.body ?? "").filter((entry) => linking.keeps(entry, current));
    linking.kept.delete(issue);
    if (kept.some((entry) => linking.keeps(entry, current) === "invalid")) linking.kept.add(current);
    if (!existing && sessions.length === 0) return "unchanged";
    const body = renderBacklink(site, sessions.map(sessionOfFile), await mayShowDetails(linking, repo), {
      keys,
      kept,
    });
    if (sameText(existing?.body, body)) return "unchanged";
    if (home.locked) return "locked";
    if (!dryRun) await putComment(client, home, { marker, body, existing });
    return existing ? "updated" : "created";
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.status === 403 && /locked/i.test(error.message)) return "locked";
    return faultOf(error.status, isLedgerRepo(linking, repo) || tokenFor(linking, repo) !== undefined);
  }
}

/** Records may name an issue by its old and its new address. Both must feed the one comment. */
function noteMove(linking: Linking, from: string, to: string): void {
  for (const [older, known] of Object.entries(linking.moved)) if (known === from) linking.moved[older] = to;
  linking.moved[from] = to;
  delete linking.moved[to];
  linking.mentions = mentionsIn(linking.run.files, linking.run.book.policy, linking.moved);
}

const isLedgerRepo = ({ run }: Pick<Linking, "run">, repo: string): boolean =>
  repo.toLowerCase() === run.site.repo.toLowerCase();

function tokenFor({ tokens }: Pick<Linking, "tokens">, repo: string): string | undefined {
  return tokens.get(ownerOf(repo).toLowerCase()) ?? tokens.get("");
}

export function clientFor(linking: Pick<Linking, "run" | "tokens" | "clients">, repo: string): Client {
  const { run, clients } = linking;
  // The workflow's own token always reaches the ledger, and a link token may not.
  const token = isLedgerRepo(linking, repo) ? undefined : tokenFor(linking, repo);
  if (token === undefined) return run.client;
  const client = clients.get(token) ?? connect(run.host, run.client.apiUrl, token, run.pace);
  clients.set(token, client);
  return client;
}

/** The mentioned repositories in which a private ledger shows no details, because anyone can read them. */
export async function publicRepositories(linking: Linking, known: string[]): Promise<string[]> {
  if (linking.run.book.policy.backlinks.details !== "auto") return [];
  const found: string[] = [];
  for (const repo of new Set([...linking.mentions.keys()].filter(linking.allows).map(repoOfIssue))) {
    const isPrivate = await mayShowDetails(linking, repo).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      return !known.includes(repo);
    });
    if (!isPrivate) found.push(repo);
  }
  return found.sort();
}

async function mayShowDetails(linking: Linking, repo: string): Promise<boolean> {
  const { details } = linking.run.book.policy.backlinks;
  if (details !== "auto") return details === "always";
  if (!linking.ledgerIsPrivate || isLedgerRepo(linking, repo)) return true;
  const isPrivate = linking.privacy.get(repo) ?? (await describeRepo(clientFor(linking, repo), repo)).private;
  linking.privacy.set(repo, isPrivate);
  return isPrivate;
}
