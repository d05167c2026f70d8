import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFailed, onTestFinished } from "vitest";
import { isRunning } from "../support/machine.js";
import { AGENTS, describeWith, FOUND } from "../support/needs.js";
import { allPids, killProcess, ofProcess } from "../support/processes.js";
import { DIST, endProcessesOf, pathOf, sandbox, start, until } from "../support/sandbox.js";
import { armWatcher } from "../support/watcher.js";
import { claude, codex } from "./agents.js";
import { startModel } from "./model.js";

export const describeLive = (title, suite, more = []) =>
  describeWith(["namespace", "tmux", "agents", "opencode2", "node24", ...more], title, suite);

/** A promise that the test settles, to hold a step of the model back. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

/** A new home with the real agents, a scripted model, two repositories, a tmux server, a ledger and `setup`. */
export async function liveMachine({
  init = [],
  setup = true,
  variables = {},
  agents = [claude, codex],
  install = false,
} = {}) {
  const model = await startModel();
  // Codex's sandbox lets everything under /tmp be written.
  const box = sandbox({ LANG: "C.UTF-8", TERM: "xterm-256color", ...variables }, "/var/tmp");
  const home = box.folder("home");
  onTestFinished(() => endProcessesOf(box).finally(() => model.stop()));

  const PATH = `${box.at("bin")}:/usr/bin:/bin`;
  Object.assign(box.env, ...agents.map((agent) => agent.variables(model.url)), {
    PATH,
    // The system's profile would set another PATH.
    SHELL: box.script("bin/bash", 'exec /bin/bash --noprofile --norc "$@"'),
    TMPDIR: box.at("tmp"),
    CLAUDE_CODE_TMPDIR: box.at("tmp"),
    XDG_RUNTIME_DIR: box.at("tmp"),
    SESSLEDGER_DIR: box.at("ledger"),
  });
  box.write("tmp/.keep", "");
  box.script("bin/sessledger", `exec node "${join(DIST, "cli.js")}" "$@"`);
  const programs = {
    node: agents.find(({ node }) => node)?.node ?? process.execPath,
    tmux: FOUND.tmux,
    ...Object.fromEntries(agents.map(({ name, program = join(AGENTS, name) }) => [name, program])),
  };
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, box.at(`bin/${name}`));
  home.write(".bash_profile", `export PATH=${PATH}\n`);
  home.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.test\n[init]\ndefaultBranch = main\n");
  const [app, lib] = ["app", "lib"].map((name) => {
    const repository = box.folder(`home/${name}`);
    repository.write("README.md", "# read me\n");
    repository.git("init", "-q");
    repository.git("remote", "add", "origin", `https://forge.example.test/acme/${name}.git`);
    repository.commitAll("First");
    return repository;
  });
  for (const agent of agents) {
    for (const [path, content] of Object.entries(agent.files(model.url, [app.dir, lib.dir]))) {
      home.write(path, content);
    }
  }
  const ledger = box.ledger();
  await (install ? install(box) : ledger.must(["init", ...init]));
  if (setup && !install) await ledger.must(["setup", "--yes", "--timer", "none"]);

  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", ...args], {
      env: box.env,
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  const panes = [];
  // This runs before the processes are ended, so a failure shows each pane as it was left.
  onTestFinished(() => Promise.allSettled(panes.map(async (pane) => pane.screen())).then(() => {}));
  onTestFailed(() => console.error(panes.map((one) => one.lastScreen).join("\n")));
  const paneNamed = (name) => panes[panes.push(drive({ tmux, model, name })) - 1];
  const stored = (id) => (ledger.has(pathOf(id)) && ledger.read(pathOf(id)) ? ledger.stored(id) : undefined);

  return {
    box,
    home,
    app,
    lib,
    ledger,
    model,
    tmux,
    paneNamed,
    shell(name, folder = app) {
      tmux("new-session", "-d", "-s", name, "-x", "120", "-y", "40", "-c", folder.dir);
      return paneNamed(name);
    },
    async open(agent, name, { folder, flags = "" } = {}) {
      const pane = this.shell(name, folder);
      await pane.launch(agent, flags);
      if (agent.connected) await pane.shows(agent.connected);
      return pane;
    },
    run: (line) =>
      start("/bin/sh", ["-c", line], {
        cwd: app.dir,
        env: box.env,
      }),
    async idIn(name) {
      const { status, data } = await ledger.run(["record", "--tmux", name, "--dry-run"]);
      return status === 0 ? data.session_id : status;
    },
    async idGiven(prompt) {
      const holders = () => transcriptsIn(home).filter(({ text }) => text.includes(prompt));
      await until(() => holders().length > 0);
      return holders().sort((a, b) => a.bornAt - b.bornAt)[0].id;
    },
    async killTmux() {
      const pids = panes.flatMap((pane) => pane.pids());
      tmux("kill-server");
      await until(() => pids.every((pid) => !isRunning(pid)));
    },
    stored,
    async recorded(id, isDue = () => true) {
      await until(() => stored(id) && isDue(stored(id)));
      return stored(id);
    },
    watch: (...args) => armWatcher(ledger, "seat", ...args),
  };
}

function transcriptsIn(home) {
  return [".claude/projects", ".codex/sessions"]
    .filter(home.has)
    .flatMap((folder) =>
      readdirSync(home.at(folder), { recursive: true, encoding: "utf8" }).map((name) =>
        home.at(`${folder}/${name}`),
      ),
    )
    .flatMap((path) => {
      const id = /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_[\w-]+)?\.jsonl$/.exec(path)?.[1];
      return id ? [{ id, text: readFileSync(path, "utf8"), bornAt: statSync(path).birthtimeMs }] : [];
    });
}

let turns = 0;

/** Types into a pane and reads its screen, as a person would. */
function drive({ tmux, model, name }) {
  const target = `=${name}:`;
  const pane = {
    name,
    lastScreen: "",
    keys: (...keys) => tmux("send-keys", "-t", target, ...keys),
    screen() {
      const text = tmux("capture-pane", "-p", "-J", "-t", target);
      pane.lastScreen = `--- ${name}\n${text.replace(/[ ─\u2800-\u28ff]+$/gm, "").replace(/\n+/g, "\n")}`;
      return text;
    },
    shows: (wanted) =>
      until(() => (wanted instanceof RegExp ? wanted.test(pane.screen()) : pane.screen().includes(wanted))),
    /** An agent takes keys that come in one burst for a paste, and the Enter for a part of it. */
    async say(text) {
      pane.keys("-l", "--", text);
      await pane.shows(text.slice(-20));
      await sleep(400);
      pane.keys("Enter");
    },
    async launch(agent, flags = "") {
      await pane.say(`clear; ${agent.name} ${flags}`.trim());
      await pane.isReady(agent);
    },
    async isReady(agent) {
      await pane.shows(new RegExp(`${agent.ready.source}|Hooks need review`, "m"));
      await sleep(1000);
      if (!pane.screen().includes("Hooks need review")) return;
      pane.keys("Down");
      await pane.shows(/› 2\./);
      pane.keys("Enter");
      await until(() => !pane.screen().includes("Hooks need review"));
      await pane.isReady(agent);
    },
    /** Gives a prompt, and returns the words that will end its turn. */
    async prompt(text, ...steps) {
      const last = `Finished turn ${++turns}.`;
      model.scripts.set(text, [...steps, { say: last }]);
      await pane.say(text);
      return last;
    },
    async turn(text, ...steps) {
      const last = await pane.prompt(text, ...steps);
      await pane.finishes(last);
      return last;
    },
    async finishes(last) {
      await pane.shows(last);
      await until(() => !/esc (?:to )?interrupt|esc to cancel,|Working\.\.\./.test(pane.screen()));
      await sleep(500);
    },
    async choose(question) {
      await pane.shows(question);
      await sleep(700);
      pane.keys("Enter");
    },
    /** The processes in the foreground of the pane, other than its shell. The shell's own child leads them. */
    foreground() {
      const shell = tmux("display-message", "-p", "-t", target, "#{pane_pid}");
      const leader = statOf(shell)[5];
      return { leader, pids: leader === shell ? [] : allPids().filter((pid) => statOf(pid)[2] === leader) };
    },
    pids: () => pane.foreground().pids,
    /**
     * The shell's own child goes last, once it has collected its children. Orphans stay as zombies until the
     * machine's init collects them, and Copilot CLI takes a zombie for the living owner of a session.
     */
    async kill() {
      const { leader, pids } = pane.foreground();
      if (pids.length === 0) throw new Error(`No program runs in ${name}.`);
      const parentOf = (pid) => statOf(pid)[1];
      const children = pids.filter((pid) => parentOf(pid) === leader);
      for (const pid of pids) if (pid !== leader) killProcess(pid);
      await until(() => children.every((pid) => parentOf(pid) !== leader));
      killProcess(leader);
      await pane.isLeft();
    },
    isLeft: () => until(() => pane.pids().length === 0),
  };
  return pane;
}

const statOf = (pid) =>
  ofProcess(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ");
