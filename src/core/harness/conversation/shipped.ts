// What a shell command published, and which issues it touched. The proof is what the tool prints on success, or
// else the exit status where that is the step's own.
import { asText, parseObject } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import type { ShellCommand } from "./shell.ts";

export interface Published {
  registry: string;
  name: string;
  version: string;
}

/** Without `repo` it is the repository of the folder, if that has only one. */
export interface TouchedIssue {
  repo?: string;
  number: string;
  folder?: string;
  /** Set for a pull request: the session's part in it. One that was only `read` gets no back-link. */
  role?: "opened" | "updated" | "read";
  title?: string;
}

/** A cheap test that spares most commands the parsing. */
export const MAY_SHIP = /\b(?:gh|publish|upload|dput|reprepro|gem)\b/;

interface Publisher {
  registry: string;
  command: RegExp;
  /** Printed only on success. The groups are the name and the version, as in `attempted`. */
  proof?: RegExp;
  /** In the command or its output, whether it succeeds or not. It counts on the exit status, or on `success`. */
  attempted?: RegExp;
  success?: RegExp;
}

const PYTHON_FILE =
  /(?<![\w.-])([A-Za-z][\w.]*(?:-[A-Za-z][\w.]*)*)-(\d[\w.+!]*?)(?:-[\w.-]+\.whl|\.tar\.gz)/g;
const DEBIAN_FILE = /(?<![\w.+-])([a-z0-9][a-z0-9.+-]+)_(\d[\w.+~:-]*?)_[a-z0-9]+\.(?:deb|changes)\b/g;

const PUBLISHERS: Publisher[] = [
  {
    registry: "npm",
    command: /^(?:npm|pnpm|bun)(?: \S+){0,6}? publish\b/,
    proof: /^(?: ?\+|✅ Published package) (@?[\w./-]+)@(\d[\w.+-]*)\r?$/gm,
  },
  {
    registry: "pypi",
    command: /^(?:(?:python[\d.]* -m |pipx run )?twine upload|(?:uv|poetry|hatch|flit|pdm) publish)\b/,
    proof: /^https:\/\/(?:test\.)?pypi\.org\/project\/([\w.-]+)\/(\d[\w.+!]*)\/?\r?$/gm,
    attempted: PYTHON_FILE,
  },
  {
    registry: "cargo",
    command: /^cargo(?: \+\S+)? publish\b/,
    proof: /^ *(?:Uploaded|Published) ([\w-]+) v(\d[\w.+-]*) (?:to|at) registry/gm,
    attempted: /^ *Uploading ([\w-]+) v(\d[\w.+-]*)/gm,
  },
  {
    registry: "apt",
    command: /^(?:dput|deb-s3 upload|reprepro(?: \S+){0,6}? include(?:deb)?)\b/,
    attempted: DEBIAN_FILE,
    success: /^Successfully uploaded packages/m,
  },
  {
    registry: "github",
    command: /^gh release create\b/,
    // A draft's address has no tag.
    proof: /^https:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/releases\/tag\/(?!untagged-)(\S+)\r?$/gm,
  },
  {
    registry: "rubygems",
    command: /^gem push\b/,
    proof: /^Successfully registered gem: ([\w.-]+) \((\d[\w.]*)\)/gm,
  },
];
const REHEARSAL = /\(dry[- ]run\)|due to dry run|Simulated upload/i;
const NOTHING_NEW = /already (?:exists|been uploaded|registered)|Skipping/i;
/** The end of an output says how it went, and the patterns above are not made for megabytes. */
const MAX_OUTPUT = 20_000;

export function publishedBy(steps: ShellCommand[], whole: string, ok: boolean): Published[] {
  const output = whole.slice(-MAX_OUTPUT);
  return steps.flatMap(({ words, decidesStatus }) => {
    const line = words.join(" ").slice(0, 2000);
    const publisher = PUBLISHERS.find(({ command }) => command.test(line));
    if (!publisher || / (?:--dry-run|--simulate|--check-only)\b/.test(line) || REHEARSAL.test(output)) {
      return [];
    }
    const { proof, attempted, success } = publisher;
    const succeeded = ((ok && decidesStatus) || success?.test(output)) && !NOTHING_NEW.test(output);
    const proven = proof ? [...output.matchAll(proof)] : [];
    const names = `${words.map(lastSegment).join(" ").slice(0, 2000)}\n${output}`;
    const matches = proven.length === 0 && attempted && succeeded ? [...names.matchAll(attempted)] : proven;
    const registry =
      publisher.registry === "pypi" && /test\.?pypi/.test(line + output) ? "testpypi" : publisher.registry;
    return matches.map(([, name = "", version = ""]) => ({ registry, name, version }));
  });
}

const ADDRESS = "https?://[^/\\s]+/([^/\\s]+/[^/\\s]+)/(?:pull|issues)/([1-9]\\d*)";
const PRINTED: Record<string, RegExp> = {
  create: new RegExp(`^${ADDRESS}\\r?$`, "gm"),
  edit: new RegExp(`^${ADDRESS}\\r?$`, "gm"),
  comment: new RegExp(`^${ADDRESS}#issuecomment-\\d+\\r?$`, "gm"),
  close: /^(?:✓ )?Closed (?:issue|pull request) ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
  merge: /^(?:✓ )?(?:Squashed and m|Rebased and m|M)erged pull request ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
  review: /^(?:✓ )?(?:Approved|Reviewed|Requested changes to) pull request ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
};

/** gh prints the address of the pull request that stands in the way of a new one. */
const OPENED_EARLIER = /pull request[^\n]* already exists:\s*\S+/g;

const READS = ["view", "diff", "checkout"];
const PRINTED_TITLE = /^title:\s+(.+)|"title": ?("(?:[^"\\]|\\.)*")/m;

export function issuesTouchedBy(steps: ShellCommand[], output: string, ok: boolean): TouchedIssue[] {
  const calls = steps.filter(
    ({ words: [program, noun] }) => program === "gh" && (noun === "pr" || noun === "issue"),
  );
  return calls.flatMap((step): TouchedIssue[] => {
    const { words, decidesStatus } = step;
    const [, noun, verb = ""] = words;
    if (noun === "pr" && READS.includes(verb)) {
      return ok
        ? pullRequestRead(step, verb === "view" && calls.length === 1 ? output.slice(0, MAX_OUTPUT) : "")
        : [];
    }
    const pattern = Object.hasOwn(PRINTED, verb) && PRINTED[verb];
    if (!pattern || words.includes("--dry-run")) return [];
    const printed = [...output.replace(OPENED_EARLIER, "").matchAll(pattern)].map(
      ([, repo, number = ""]) => ({ repo, number }),
    );
    // Away from a terminal gh says nothing of a merge or a review.
    const isSilentSuccess =
      verb !== "create" && ok && decidesStatus && !/already (?:closed|merged)/.test(output);
    const touched = printed.length === 0 && isSilentSuccess ? namedIn(step) : printed;
    if (noun !== "pr") return touched;
    // A title that the shell puts together is not known.
    const title = touched.length === 1 && valueOf(words, "-t", "--title")?.replace(/^.*\$[({A-Z].*$/s, "");
    return touched.map((one) => ({
      ...one,
      role: verb === "create" ? "opened" : "updated",
      title: title || undefined,
    }));
  });
}

function valueOf(words: string[], short: string, long: string): string | undefined {
  const at = words.findIndex((word) => word === short || word === long);
  const joined = words.find(
    (word) => word.startsWith(`${long}=`) || (word.startsWith(short) && !word.includes(" ")),
  );
  return at >= 0 ? words[at + 1] : joined?.slice((joined.startsWith(long) ? `${long}=` : short).length);
}

/** The issue that a command names, by its number or its address. */
function namedIn({ words, folder }: ShellCommand): TouchedIssue[] {
  const target = words[3] ?? "";
  const [, inAddress, number = /^#?([1-9]\d*)$/.exec(target)?.[1]] =
    new RegExp(`^${ADDRESS}`).exec(target) ?? [];
  return number ? [{ repo: inAddress ?? valueOf(words, "-R", "--repo"), number, folder }] : [];
}

/** Without a number `gh pr view` shows the branch's own, and only its output says which that is. */
function pullRequestRead(step: ShellCommand, output: string): TouchedIssue[] {
  const [, line, quoted] = PRINTED_TITLE.exec(output) ?? [];
  const title = line ?? asText(parseObject(`{"title":${quoted}}`)?.title);
  const number = /(?:^number:\s+|"number": ?)([1-9]\d*)/m.exec(output)?.[1];
  const shown = number ? [{ repo: valueOf(step.words, "-R", "--repo"), number, folder: step.folder }] : [];
  return [...namedIn(step), ...shown].slice(0, 1).map((one) => ({ ...one, role: "read", title }));
}
