import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, uuid } from "./sandbox.js";

export const REFS = "refs/sessledger/machines/";
export const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

/** The variables that give every command, and every hook in a pane, another host name. */
export const asMachine = (name) => ({
  NODE_OPTIONS: `--require ${join(PROJECT, "test/support/as-machine.cjs")}`,
  TEST_MACHINE: JSON.stringify({
    name,
    id: Buffer.from(name).toString("hex").padEnd(32, "0"),
    boot: `boot-${name}`,
    bootedAt: Date.now() - 3_600_000,
  }),
});

export const onBoard = (n, name, fields = {}) => ({
  session_id: uuid(n),
  harness: "claude",
  pane: `${name}:0.0`,
  state: "idle",
  ...fields,
});

export const boardOf = (machine, sessions, fields = {}) => ({
  format: 1,
  machine,
  at: ago(1),
  release: "1.0.0",
  obey: [],
  broken: [],
  sessions,
  ...fields,
});

/** Writes a board into a repository with plain git, and gives its commit. `content` may be any text. */
export function putBoard(repository, key, content, file = "board.json") {
  const store = (args, input) =>
    execFileSync("git", args, {
      cwd: repository.dir,
      env: { PATH: process.env.PATH },
      input,
      encoding: "utf8",
    }).trim();
  const blob = store(
    ["hash-object", "-w", "--stdin"],
    typeof content === "string" ? content : JSON.stringify(content),
  );
  const commit = repository.git(
    "commit-tree",
    "-m",
    "board",
    store(["mktree"], `100644 blob ${blob}\t${file}\n`),
  );
  repository.git("update-ref", REFS + key, commit);
  return commit;
}

/** The boards of a repository, by machine. */
export function boardsOn(repository) {
  const refs = repository.git("for-each-ref", "--format=%(refname)", REFS).split("\n").filter(Boolean);
  return Object.fromEntries(
    refs.map((ref) => {
      const board = JSON.parse(repository.git("show", `${ref}:board.json`));
      return [board.machine, { ...board, ref }];
    }),
  );
}

/** Every file under a folder, with its size. */
export function filesUnder(folder) {
  const sizes = readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((path) => {
    const stats = statSync(join(folder, path));
    return stats.isFile() ? [[path, stats.size]] : [];
  });
  return Object.fromEntries(sizes);
}
