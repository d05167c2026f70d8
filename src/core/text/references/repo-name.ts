const OWNER_SOURCE = "[A-Za-z0-9_][\\w-]{0,38}";
const NAME_SOURCE = "[\\w.-]{1,100}";
const REPO = new RegExp(`^${OWNER_SOURCE}/(?!\\.{1,2}$)${NAME_SOURCE}$`);

export function isRepoName(text: unknown): text is string {
  return typeof text === "string" && REPO.test(text);
}

export interface ForgeRepo {
  /** The web address of the forge, without credentials. */
  server: string;
  /** `owner/repo` */
  repo: string;
}

/** The host that an SSH configuration gives for a name. */
export type HostLookup = (name: string) => string | undefined;

/** `gh` or `github.com-work`, as against a name that could be a domain. */
export const isAlias = (host: string): boolean => !/\.(?:[a-z]+|xn--[a-z\d-]+|\d+)$|\]$/i.test(host);

function gitHubSite(host: string): string | undefined {
  if (/^(?:[\w-]+\.)?github\.com$/.test(host)) return "github.com";
  return /^(?:ssh\.)?([\w-]+\.ghe\.com)$/.exec(host)?.[1];
}

/** The web host behind the host of an SSH remote. */
function siteOfSshHost(written: string, lookUp: HostLookup | undefined): string {
  const name = written.toLowerCase();
  const known = gitHubSite(name);
  if (known) return known;
  const real = lookUp?.(written)?.toLowerCase() ?? name;
  // The usual name for a second account. It is no domain, and this guess can lead nowhere but to GitHub.
  if (real === name) return /^github\.com[-_][\w-]+$/.test(name) ? "github.com" : name;
  // A domain that is mapped to an address or a tunnel is still the name of its web site.
  return gitHubSite(real) ?? (isAlias(name) ? real : name);
}

/** Reads an HTTP, SSH or scp-style remote. A path names no forge. */
export function parseRemoteUrl(url: string, lookUp?: HostLookup): ForgeRepo | undefined {
  const asUrl = url.includes("://") ? url : url.replace(/^([^/:]{2,}):\/?/, "ssh://$1/");
  if (!/^(?:https?|ssh|git|git\+ssh):\/\//i.test(asUrl) || !URL.canParse(asUrl)) return undefined;
  const { protocol, origin, hostname, pathname } = new URL(asUrl);
  const segments = pathname.replace(/(?:\.git)?\/*$/, "").split("/");
  const repo = segments.slice(-2).join("/");
  if (!isRepoName(repo)) return undefined;
  if (!protocol.startsWith("http")) return { server: `https://${siteOfSshHost(hostname, lookUp)}`, repo };
  if (hostname === "www.github.com") return { server: "https://github.com", repo };
  return { server: origin + segments.slice(0, -2).join("/"), repo };
}

/** Which forge a work repository is on, since two may each have an `acme/api`. An SSH alias does not say. */
export function hostOfRemote(url: string): string | undefined {
  const server = repoOfRemote(url) && parseRemoteUrl(url)?.server;
  const host = server && URL.canParse(server) ? new URL(server).hostname : undefined;
  return host && !isAlias(host) ? host.replace(/^(?:www|(?:alt)?ssh)\./, "") : undefined;
}

/** The `owner/repo` of a work repository. A longer path, as of a GitLab subgroup, has none: its end names another repository. */
export function repoOfRemote(url: string): string | undefined {
  const repo = parseRemoteUrl(url)?.repo;
  const path = url.replace(/^[^/]*:\/\/[^/]*\/|^[^/]*:\/?/, "").replace(/(?:\.git)?\/*$/, "");
  return path === repo ? repo : undefined;
}
