// Whether anyone can read the ledger's remote, and what follows for its policy.

import { LedgerError } from "../../../core/base/errors.ts";
import { type Policy } from "../../../core/ledger/policy.ts";
import { PUBLIC_REMEDY } from "../../../core/ledger/public-ledger.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { type HostLookup, parseRemoteUrl } from "../../../core/text/references/repo-name.ts";
import { type Visibility, visibilityOf } from "../../../io/git/anonymous-read.ts";
import { askGit, type GitPlace, git } from "../../../io/git/command.ts";
import { readRefs } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { sshHostName } from "../../../io/git/ssh-host.ts";

/** Where a stranger would read a remote: an SSH remote's HTTPS twin, or the URL itself without its credentials. */
export function anonymousUrl(url: string, lookUp?: HostLookup): string | undefined {
  if (/^(?:https?|git):\/\//i.test(url)) return url.replace(/^(\w+:\/\/)[^/]*@/, "$1");
  const server = parseRemoteUrl(url, lookUp)?.server;
  return server && `${server}/${url.replace(/^[^/]*:\/\/[^/]*\/|^[^/]*?:\/?/, "")}`;
}

/** It asks the server that git would really talk to, which `insteadOf` may have made another. */
export async function remoteVisibility(place: GitPlace, given: string): Promise<Visibility> {
  const url = (await askGit(place, ["ls-remote", "--get-url", "--", given])) ?? given;
  if (url.startsWith("file://") || !/^[^/]+:/.test(url)) return "private";
  const anonymous = anonymousUrl(url, (name) => sshHostName(place.host, name));
  return anonymous ? visibilityOf(place.host, anonymous) : "unknown";
}

/** The policy's `found_public` from now on. A remote that does not answer changes nothing. */
export function isFoundPublic(policy: Policy, visibility: Visibility, wantsWords: boolean): boolean {
  if (policy.public) return false;
  const isPublic = visibility === "unknown" ? policy.found_public : visibility === "public";
  if (!isPublic || !wantsWords) return isPublic;
  throw visibility === "public"
    ? new LedgerError("config", "Anyone can read the remote, so its records may not quote conversations.", {
        hint: PUBLIC_REMEDY,
      })
    : new LedgerError(
        "config",
        "The remote was public, and it cannot be told from here whether it still is.",
        {
          hint: 'If it is private now, delete "found_public" from the policy and repeat the command.',
        },
      );
}

/** Joining pushes every commit, so a ledger that was begun elsewhere must not hold words in any. */
export async function refuseQuotesInHistory(repo: Repository): Promise<void> {
  const { head } = await readRefs(repo);
  if (!head) return;
  const search = ["log", "-1", "--format=%H", '-G"(quote|title_source)" *: *"', head, "--", "*.json"];
  if ((await git(repo, search, { variables: { GIT_LITERAL_PATHSPECS: "0" } })).trim() === "") return;
  throw new LedgerError(
    "config",
    `Anyone can read that remote, and records in ${repo.root} quote conversations. It was not joined, and nothing was pushed.`,
    {
      hint: `Make it private, or put "public": true in ${POLICY_FILE} if anyone may read them. Then repeat this command.`,
    },
  );
}
