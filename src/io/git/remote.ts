import { atMost, oneLine } from "../../core/base/text.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import type { Variables } from "../base/host.ts";
import type { Ran } from "../base/run.ts";
import { complaintOf, tryGit } from "./command.ts";
import type { Repository } from "./repository.ts";
import { tokenFor } from "./tokens.ts";

export type RemoteFault =
  | "behind"
  | "locked"
  | "sha256"
  | "protected"
  | "secret"
  | "workflow"
  | "refused"
  | "credentials"
  | "host-key"
  | "timeout"
  | "disk"
  | "unreachable";

export interface RemoteFailure {
  fault: RemoteFault;
  complaint: string;
}

const DEFAULT_DEADLINE_SECONDS = 30;

const FAULTS: [RemoteFault, RegExp][] = [
  ["disk", /No space left|Disk quota exceeded/],
  ["workflow", /without .?workflows?.? (?:scope|permission)/i],
  // GH013 stands for any rule of the repository, so this one is told by its words.
  ["secret", /Push cannot contain secrets|GH009/i],
  ["protected", /protected branch|GH006|GH013|not allowed to (?:force )?push/i],
  ["sha256", /mismatched algorithms|does not support this repository's (?:hash algorithm|object format)/],
  // git words a held lock much as it does a lost race, so this comes first.
  ["locked", /cannot lock references|\.lock': File exists/],
  [
    "behind",
    /\[rejected\]|cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference already exists|unable to update local ref/i,
  ],
  ["refused", /\[remote rejected\]/],
  ["host-key", /Host key verification failed/],
  [
    "credentials",
    /Authentication failed|could not read (?:Username|Password)|Permission (?:denied \(|to .* denied)|error: 40[13]|Repository not found/i,
  ],
];

// Nothing may wait for a person. An empty GIT_ASKPASS also overrides core.askPass and SSH_ASKPASS.
export const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

export function deadlineMs({ SESSLEDGER_TIMEOUT }: Variables): number {
  return 1000 * (Number(SESSLEDGER_TIMEOUT) > 0 ? Number(SESSLEDGER_TIMEOUT) : DEFAULT_DEADLINE_SECONDS);
}

/** The token travels in git's environment, as a header for this one server: not in a file, nor in an argument. */
function authorisation(variables: Variables, url: string, token: string): Variables {
  const at = Number(variables.GIT_CONFIG_COUNT) || 0;
  const key = `http.${new URL(url).origin}/.extraheader`;
  return {
    GIT_CONFIG_COUNT: String(at + 2),
    // The empty value drops a header that a checkout step has stored.
    [`GIT_CONFIG_KEY_${at}`]: key,
    [`GIT_CONFIG_VALUE_${at}`]: "",
    [`GIT_CONFIG_KEY_${at + 1}`]: key,
    [`GIT_CONFIG_VALUE_${at + 1}`]: `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`,
  };
}

function failureOf(ran: Ran): RemoteFailure | undefined {
  if (ran.ok) return undefined;
  const fault = ran.timedOut
    ? "timeout"
    : (FAULTS.find(([, pattern]) => pattern.test(ran.stderr))?.[0] ?? "unreachable");
  return { fault, complaint: (fault === "secret" && secretsFound(ran.stderr)) || complaintOf(ran) };
}

/** The kinds, places and links in GitHub's report, which is so long that a plain complaint would end before them. */
function secretsFound(stderr: string): string {
  const parts = stderr.matchAll(
    /^remote: +(?:—+ ([^—\n]+?) —+|(?:- )?(path: .+?)|(https:\/\/\S+\/unblock-secret\/\w+))\s*$/gm,
  );
  // A link is left whole: its end is random, and would be masked.
  const told = [...parts].map(([, kind, place, link]) => link ?? oneLine(maskText(kind ?? place ?? "")));
  return atMost(
    12,
    told.filter((part, at) => part !== told[at - 1]),
    "",
  ).join(" · ");
}

async function overNetwork(repo: Repository, remote: string, args: string[]): Promise<Ran> {
  const { variables, interactive } = repo.host;
  const url = repo.config.get(`remote.${remote}.url`) ?? remote;
  const token = /^https?:\/\//i.test(url) && URL.canParse(url) ? tokenFor(variables, url) : undefined;
  const attempt = (extra: Variables): Promise<Ran> =>
    tryGit(
      repo,
      args,
      interactive
        ? { variables: extra }
        : { variables: { ...NO_PROMPTS, ...extra }, silenceMs: deadlineMs(variables) },
    );
  if (!token) return attempt({});
  const ran = await attempt(authorisation(variables, url, token.value));
  if (token.ambient && failureOf(ran)?.fault === "credentials") return attempt({});
  return { ...ran, stderr: ran.stderr.replaceAll(token.value, "[masked token]") };
}

// --progress keeps a slow transfer from looking like a hung one.
const FETCH = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];

export async function fetchBranches(repo: Repository, remote: string): Promise<RemoteFailure | undefined> {
  return failureOf(
    await overNetwork(repo, remote, [
      ...FETCH,
      "--prune",
      "--",
      remote,
      `+refs/heads/*:refs/remotes/${remote}/*`,
    ]),
  );
}

/** Brings one commit into a checkout, with `depth` commits of its history if the checkout is shallow. */
export async function fetchCommit(
  repo: Repository,
  remote: string,
  commit: string,
  depth: number | undefined,
): Promise<void> {
  await overNetwork(repo, remote, [...FETCH, ...(depth ? [`--depth=${depth}`] : []), "--", remote, commit]);
}

/** Brings commits that need have nothing in common with the clone's. No ref moves, whatever the remote's refspecs say. */
export async function fetchObjects(
  repo: Repository,
  remote: string,
  commits: string[],
): Promise<RemoteFailure | undefined> {
  const alone = ["--no-prune", "--no-filter", "--no-write-commit-graph"];
  const args = ["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, ...alone, "--", remote, ...commits];
  return failureOf(await overNetwork(repo, remote, args));
}

const PUSH_OPTIONS = ["--progress", "--no-follow-tags", "--recurse-submodules=no"];

/** Never forces. An empty `commit` deletes the branch. */
export async function push(
  repo: Repository,
  remote: string,
  commit: string,
  branch: string,
  { dryRun = false } = {},
): Promise<RemoteFailure | undefined> {
  const args = [
    "push",
    ...(dryRun ? ["--dry-run"] : []),
    ...PUSH_OPTIONS,
    "--",
    remote,
    `${commit}:refs/heads/${branch}`,
  ];
  return failureOf(await overNetwork(repo, remote, args));
}

/** A branch of the remote, with the commit that it is known to have and its new one. An empty `to` deletes it. */
export interface Replacement {
  branch: string;
  from: string;
  to: string;
}

/** Forces all of the branches or none, and only if nobody has moved one of them. */
export async function replaceBranches(
  repo: Repository,
  remote: string,
  replacements: Replacement[],
): Promise<RemoteFailure | undefined> {
  if (replacements.length === 0) return undefined;
  const args = [
    "push",
    ...(replacements.length > 1 ? ["--atomic"] : []),
    ...replacements.map(({ branch, from }) => `--force-with-lease=refs/heads/${branch}:${from}`),
    ...PUSH_OPTIONS,
    "--",
    remote,
    ...replacements.map(({ branch, to }) => `${to}:refs/heads/${branch}`),
  ];
  return failureOf(await overNetwork(repo, remote, args));
}

/** Forces one ref that is no branch, and with `from` only if it has not moved. An empty `to` deletes it. */
export async function replaceRef(
  repo: Repository,
  remote: string,
  { ref, from, to }: { ref: string; from?: string; to: string },
): Promise<RemoteFailure | undefined> {
  // By its URL: given a remote's name, git would note the commit in any local ref that a fetch refspec maps this one to.
  const url =
    repo.config.get(`remote.${remote}.pushurl`) ?? repo.config.get(`remote.${remote}.url`) ?? remote;
  const force = from === undefined ? "--force" : `--force-with-lease=${ref}:${from}`;
  const proxy = repo.config.get(`remote.${remote}.proxy`);
  const host = proxy
    ? { ...repo.host, variables: { ...repo.host.variables, http_proxy: proxy, https_proxy: proxy } }
    : repo.host;
  return failureOf(
    await overNetwork({ ...repo, host }, url, ["push", force, ...PUSH_OPTIONS, "--", url, `${to}:${ref}`]),
  );
}

/** The remote's refs under a prefix, without it, each with its object. */
export async function listRemoteRefs(
  repo: Repository,
  remote: string,
  prefix: string,
): Promise<Map<string, string> | RemoteFailure> {
  const ran = await overNetwork(repo, remote, ["ls-remote", "--refs", "--", remote, `${prefix}*`]);
  const refs = [...ran.stdout.toString().matchAll(/^([0-9a-f]{40})\t(.+)$/gm)].flatMap(
    ([, oid = "", ref = ""]): [string, string][] =>
      ref.startsWith(prefix) ? [[ref.slice(prefix.length), oid]] : [],
  );
  return failureOf(ran) ?? new Map(refs);
}

export async function defaultBranchOf(repo: Repository, remote: string): Promise<string | undefined> {
  const { stdout } = await overNetwork(repo, remote, ["ls-remote", "--symref", "--", remote, "HEAD"]);
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(stdout.toString())?.[1];
}

export async function remoteTip(
  repo: Repository,
  remote: string,
  branch: string,
): Promise<string | undefined> {
  const { stdout } = await overNetwork(repo, remote, ["ls-remote", "--", remote, `refs/heads/${branch}`]);
  return /^[0-9a-f]{40}(?=\t)/.exec(stdout.toString())?.[0];
}
