import type { JsonObject } from "../../../core/base/json/value.ts";
import { renderClosingPull } from "../../../core/forge/review/closing-pull.ts";
import type { Policy } from "../../../core/ledger/policy.ts";
import { toSession } from "../../../core/record/session/from-parsed.ts";
import type { Host } from "../../../io/base/host.ts";
import { type Client, connect, ForgeError, isRefusal, newPace } from "../../../io/forge/client.ts";
import { apiUrlOf, createPull, findPull, type PullRequest } from "../../../io/forge/pulls.ts";
import { tokenFor } from "../../../io/git/tokens.ts";
import { ownersOf } from "../remote/owners.ts";
import type { ReviewBranch } from "../remote/review-branches.ts";
import { forgeOf, type Upstream } from "../remote/upstream.ts";
import { declineReasons } from "./decline-reasons.ts";

/** The ledger's pull requests, as far as this machine can reach them. A failure becomes a notice. */
export interface Pulls {
  /** Null when there is none, and undefined when the forge cannot say. */
  find(review: ReviewBranch): Promise<PullRequest | null | undefined>;
  open(review: ReviewBranch, record: JsonObject, policy: Policy): Promise<PullRequest | undefined>;
  /** What people wrote on a pull request that they declined. Undefined when the forge may say it another time. */
  reasonsAgainst(
    review: ReviewBranch,
    known: PullRequest | null | undefined,
  ): Promise<JsonObject[] | undefined>;
  /** The page on which a person can open the pull request. */
  compareUrl(review: ReviewBranch): string | null;
}

export async function pullsOf(host: Host, upstream: Upstream, notices: string[]): Promise<Pulls> {
  const forge = forgeOf(upstream);
  const token = forge && tokenFor(host.variables, forge.server);
  const client = forge && token && connect(host, await apiUrl(host, forge.server), token.value, newPace());
  const ask = async <Answer>(
    question: (client: Client, repo: string) => Promise<Answer>,
  ): Promise<Answer | undefined> => {
    try {
      return client && (await question(client, forge.repo));
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      notices.push(
        `The forge did not answer about the pull request (${error.message}). The branch is safe, and the next sync asks again.`,
      );
      return undefined;
    }
  };
  return {
    find: ({ branch }) => ask(async (api, repo) => (await findPull(api, repo, branch)) ?? null),
    open: ({ id, branch }, record, policy) =>
      ask(async (api, repo) => {
        const owners = await ownersOf({ client: api, site: { repo }, book: { policy }, warnings: [] }).catch(
          () => [],
        );
        const pull = renderClosingPull(toSession({ id, record }), owners);
        return createPull(api, repo, { head: branch, base: upstream.branch, ...pull });
      }),
    async reasonsAgainst({ branch }, known) {
      if (!client || known === null) return [];
      return ask(async (api, repo) => {
        try {
          const pull = known ?? (await findPull(api, repo, branch));
          return pull ? await declineReasons(api, repo, pull) : [];
        } catch (error) {
          // A token that may not read them now will not be able to later, and must not keep the review open for good.
          if (!isRefusal(error) || ![401, 403, 404].includes(error.status)) throw error;
          notices.push(
            `The comments on ${branch} could not be read (${error.message}), so they are not in the record.`,
          );
          return [];
        }
      });
    },
    compareUrl: ({ branch }) =>
      forge ? `${forge.server}/${forge.repo}/compare/${upstream.branch}...${branch}?expand=1` : null,
  };
}

/** GITHUB_API_URL counts only for the forge that it belongs to. */
export async function apiUrl(
  { variables: { GITHUB_API_URL, GITHUB_SERVER_URL } }: Host,
  server: string,
): Promise<string> {
  const isForThisForge =
    GITHUB_API_URL !== "https://api.github.com" &&
    (GITHUB_SERVER_URL ?? server).replace(/\/$/, "") === server;
  return GITHUB_API_URL && isForThisForge ? GITHUB_API_URL.replace(/\/$/, "") : apiUrlOf(server);
}
