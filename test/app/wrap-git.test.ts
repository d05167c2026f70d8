import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isSecretByName } from "../../src/core/text/secrets/file-names.ts";
import { secretsInFile } from "../../src/core/wrap/secret-files.ts";
import { madeUpToken, refLocks, until } from "../support/sandbox.js";
import { COMMIT, PUSH, takeSteps, workRepository } from "../support/work-repository.js";

const TOKEN = madeUpToken("k7Qx");
const privateKey = (fill = "Zm9vYmFy") =>
  [
    "-----BEGIN OPENSSH PRIVATE",
    " KEY-----\n",
    `b3BlbnNzaC1rZXktdjEAAAAABG5vbmUA\n${fill.repeat(8)}\n`,
    "-----END OPENSSH PRIVATE",
    " KEY-----\n",
  ].join("");

/** The step was refused in the plan, for a cause that matches, and failed for the same. */
function expectRefusal({ planned, effect }, cause) {
  expect(planned.problem).toMatch(cause);
  expect(effect).toMatchObject({ result: "failed", said: planned.problem });
}

describe("what a commit takes", () => {
  it.each([[undefined], [[".env", ".gitignore"]], [["."]]])(
    "commits the removal of an untracked and ignored key file, with paths %j",
    async (paths) => {
      const { work, origin, act, lastCommit } = workRepository({ ".env": "KEY=old\n" });
      work.git("rm", "-q", "--cached", ".env");
      work.write(".gitignore", ".env\n");
      work.write(".env", `KEY=${TOKEN}\n`);
      const { planned } = await act([{ ...PUSH, paths }]);
      expect(planned).toMatchObject({ files: [".env", ".gitignore"], removed: [".env"] });
      expect(lastCommit()).toEqual(["D .env", "A .gitignore"]);
      expect(origin.subjects()).toEqual(["Wrap up", "Start"]);
      expect(work.everyObject()).not.toContain(TOKEN);
      expect(work.read(".env")).toContain(TOKEN);
    },
  );

  it("adds nothing that git status hides, unless paths names that very file", async () => {
    const { box, work: home, act, lastCommit } = workRepository({ ".zshrc": "old\n" }, "home");
    home.git("config", "status.showUntrackedFiles", "no");
    for (const path of [".zshrc", ".vimrc", "notes/diary.md"]) home.write(path, "new\n");
    box.write("home/.ssh/id_ed25519", privateKey());
    await act([{ type: "edit", path: "notes/diary.md", append: "More" }, PUSH]);
    expect(lastCommit()).toEqual(["M .zshrc"]);
    await act([{ ...PUSH, paths: [".", "notes", ".vimrc"] }]);
    expect(lastCommit()).toEqual(["A .vimrc"]);
  });

  it("does not add an ignored file that the wrap writes, and lists each file of a promoted folder", async () => {
    const { work, act, lastCommit } = workRepository({ ".gitignore": "*.local.md\n*.o\ntmp/\n" });
    for (const path of ["tmp/tool/a.c", "tmp/tool/a.o", "tmp/tool/sub/b.c"]) work.write(path, path);
    const { planned } = await act([
      { type: "memory", path: "AGENTS.local.md", append: "Mine" },
      { type: "promote", path: "tmp/tool", to: "tool" },
      COMMIT,
    ]);
    expect(planned.files).toEqual(["tool/a.c", "tool/sub/b.c"]);
    expect(lastCommit()).toEqual(["A tool/a.c", "A tool/sub/b.c"]);
  });

  it("leaves a file that it showed as removed alone, when the deletion is turned down", async () => {
    const { work, act, lastCommit } = workRepository({ "app.js": "old", "notes.txt": "old" });
    for (const path of ["app.js", "notes.txt"]) work.write(path, "new");
    await act([{ type: "delete", path: "notes.txt" }, COMMIT], { answer: "2" });
    expect(lastCommit()).toEqual(["M app.js"]);
  });

  it("makes a first commit, and one in a linked work tree", async () => {
    const { box, work } = workRepository();
    work.git("worktree", "add", "-q", box.at("linked"));
    box.git("init", "-q", "fresh");
    for (const tree of [box.folder("linked"), box.folder("fresh")]) {
      tree.write("src/new.js", "");
      const { effect } = await takeSteps(box, tree.at("src"), { actions: [COMMIT] });
      expect(effect).toMatchObject({ result: "done", files: ["src/new.js"] });
      expect(tree.git("status", "--porcelain")).toBe("");
    }
  });

  it("takes a submodule's new commit, and passes over its uncommitted work", async () => {
    const { box, work, origin, act, lastCommit } = workRepository();
    work.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.dir, "lib");
    work.commitAll();
    work.write("lib/app.js", "edited");
    expect((await act([COMMIT])).effect).toMatchObject({
      result: "done",
      said: "there was nothing to commit",
    });
    box.folder("work/lib").commitAll();
    await act([COMMIT]);
    expect(lastCommit()).toEqual(["M lib"]);
  });

  it("keeps what a sparse checkout leaves out", async () => {
    const { work, act, lastCommit } = workRepository({ "in/a": "", "out/b": "" });
    work.git("sparse-checkout", "set", "--sparse-index", "in");
    work.write("in/a", "new");
    await act([COMMIT]);
    expect(lastCommit()).toEqual(["M in/a"]);
    expect(work.git("ls-files", "-t")).toBe("H in/a\nS out/b");
  });

  it.each([
    ["debug.log", /is ignored by git/],
    ["*.js", /Patterns are not expanded/],
    ["../elsewhere", /is not in this repository/],
  ])("refuses %s in paths, as git add does", async (path, cause) => {
    const { work, act } = workRepository({ ".gitignore": "*.log\n", "app.js": "old" });
    for (const name of ["debug.log", "app.js"]) work.write(name, "new");
    expectRefusal(await act([{ ...COMMIT, paths: ["app.js", path] }]), cause);
    expect(work.subjects()).toEqual(["Start"]);
  });

  it.runIf(process.platform === "linux")("refuses a name that is not UTF-8", async () => {
    const { work, act } = workRepository();
    writeFileSync(Buffer.from(`${work.dir}/caf\xE9`, "latin1"), "");
    expectRefusal(await act([COMMIT]), /is not UTF-8/);
    expect(work.subjects()).toEqual(["Start"]);
  });

  it("shows where a push goes and the earlier commits that go with it, or that it has nowhere to go", async () => {
    const { work, origin, act } = workRepository();
    work.git("commit", "-q", "--allow-empty", "-m", "Earlier");
    const commits = [`${work.git("rev-parse", "--short", "HEAD")} Earlier`];
    expect((await act([PUSH])).planned.push).toEqual({
      remote: "origin",
      url: origin.dir,
      branch: "main",
      commits,
    });
    expect(origin.subjects()).toEqual(["Earlier", "Start"]);
    work.git("remote", "remove", "origin");
    expectRefusal(await act([PUSH]), /has no remote/);
  });
});

describe("the user's hooks and locks", () => {
  it("lets a hook match a pattern, and leaves the index as it was when the hook refuses", async () => {
    const { work, origin, act } = workRepository();
    work.script(
      ".git/hooks/pre-commit",
      `git diff --cached --quiet -- '*.pem' || { echo "No keys"; exit 1; }`,
    );
    work.write("app.js", "staged\n");
    work.git("add", "app.js");
    work.write("app.js", "staged\nand more\n");
    work.write("server.pem", "opaque");
    const index = readFileSync(work.at(".git/index"));
    expect((await act([PUSH])).effect).toMatchObject({
      result: "failed",
      said: expect.stringContaining("No keys"),
    });
    expect(readFileSync(work.at(".git/index"))).toEqual(index);
    expect(origin.subjects()).toEqual(["Start"]);
  });

  it("gives hooks the variables that plain git gives them", async () => {
    const { box, work, act } = workRepository();
    const env = { LC_ALL: "C.UTF-8", GIT_ASKPASS: "/bin/true", GIT_ICASE_PATHSPECS: "1" };
    const hooks = ["pre-commit", "commit-msg", "post-commit", "pre-push"];
    for (const hook of hooks) {
      work.script(
        `.git/hooks/${hook}`,
        `env | grep -v '^GIT_INDEX_FILE\\|^GIT_AUTHOR_DATE' | sort > ../${hook}`,
      );
    }
    work.write("app.js", "by wrap");
    await act([PUSH], { env: { ...env, GIT_DIR: box.at("origin.git") } });
    const underWrap = hooks.map(box.read);
    work.write("app.js", "by hand");
    const options = { cwd: work.dir, env: { ...box.env, ...env } };
    for (const args of [
      ["add", "-A"],
      ["commit", "-qm", "By hand"],
      ["push", "-q"],
    ]) {
      execFileSync("git", args, options);
    }
    expect(underWrap).toEqual(hooks.map(box.read));
  });

  it("keeps what a hook formats and stages, and names it", async () => {
    const { work, act } = workRepository();
    work.script(".git/hooks/pre-commit", "echo tidy > app.js; echo 2 > VERSION; git add app.js VERSION");
    work.write("app.js", "untidy");
    expect((await act([COMMIT])).effect).toMatchObject({ result: "done", files: ["VERSION", "app.js"] });
    expect(work.git("status", "--porcelain")).toBe("");
  });

  it("does not wait for a hook's background job", async () => {
    const { box, work, act } = workRepository();
    work.script(".git/hooks/post-commit", "(while [ -e ../hold ]; do sleep 0.1; done; touch ../ended) &");
    box.write("hold", "");
    work.write("app.js", "new");
    expect((await act([COMMIT])).effect.result).toBe("done");
    rmSync(box.at("hold"));
    await until(() => box.has("ended"));
  });

  it.each(["index.lock", ...refLocks("HEAD", "refs/heads/main")])(
    "never removes %s, however old",
    async (lock) => {
      const { work, act } = workRepository();
      work.write("app.js", "new");
      utimesSync(work.write(`.git/${lock}`, "theirs"), 1, 1);
      const index = readFileSync(work.at(".git/index"));
      const { planned, effect } = await act([COMMIT]);
      expect(effect).toMatchObject({
        result: "failed",
        said: expect.stringContaining(lock.startsWith("reftable") ? "cannot lock references" : lock),
      });
      expect(planned.problem).toBe(lock === "index.lock" ? effect.said : undefined);
      expect(work.read(`.git/${lock}`)).toBe("theirs");
      expect(readFileSync(work.at(".git/index"))).toEqual(index);
    },
  );

  it.each(["stash pop", "merge side", "cherry-pick side", "rebase side"])(
    "refuses after git %s has met a conflict, whatever paths names",
    async (command) => {
      const { work, act } = workRepository();
      work.write("app.js", "side\n");
      work.git("branch", "side", work.git("stash", "create"));
      work.git("stash", "-q");
      work.git("branch", "-f", "side", work.git("commit-tree", "-p", "HEAD", "-m", "Side", "side^{tree}"));
      work.write("app.js", "main\n");
      work.commitAll();
      expect(() => work.git(...command.split(" "))).toThrow(command);
      work.write("other.js", "");
      const index = readFileSync(work.at(".git/index"));
      for (const paths of [undefined, ["other.js"], ["app.js"]]) {
        expectRefusal(await act([{ ...COMMIT, paths }]), /unmerged: app\.js/);
      }
      expect(readFileSync(work.at(".git/index"))).toEqual(index);
      work.git("add", "app.js");
      const [operation] = command.split(" ");
      expect((await act([COMMIT])).effect.said).toMatch(
        operation === "stash" ? "committed 2 files" : `A ${operation} is in progress`,
      );
    },
  );
});

describe("a secret", () => {
  it("stops the step until paths names its file, and never enters the repository before", async () => {
    const { work, origin, act, lastCommit } = workRepository();
    work.write("config/.env", "KEY=abc\n");
    work.write("app.js", `old\nconst key = "${TOKEN}";\n`);
    for (const paths of [undefined, [".", "config"]]) {
      expectRefusal(
        await act([{ ...PUSH, paths }]),
        /app\.js \(github-token in line 2\), config\/\.env \(by its name\)/,
      );
    }
    expect(work.everyObject()).not.toContain(TOKEN);
    expect(origin.subjects()).toEqual(["Start"]);
    await act([{ ...PUSH, paths: ["app.js", "config/.env"] }]);
    expect(lastCommit()).toEqual(["M app.js", "A config/.env"]);
  });

  it("is found in the plan when the wrap itself would write or move it", async () => {
    const { box, work, act } = workRepository();
    const promote = { type: "promote", path: box.write("deploy", privateKey()), to: "deploy" };
    const edit = { type: "memory", path: "AGENTS.md", append: `Use ${TOKEN}` };
    expectRefusal(await act([promote, edit, COMMIT]), /AGENTS\.md \(github-token.*deploy \(private-key/);
    expect(work.subjects()).toEqual(["Start"]);
  });

  it("that the head has already stops nothing, even after a rename, but a new one in its place does", async () => {
    const { work, act } = workRepository({ "a.js": `${TOKEN}\n`, "b.js": `${TOKEN}\n`, key: privateKey() });
    work.write("a.js", `// More\n${TOKEN}\n`);
    work.git("mv", "b.js", "c.js");
    expect((await act([COMMIT])).effect.result).toBe("done");
    work.write("key", privateKey("cm90YXRl"));
    expectRefusal(await act([COMMIT]), /key \(private-key in line 1\)/);
  });

  const MB = 1024 * 1024;
  const filler = (bytes) => `${"a quiet line".padEnd(63)}\n`.repeat(bytes / 64);

  it("is found anywhere in a large file, also where two pieces of it meet", async () => {
    const { work, origin, act } = workRepository();
    work.write("end.log", `${filler(3 * MB)}${TOKEN}`);
    work.write("key.log", `${filler(MB - 64)}${privateKey()}${filler(MB)}`);
    work.write("one-line.log", `${" ".repeat(2 * MB - 10)}${TOKEN} ${" ".repeat(MB)}`);
    work.write("store.db", `${"\0".repeat(2 * MB)}${TOKEN}\0`);
    writeFileSync(`${work.dir}/wide.log`, `\uFEFF${filler(MB)}${TOKEN}\n`, "utf16le");
    expectRefusal(
      await act([PUSH]),
      "end.log (github-token in line 49153), key.log (private-key in line 16384), one-line.log (github-token in line 1), store.db (github-token in line 1), wide.log (github-token in line 16385).",
    );
    expect(origin.subjects()).toEqual(["Start"]);
  });

  it("is found whole and in its line, wherever the text is cut", () => {
    const [before, line] = [filler(128 * 1024), 'password = "k3Jx9vQ2mZ" # née\n'];
    const text = before + line + before;
    for (const back of [0, 32 * 1024, 64 * 1024]) {
      for (let into = 0; into <= line.length; into += 3) {
        const cut = before.length + into + back;
        const [first] = secretsInFile("config.py", [text.slice(0, cut), text.slice(cut)]);
        expect(first).toMatchObject({ line: 2049, text: 'k3Jx9vQ2mZ" # née' });
      }
    }
  });

  it("that the head has far into a large file stops nothing, even after a rename", async () => {
    const large = `${filler(MB - 64)}${" ".repeat(62 - TOKEN.length)}${TOKEN} é\n${filler(MB)}`;
    const { work, act } = workRepository({ "a.log": large });
    work.write("a.log", `${large}More\n`);
    expect((await act([COMMIT])).effect.result).toBe("done");
    work.git("mv", "a.log", "b.log");
    expect((await act([COMMIT])).effect.result).toBe("done");
    work.write("b.log", `${large}${madeUpToken("p2Wd")}\n`);
    expectRefusal(await act([COMMIT]), "b.log (github-token in line 32769)");
  });

  it("may be in a file too large to search, which stops the step until paths names it", async () => {
    const { work, origin, act, lastCommit } = workRepository();
    work.write("dump.sql", filler(16 * MB + 64));
    expectRefusal(await act([PUSH]), "over 16 MB, unsearched for secrets: dump.sql.");
    expect(origin.subjects()).toEqual(["Start"]);
    await act([{ ...PUSH, paths: ["dump.sql"] }]);
    expect(lastCommit()).toEqual(["A dump.sql"]);
  });

  it.each([
    ["config.py", 'PASSWORD = "k3Jx9vQ2mZ"', true],
    ["settings.yml", "db:\n  password: k3Jx9vQ2mZ\n", true],
    ["db.js", 'connect("postgres://app:k3Jx9vQ2mZ@db.example.test/app")', true],
    ["test/client.test.js", TOKEN, true],
    ["test/login.test.js", 'login({ password: "k3Jx9vQ2mZ" })', false],
    [".env.example", "API_KEY=abc123def456", false],
    ["compose.yml", "POSTGRES_PASSWORD=postgres\nURL=postgres://app:secret@localhost/app", false],
    ["auth.py", "client(token=args.token, secret=sha256sum, password=form.password2)", false],
    ["package-lock.json", '"registry-auth-token": "^5.0.2-beta.1"', false],
    ["index.html", '<div data-id="Xk3Jx9vQ2mZpL7wRt5Yb8Nc4Vd6Fg1HsA0eU">', false],
    ["README.md", "[![cov](https://example.test/b.svg?token=yZL6LtXkOA)](https://example.test)", false],
    ["cache.sqlite", `\0${TOKEN}`, true],
    ["image.png", "\0password=r7Kq2Vx9Lm4Z", false],
    ["windows.ini", Buffer.from("\uFEFF[db]\r\npassword=r7Kq2Vx9Lm4Z\r\n", "utf16le").toString(), true],
  ])("in %s, as %j: %s", (path, text, stops) => {
    expect([...secretsInFile(path, [text])].length > 0).toBe(stops);
  });

  it("is told by a file's name", () => {
    const secret = [
      ".env",
      "api/.env.production",
      "prod.env",
      ".ssh/id_rsa",
      "a.p12",
      ".aws/credentials",
      "terraform.tfstate",
    ];
    const harmless = [
      ".env.example",
      "env.js",
      ".envrc",
      "id_rsa.pub",
      "ca.pem",
      "test/fixtures/.env",
      "src/credentials.ts",
    ];
    expect([...secret, ...harmless].filter(isSecretByName)).toEqual(secret);
  });
});
