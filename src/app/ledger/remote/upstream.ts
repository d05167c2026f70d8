import { type ForgeRepo, isAlias, parseRemoteUrl } from "../../../core/text/references/repo-name.ts";
import { readRefs } from "../../../io/git/refs.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { sshHostName } from "../../../io/git/ssh-host.ts";

export const SEEN_PREFIX = "refs/sessledger/seen/";

export interface Upstream {
  remote: string;
  url: string;
  /** The branch's name on the remote. */
  branch: string;
  tracking: string;
  /** The remote's tip as sync last accepted it. The user's own `git fetch` does not move this ref. */
  seen: string;
  /** A function, since finding it may start `ssh`. */
  forge(): ForgeRepo | undefined;
}

export function upstreamOf(repo: Repository, localBranch: string | undefined): Upstream | undefined {
  const { config } = repo;
  const remotes = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remote = [
    config.get(`branch.${localBranch}.remote`),
    "origin",
    remotes.length === 1 && remotes[0],
  ].find((name) => name && remotes.includes(name));
  if (!remote) return undefined;
  const branch =
    config.get(`branch.${localBranch}.merge`)?.replace("refs/heads/", "") ?? localBranch ?? "main";
  const url = config.get(`remote.${remote}.url`) ?? "";
  return {
    remote,
    url,
    branch,
    tracking: `refs/remotes/${remote}/${branch}`,
    seen: `${SEEN_PREFIX}${remote}/${branch}`,
    forge: () => forgeBehind(repo, url),
  };
}

export const currentUpstream = async (repo: Repository): Promise<Upstream | undefined> =>
  upstreamOf(repo, (await readRefs(repo)).branch);

export function forgeOf(upstream: Upstream | undefined): ForgeRepo | undefined {
  return upstream?.forge();
}

function forgeBehind({ host, config }: Repository, url: string): ForgeRepo | undefined {
  const parse = (text: string) => parseRemoteUrl(text, (name) => sshHostName(host, name));
  const written = parse(url);
  // An `insteadOf` for a real host leads to a mirror or another protocol, and the web site stays the same.
  if (written && !isAlias(new URL(written.server).hostname)) return written;
  const [longest] = [...config]
    .flatMap(([key, short]) => {
      const base = /^url\.(.+)\.insteadof$/.exec(key)?.[1];
      return base && url.startsWith(short) ? [{ base, short }] : [];
    })
    .toSorted((a, b) => b.short.length - a.short.length);
  return (longest && parse(longest.base + url.slice(longest.short.length))) ?? written;
}
