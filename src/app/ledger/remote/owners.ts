import { ownerOf } from "../../../core/ledger/mentions.ts";
import type { Policy } from "../../../core/ledger/policy.ts";
import type { Client } from "../../../io/forge/client.ts";
import { assignableLogins } from "../../../io/forge/people.ts";

/** Whether the policy names this person as an owner, or names none and they own the repository. */
export function isOwner({ owners }: Policy, repo: string, login: string): boolean {
  return (owners ?? [ownerOf(repo)]).some((owner) => owner.toLowerCase() === login.toLowerCase());
}

/** Who is assigned and mentioned. GitHub would drop an assignee without access in silence, so it is asked first. */
export async function ownersOf({
  client,
  site,
  book,
  warnings,
}: {
  client: Client;
  site: { repo: string };
  book: { policy: Policy };
  warnings: string[];
}): Promise<string[]> {
  const named = book.policy.owners;
  if (named?.length === 0) return [];
  const assignable = await assignableLogins(client, site.repo);
  const find = (login: string) => assignable.find((known) => known.toLowerCase() === login.toLowerCase());
  const wanted = named ?? [ownerOf(site.repo)];
  const missing = wanted.filter((login) => !find(login));
  const warning = named
    ? `The policy's owner ${missing.join(", ")} has no access to this repository, and is told nothing. Give access, or mend \`owners\`.`
    : "Nobody is told of questions or overdue sessions. Run `sessledger init --owner LOGIN`.";
  if (missing.length > 0 && !warnings.includes(warning)) warnings.push(warning);
  return [...new Set(wanted.flatMap((login) => find(login) ?? []))];
}
