import { git } from "./command.ts";
import { createCommit, type Edits, identity, signatureDate } from "./commits.ts";
import { isEnabled, type Repository } from "./repository.ts";
import { FILE_MODE, readRequired } from "./trees.ts";

/** fast-import needs a branch to build on. It is reset before the end, so it is never written. */
const SCRATCH_REF = "refs/sessledger/batch";

const quoted = (path: string): string =>
  `"${path.replace(/["\\\n]/g, (one) => (one === "\n" ? "\\n" : `\\${one}`))}"`;
const data = (bytes: Uint8Array): (string | Uint8Array)[] => [`data ${bytes.length}\n`, bytes, "\n"];

/** A chain of commits in one pack, with one flush in place of a dozen for each. Gives the last, and moves no branch. */
export async function createCommits(
  repo: Repository,
  base: string | undefined,
  commits: { edits: Edits; message: string }[],
): Promise<string | undefined> {
  if (commits.length < 2 || isEnabled(repo, "commit.gpgsign")) {
    let tip = base;
    for (const commit of commits) tip = await createCommit(repo, { base: tip, ...commit });
    return tip;
  }
  const signatures = (["author", "committer"] as const).map((role) => {
    const signature = identity(repo, role);
    return `${role} ${signature.name} <${signature.email}> ${signatureDate(signature)}\n`;
  });
  const stream = commits.flatMap(({ edits, message }, index) => [
    `commit ${SCRATCH_REF}\nmark :${index + 1}\n${signatures.join("")}`,
    ...data(Buffer.from(message)),
    index === 0 && base ? `from ${base}\n` : "",
    ...[...edits].flatMap(([path, edit]) => {
      if (edit instanceof Uint8Array) return [`M ${FILE_MODE} inline ${quoted(path)}\n`, ...data(edit)];
      return edit ? `M ${edit.mode} ${edit.oid} ${quoted(path)}\n` : `D ${quoted(path)}\n`;
    }),
    "\n",
  ]);
  stream.push(`get-mark :${commits.length}\nreset ${SCRATCH_REF}\n\ndone\n`);
  return (await fastImport(repo, stream)).trim();
}

/** A commit of a history that is being rewritten, and the paths to take out of it. */
export interface Rewrite {
  oid: string;
  parents: string[];
  without: string[];
}

/**
 * Copies commits, given parents first, and returns the new hash of each. A copy keeps its names, times and message
 * and loses its signature, so every clone makes the very same copy. It moves no branch.
 */
export async function rewriteCommits(repo: Repository, commits: Rewrite[]): Promise<Map<string, string>> {
  if (commits.length === 0) return new Map();
  const marks = new Map(commits.map(({ oid }, index) => [oid, `:${index + 1}`]));
  const stream: (string | Uint8Array)[] = ["feature date-format=raw-permissive\n"];
  for (const { oid, parents, without } of commits) {
    const raw = await readRequired(repo, oid);
    const end = raw.indexOf("\n\n");
    const headers = raw.toString("latin1", 0, end).split("\n");
    const kept = headers.filter((line) => /^(?:author|committer|encoding) /.test(line));
    stream.push(
      `reset ${SCRATCH_REF}\ncommit ${SCRATCH_REF}\nmark ${marks.get(oid)}\n`,
      Buffer.from(`${kept.join("\n")}\n`, "latin1"),
      ...data(raw.subarray(end + 2)),
      ...parents.map((parent, at) => `${at === 0 ? "from" : "merge"} ${marks.get(parent) ?? parent}\n`),
      `M 040000 ${headers[0]?.slice("tree ".length)} ""\n`,
      ...without.map((path) => `D ${quoted(path)}\n`),
      `\nget-mark ${marks.get(oid)}\n`,
    );
  }
  stream.push(`reset ${SCRATCH_REF}\n\ndone\n`);
  const hashes = (await fastImport(repo, stream)).split("\n");
  return new Map(commits.map(({ oid }, index) => [oid, hashes[index] ?? oid]));
}

function fastImport(repo: Repository, stream: (string | Uint8Array)[]): Promise<string> {
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  // Ids that differ in letter case are the writer's business, so git must not fold paths.
  const settings = [
    "-c",
    "fastimport.unpackLimit=1",
    "-c",
    "core.ignoreCase=false",
    "-c",
    "pack.compression=1",
  ];
  return git(repo, [...settings, "fast-import", "--quiet", "--done"], { input });
}
