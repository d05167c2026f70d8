import { unescape } from "node:querystring";
import type { Variables } from "../base/host.ts";

interface Token {
  value: string;
  /** It was set for GitHub in general, and the user's own credentials may work where it does not. */
  ambient: boolean;
}

function hostOfUrl(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? new URL(url).host : undefined;
}

/** The token for a forge. One that was meant for GitHub is never sent to another host. */
export function tokenFor(variables: Variables, url: string): Token | undefined {
  if (variables.SESSLEDGER_TOKEN) return { value: variables.SESSLEDGER_TOKEN.trim(), ambient: false };
  const value = (variables.GH_TOKEN || variables.GITHUB_TOKEN)?.trim();
  const named = [variables.GITHUB_SERVER_URL, variables.GITHUB_API_URL].flatMap(
    // On ghe.com the API has a host of its own, which stands for its site.
    (one) => hostOfUrl(one)?.replace(/^api\.(?=[\w-]+\.ghe\.com$)/, "") ?? [],
  );
  const hosts =
    named.length === 0 || named.includes("api.github.com") ? ["github.com", "api.github.com"] : named;
  return value && hosts.includes(hostOfUrl(url) ?? "") ? { value, ambient: true } : undefined;
}

/** Takes the credentials out of an HTTP URL, so that they reach neither git's config nor its arguments. */
export function splitCredentials(url: string): { url: string; secret?: string } {
  const [, scheme, user = "", password, rest] = /^(https?:\/\/)([^/:]*)(?::([^/]*))?@(.*)$/i.exec(url) ?? [];
  // A short name with no password is only a user name.
  if (!scheme || (password === undefined && user.length < 20)) return { url };
  return {
    url: scheme + rest,
    secret: unescape(password && password !== "x-oauth-basic" ? password : user),
  };
}
