import { chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { expect, it, onTestFailed } from "vitest";
import { seeded } from "../support/sandbox.js";
import { COMMIT, takeSteps, workRepository } from "../support/work-repository.js";

const SEED = Number(process.env.SESSLEDGER_TEST_SEED ?? 1);
const TREES = Math.ceil(Number(process.env.SESSLEDGER_TEST_RUNS ?? 300) / 5);

const TRACKED = ["a.txt", "src/b c.txt", "src/é\n.txt", "*.txt", ":colon", "-dash", "kept.log"];
const NEW = ["new.txt", "src/new.txt", "deep/er/[x].txt", "debug.log"];
const literal = (path) => `:(literal)${path}`;

/** What people do to a work tree. Where the file's state rules one out, git or the disk refuses it. */
const CHANGES = {
  edit: (work, path, text) => work.write(path, text),
  stage: (work, path, text) => [work.write(path, text), work.git("add", "--force", literal(path))],
  stagePart: (work, path, text) => [CHANGES.stage(work, path, text), work.write(path, `${text}more\n`)],
  stageAndUndo: (work, path, text) => [CHANGES.stage(work, path, text), work.write(path, `${path}\n`)],
  intend: (work, path) => [work.write(path, ""), work.git("add", "--intent-to-add", literal(path))],
  remove: (work, path) => rmSync(work.at(path)),
  gitRemove: (work, path) => work.git("rm", "-qf", literal(path)),
  untrack: (work, path) => work.git("rm", "-qf", "--cached", literal(path)),
  ignore: (work, path) => work.write(".gitignore", `*.log\n/${path.replace(/[*[]/g, "\\$&")}\n`),
  untrackAndIgnore: (work, path) => [CHANGES.untrack(work, path), CHANGES.ignore(work, path)],
  rename: (work, path) => work.git("mv", "--", path, `${path}.moved`),
  makeExecutable: (work, path) => chmodSync(work.at(path), 0o755),
  makeLink: (work, path) => [rmSync(work.at(path)), symlinkSync("a.txt", work.at(path))],
  makeFolder: (work, path, text) => [rmSync(work.at(path)), work.write(`${path}/inner`, text)],
};

function leaveUnmerged(work) {
  work.write("a.txt", "stashed\n");
  work.git("stash", "-q");
  work.write("a.txt", "committed\n");
  work.commitAll();
  expect(() => work.git("stash", "pop")).toThrow("stash pop");
}

const stateOf = (work) => ({
  tree: work.git("ls-tree", "-r", "HEAD"),
  commits: work.subjects(),
  index: work.git("ls-files", "--stage"),
  status: work.git("status", "--porcelain", "--ignored", "--no-renames"),
});

/** `git add` and `git commit`. For one folder, what is staged elsewhere is set aside and then put back. */
function plainGit(work, folder, hidesUntracked) {
  if (folder) {
    cpSync(work.at(".git/index"), work.at(".git/aside"), { preserveTimestamps: true });
    work.git("reset", "-q", "--", ".", `:(exclude)${folder}`);
  }
  work.git("add", hidesUntracked ? "--update" : "--all", "--", folder ?? ".");
  if (work.git("diff", "--cached", "--name-only")) work.git("commit", "-q", "-m", COMMIT.message);
  if (folder) {
    cpSync(work.at(".git/aside"), work.at(".git/index"), { preserveTimestamps: true });
    work.git("add", hidesUntracked ? "--update" : "--all", "--", folder);
  }
}

it("the git step leaves a random work tree as plain git does, or as it was", async () => {
  const files = Object.fromEntries([...TRACKED, "src/still"].map((path) => [path, `${path}\n`]));
  const { box, work: start } = workRepository({ ...files, ".gitignore": "*.log\n" });
  rmSync(start.at(".git/hooks"), { recursive: true });
  const outcomes = new Set();
  let story;
  onTestFailed(() => console.error(story));
  for (let n = 0; n < TREES; n++) {
    const random = seeded(SEED * 100_000 + n);
    const pick = (items) => items[random(items.length)];
    const [ours, theirs] = [box.folder(`ours-${n}`), box.folder(`theirs-${n}`)];
    cpSync(start.dir, ours.dir, { recursive: true });
    const obstacle = pick(["unmerged", "hook", "", "", "", "", "", ""]);
    if (obstacle === "unmerged") leaveUnmerged(ours);
    const made = [];
    for (let change = random(9); change >= 0; change--) {
      const [name, path] = [pick(Object.keys(CHANGES)), pick([...TRACKED, ...NEW])];
      if (obstacle === "unmerged" && path === "a.txt") continue;
      try {
        CHANGES[name](ours, path, `change ${change}\n`);
        made.push(`${name} ${path}`);
      } catch {
        made.push(`(${name} ${path})`);
      }
    }
    const [folder, hidesUntracked] = [pick(["src", undefined, undefined]), random(5) === 0];
    if (hidesUntracked) ours.git("config", "status.showUntrackedFiles", "no");
    if (obstacle === "hook") {
      ours.write("src/still", "something to refuse\n");
      ours.script(".git/hooks/pre-commit", "exit 1");
    }
    cpSync(ours.dir, theirs.dir, { recursive: true, verbatimSymlinks: true });
    const index = readFileSync(ours.at(".git/index"));

    const actions = [{ ...COMMIT, paths: folder && [folder] }];
    const { planned, effect } = await takeSteps(box, ours.dir, { actions });

    const isIndexKept = readFileSync(ours.at(".git/index")).equals(index);
    if (!obstacle) plainGit(theirs, folder, hidesUntracked);
    story = { n, made, folder, hidesUntracked, obstacle, said: effect.said };
    expect({
      result: effect.result,
      refusedInPlan: planned.problem !== undefined,
      failureChangedIndex: effect.result === "failed" && !isIndexKept,
      unplanned: (effect.files ?? []).filter((path) => !planned.files.includes(path)),
      litter: existsSync(ours.at(`.git/sessledger-index-${process.pid}`)),
      ...stateOf(ours),
    }).toEqual({
      failureChangedIndex: false,
      result: obstacle ? "failed" : "done",
      refusedInPlan: obstacle === "unmerged",
      unplanned: [],
      litter: false,
      ...stateOf(theirs),
    });
    outcomes.add(obstacle || (effect.commit ? "committed" : "nothing"));
  }
  expect([...outcomes]).toEqual(expect.arrayContaining(["committed", "hook", "unmerged"]));
});
