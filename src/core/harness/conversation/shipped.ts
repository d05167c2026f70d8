// What a shell command published, and which issues it touched. The proof is what the tool prints on success, or
// else the exit status where that is the step's own.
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
    proof: /^ ?\+ (@?[\w./-]+)@(\d[\w.+-]*)\r?$/gm,
  },
  {
    registry: "pypi",
    command:
      /^(?:(?:python[\d.]* -m |uv run |pipx run )?twine upload|(?:uv|poetry|hatch|flit|pdm) publish)\b/,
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
  comment: new RegExp(`^${ADDRESS}#issuecomment-\\d+\\r?$`, "gm"),
  close: /^(?:✓ )?Closed (?:issue|pull request) ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
  merge: /^(?:✓ )?(?:Squashed and m|Rebased and m|M)erged pull request ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
  review: /^(?:✓ )?(?:Approved|Reviewed|Requested changes to) pull request ([\w.-]+\/[\w.-]+)#([1-9]\d*)/gm,
};

export function issuesTouchedBy(steps: ShellCommand[], output: string, ok: boolean): TouchedIssue[] {
  return steps.flatMap(({ words, folder, decidesStatus }): TouchedIssue[] => {
    const [program, noun = "", verb = "", target = ""] = words;
    const pattern =
      program === "gh" && /^(?:pr|issue)$/.test(noun) && Object.hasOwn(PRINTED, verb) && PRINTED[verb];
    if (!pattern || /already (?:exists|closed|merged)/.test(output) || words.includes("--dry-run")) return [];
    const printed = [...output.matchAll(pattern)].map(([, repo, number = ""]) => ({ repo, number }));
    // Away from a terminal gh says nothing of a merge or a review.
    if (printed.length > 0 || verb === "create" || !ok || !decidesStatus) return printed;
    const [, inAddress, number = /^#?([1-9]\d*)$/.exec(target)?.[1]] =
      new RegExp(`^${ADDRESS}`).exec(target) ?? [];
    const named = /(?:^| )(?:-R ?|--repo[ =])(\S+)/.exec(
      words.filter((word) => !word.includes(" ")).join(" "),
    )?.[1];
    return number ? [{ repo: inAddress ?? named, number, folder }] : [];
  });
}
