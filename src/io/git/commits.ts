import { promises as disk } from "node:fs";
import { dirname } from "node:path";
import { type PromiseFsClient, writeBlob, writeCommit, writeObject } from "isomorphic-git";
import { LedgerError } from "../../core/base/errors.ts";
import { writeAtomically } from "../base/files.ts";
import { complaintOf, tryGit } from "./command.ts";
import type { Signature } from "./history.ts";
import { isEnabled, type Repository } from "./repository.ts";
import { asTreeName, EMPTY_TREE, FILE_MODE, readTree, TREE_MODE, type TreeEntry } from "./trees.ts";

/** For each path: new content, an entry that git has already, or null to delete. */
export type Edits = Map<string, Uint8Array | TreeEntry | null>;

interface NewCommit {
  /** The commit whose files the edits apply to. */
  base: string | undefined;
  parents?: string[];
  edits: Edits;
  message: string;
  author?: Signature;
}

const LOOSE_OBJECT = /\/objects\/[0-9a-f]{2}\/[0-9a-f]{38}$/;

/** isomorphic-git writes in place and never flushes, so a crash could leave an empty object for good. */
const objectFs: PromiseFsClient = {
  promises: {
    ...disk,
    // git knows this prefix: fsck passes over a leftover, and gc removes it.
    writeFile: async (path: string, content: Uint8Array) =>
      writeAtomically(path, content, { mode: 0o444, temporaryPrefix: "tmp_obj_" }),
    // An object is always written anew. That repairs a damaged one, and keeps gc from pruning an old one.
    stat: (path: string) =>
      LOOSE_OBJECT.test(path)
        ? Promise.reject(Object.assign(new Error(path), { code: "ENOENT" }))
        : disk.stat(path),
  },
};

const store = ({ objectDir, commonDir }: Repository) => ({
  fs: objectFs,
  gitdir: objectDir ? dirname(objectDir) : commonDir,
});

export async function storeFile(repo: Repository, blob: Uint8Array): Promise<TreeEntry> {
  return { mode: FILE_MODE, oid: await writeBlob({ ...store(repo), blob }) };
}

/** Builds a commit from objects alone. It moves no branch, and never looks at what the user has staged. */
export async function createCommit(
  repo: Repository,
  { base, parents, edits, message, author }: NewCommit,
): Promise<string> {
  const tree = await editTree(
    repo,
    base,
    [...edits].map(([path, edit]) => [path.split("/"), edit]),
  );
  const commit = {
    tree,
    parent: parents ?? (base ? [base] : []),
    author: author ?? identity(repo, "author"),
    committer: identity(repo, "committer"),
    message,
  };
  if (!isEnabled(repo, "commit.gpgsign")) return writeCommit({ ...store(repo), commit });

  // isomorphic-git would skip the signature in silence.
  const variables = {
    ...signatureVariables("AUTHOR", commit.author),
    ...signatureVariables("COMMITTER", commit.committer),
  };
  const args = ["commit-tree", "-S", ...commit.parent.flatMap((parent) => ["-p", parent]), tree];
  const ran = await tryGit(repo, args, {
    input: message,
    variables,
    silenceMs: repo.host.interactive ? undefined : 20_000,
  });
  if (ran.ok) return ran.stdout.toString().trim();
  throw new LedgerError(
    "git",
    `commit.gpgsign is on, and signing failed, so nothing was committed: ${complaintOf(ran)}`,
    {
      hint: `Unlock the key and repeat the command, or run \`git config commit.gpgsign false\` in ${repo.root}.`,
    },
  );
}

type TreeEdit = [names: string[], edit: Uint8Array | TreeEntry | null];

async function editTree(repo: Repository, treeish: string | undefined, edits: TreeEdit[]): Promise<string> {
  const entries = new Map(await readTree(repo, treeish));
  const nested = new Map<string, TreeEdit[]>();
  for (const [[first = "", ...rest], edit] of edits) {
    const name = asTreeName(first);
    if (rest.length > 0) (nested.get(name) ?? nested.set(name, []).get(name))?.push([rest, edit]);
    else if (edit === null) entries.delete(name);
    else entries.set(name, edit instanceof Uint8Array ? await storeFile(repo, edit) : edit);
  }
  for (const [name, inner] of nested) {
    const existing = entries.get(name)?.mode === TREE_MODE ? entries.get(name)?.oid : undefined;
    const oid = await editTree(repo, existing, inner);
    if (oid !== EMPTY_TREE) entries.set(name, { mode: TREE_MODE, oid });
    else if (existing) entries.delete(name);
  }
  const sortKey = ([name, { mode }]: [string, TreeEntry]): string => (mode === TREE_MODE ? `${name}/` : name);
  const sorted = [...entries].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const object = Buffer.concat(
    sorted.flatMap(([name, { mode, oid }]) => [
      Buffer.from(`${mode} ${name}\0`, "latin1"),
      Buffer.from(oid, "hex"),
    ]),
  );
  return writeObject({ ...store(repo), type: "tree", format: "content", object });
}

/** git's identity where one is set, and else the user's name on this machine. */
export function identity(
  { host, config }: Pick<Repository, "host" | "config">,
  role: "author" | "committer",
): Signature {
  const setting = (part: string): string | undefined =>
    (
      host.variables[`GIT_${role}_${part}`.toUpperCase()] ||
      config.get(`${role}.${part}`) ||
      config.get(`user.${part}`)
    )
      ?.replace(/[<>\n]/g, "")
      .trim();
  return {
    name: setting("name") || host.user,
    email: setting("email") || `${host.user}@${host.hostname}`,
    timestamp: Math.floor(host.now() / 1000),
    timezoneOffset: new Date(host.now()).getTimezoneOffset(),
  };
}

export function signatureDate({ timestamp, timezoneOffset }: Signature): string {
  const minutes = Math.abs(timezoneOffset);
  return `${timestamp} ${timezoneOffset > 0 ? "-" : "+"}${String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0")}`;
}

function signatureVariables(role: string, signature: Signature): Record<string, string> {
  return {
    [`GIT_${role}_NAME`]: signature.name,
    [`GIT_${role}_EMAIL`]: signature.email,
    [`GIT_${role}_DATE`]: `@${signatureDate(signature)}`,
  };
}
