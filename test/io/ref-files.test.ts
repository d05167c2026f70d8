import { expect, it } from "vitest";
import { readRefFiles } from "../../src/io/git/ref-files.ts";
import { sandbox } from "../support/sandbox.js";

const PREFIXES = ["refs/heads", "refs/remotes"];

it("reads loose, packed and symbolic refs as git does, and leaves anything odd to git", () => {
  const box = sandbox();
  box.git("init", "-q", "-b", "main", "repo");
  const repo = box.folder("repo");
  const read = () =>
    readRefFiles({ gitDir: repo.at(".git"), commonDir: repo.at(".git"), config: new Map() }, PREFIXES);
  const commit = (message) => repo.git("commit", "-q", "--allow-empty", "-m", message);
  expect(read()).toBeUndefined();
  for (const step of [
    () => commit("First"),
    () =>
      ["refs/heads/a/b/é", "refs/remotes/origin/main", "refs/tags/v1"].map((name) =>
        repo.git("update-ref", name, "HEAD"),
      ),
    () => repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main"),
    () => repo.git("pack-refs", "--all"),
    () => commit("Newer than the packed ref"),
    () => repo.git("update-ref", "-d", "refs/heads/a/b/é"),
    () => repo.write(".git/refs/heads/main.lock", ""),
  ]) {
    step();
    const listed = repo.git("for-each-ref", "--format=%(refname) %(objectname)", ...PREFIXES).split("\n");
    expect([read().current, [...read().all]]).toEqual([
      "refs/heads/main",
      listed.map((line) => line.split(" ")),
    ]);
  }
  repo.write(".git/refs/heads/cut-short", "");
  expect(read()).toBeUndefined();
});
