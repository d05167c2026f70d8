import type { Host } from "../base/host.ts";
import { run } from "../base/run.ts";
import { deadlineMs, NO_PROMPTS } from "./remote.ts";

export type Visibility = "public" | "private" | "unknown";

/** What git needs to find a server and trust it. Any other variable could bring credentials. */
const ALLOWED =
  /^(?:PATH|GIT_EXEC_PATH|(?:https?|all|no)_proxy|GIT_SSL_CA(?:INFO|PATH)|(?:NIX_)?SSL_CERT_(?:FILE|DIR)|CURL_CA_BUNDLE)$/i;
const REFUSED = /could not read Username|Authentication failed|error: 40[13]|not found|not exported/i;
const LONGEST_WAIT_MS = 10_000;

/** Reads a repository as a stranger would: with no config, and so no helper or header, no netrc and no prompt. */
export async function visibilityOf(host: Host, url: string): Promise<Visibility> {
  const ran = await run(host, "git", ["ls-remote", "--", url, "HEAD"], {
    cwd: "/",
    variables: {
      ...Object.fromEntries(Object.entries(host.variables).filter(([name]) => ALLOWED.test(name))),
      ...NO_PROMPTS,
      // Without any HOME, curl would look up the user's real one for its netrc.
      HOME: "/dev/null",
      GIT_DIR: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      LC_ALL: "C",
    },
    silenceMs: Math.min(LONGEST_WAIT_MS, deadlineMs(host.variables)),
  });
  if (ran.ok) return "public";
  return REFUSED.test(ran.stderr) ? "private" : "unknown";
}
