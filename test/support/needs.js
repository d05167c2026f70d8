import { existsSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import { describe, it } from "vitest";
import { findChromium } from "./browser.js";
import { hasRelease } from "./release.js";
import { PROJECT } from "./sandbox.js";

const TOOLS = join(PROJECT, ".tools");
/** Only these copies are ever run, never an agent that is on the PATH. */
export const AGENTS = join(TOOLS, "agents/node_modules/.bin");
const SHARED = join(PROJECT, "../shared");

const program = (name, folders) => folders.map((folder) => join(folder, name)).find(existsSync);
const onPath = process.env.PATH.split(delimiter);
const fromConda = (name) => program(name, [join(TOOLS, "conda/bin"), ...onPath]);
const isolated =
  process.env.SESSLEDGER_TEST_ISOLATED === "1" &&
  Object.values(networkInterfaces())
    .flat()
    .every(({ internal }) => internal);

export const FOUND = {
  gitea: fromConda("gitea"),
  act: fromConda("act"),
  actionlint: fromConda("actionlint"),
  zizmor: fromConda("zizmor"),
  node24:
    program("node", [join(TOOLS, "conda/bin")]) ?? (process.version.startsWith("v24.") && process.execPath),
  ssh: program("ssh-keygen", onPath),
  tmux: program("tmux", onPath),
  sqlite3: program("sqlite3", onPath),
  zstd: program("zstd", onPath),
  ps: program("ps", onPath),
  chromium: findChromium(),
  firefox: program("firefox-esr", onPath) ?? program("firefox", onPath),
  cron: program("cron", [...onPath, "/usr/sbin"]),
  newestGit: program("git", [join(TOOLS, "git-2.56/bin")]),
  tmux34: program("tmux", [join(TOOLS, "tmux-3.4/bin")]),
  newestTmux: program("tmux", [join(TOOLS, "tmux-3.6a/bin")]),
  openapi: program("api.github.com.json", [TOOLS]),
  agents: ["claude", "codex", "gemini", "opencode", "pi", "copilot"].every((name) => program(name, [AGENTS])),
  opencode2: program("opencode", [join(TOOLS, "opencode-2/node_modules/.bin")]),
  release: hasRelease(),
  namespace: isolated,
  root: process.getuid() === 0,
};

const HOW_TO_GET = {
  root: "run the tests as root",
  gitea: "install gitea 1.25 from conda-forge",
  act: "install act from conda-forge",
  actionlint: "install actionlint from conda-forge",
  zizmor: "install zizmor from conda-forge",
  node24: "install nodejs 24 from conda-forge into .tools/conda",
  ssh: "install openssh-client",
  tmux: "install tmux",
  sqlite3: "install sqlite3",
  zstd: "install zstd",
  ps: "install procps",
  chromium: "install chromium",
  firefox: "install firefox-esr",
  cron: "install cron",
  newestGit: "install git 2.56 from conda-forge into .tools/git-2.56",
  tmux34: "install tmux 3.4 from conda-forge into .tools/tmux-3.4",
  newestTmux: "install tmux 3.6a from conda-forge into .tools/tmux-3.6a",
  openapi: "put api.github.com.json from the npm package @octokit/openapi into .tools",
  agents: "run `node scripts/install-agents.js`",
  opencode2: "run `node scripts/install-agents.js`",
  release: "fetch the whole git history, which holds the last release",
  namespace: "run `npm test` on Linux with iproute2, as root or with user namespaces",
};

function skipped(title, reason) {
  process.stderr.write(`Skipped "${title}": ${reason}.\n`);
  it.skip(`${title} (${reason})`, () => {});
}

/** A suite that skips, and says what to install, where a part is missing. Under .ci/run it fails instead. */
export function describeWith(parts, title, suite) {
  const remedy = parts
    .filter((part) => !FOUND[part])
    .map((part) => HOW_TO_GET[part])
    .join("; ");
  if (!remedy) describe(title, suite);
  else if (process.env.SESSLEDGER_TEST_NO_SKIP) throw new Error(`"${title}" may not skip: ${remedy}.`);
  else skipped(title, `${remedy}, or run .ci/run`);
}

/** A suite over other projects' public test data, which lies beside the checkout and is not shipped. */
export function describeWithReference(path, title, suite) {
  const file = join(SHARED, path);
  if (existsSync(file)) describe(title, () => suite(JSON.parse(readFileSync(file, "utf8")), file));
  else skipped(title, `${file} is absent`);
}
