import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { DIST, PROJECT, pathOf, sandbox, until } from "./sandbox.js";

export const START = { hook_event_name: "SessionStart", source: "startup" };
export const PROMPT = { hook_event_name: "UserPromptSubmit", prompt: "Fix #12" };
export const END = { hook_event_name: "SessionEnd", reason: "other" };

/**
 * A machine with a tmux server of its own, stand-in agents, and a binding file of the user's.
 * The benchmark runs in no test, so it passes its own `atEnd`.
 */
export function machine(variables = {}, atEnd = onTestFinished) {
  const box = sandbox(variables);
  const bindings = box.at("bindings.jsonl");
  // Under that very path the shell would be taken for cron's, and the real account's would be used.
  symlinkSync("/bin/sh", box.at("sh"));
  Object.assign(box.env, { SESSLEDGER_BINDINGS: bindings, SHELL: box.at("sh") });
  const ledger = box.ledger();
  const registry = box.at("home/.claude/sessions");
  box.write("home/.claude/sessions/.keep", "");
  box.write("home/.codex/.keep", "");
  for (const name of ["claude", "codex"]) {
    box.write(`agents/${name}`, readFileSync(join(PROJECT, "test/support/stand-in-agent.cjs")));
  }
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", ...args], {
      env: { ...box.env, LANG: "C.UTF-8" },
      cwd: box.root,
      encoding: "utf8",
      stdio: "pipe",
    }).trimEnd();
  let [started, agents] = [false, 0];
  const serverPid = () => {
    try {
      return tmux("display-message", "-p", "#{pid}");
    } catch {
      return undefined;
    }
  };
  const stop = async () => {
    const pid = serverPid();
    if (pid) tmux("kill-server");
    started = false;
    await until(() => !pid || !isRunning(pid));
  };
  atEnd(stop);

  /** Opens a pane in a new session, or in a new window of an existing one. */
  function pane(name, command = ["cat"], flags = []) {
    if (!started) tmux("start-server", ";", "set", "-g", "exit-empty", "off");
    started = true;
    const session = tmux("list-sessions", "-F", "#{session_id} #{session_name}")
      .split("\n")
      .find((line) => line.endsWith(` ${name}`))
      ?.split(" ")[0];
    return tmux(
      ...(session ? ["new-window", "-t", `${session}:`] : ["new-session", "-d", "-s", name]),
      "-P",
      "-F",
      "#{pane_id}",
      ...flags,
      ...command,
    );
  }

  const hookCommand = (harness) =>
    `${process.execPath} ${join(DIST, "cli.js")} hook ${harness} --ledger ${ledger.dir}`;

  async function agent(name, settings, { harness = "claude", flags = [], split } = {}) {
    const [ready, keys] = [`ready-${++agents}`, box.write(`keys-${agents}`, "")];
    const all = {
      registry: harness === "claude" ? registry : undefined,
      hook: settings.events && hookCommand(harness),
      ready: box.at(ready),
      keys,
      ...settings,
    };
    const command = [process.execPath, box.at(`agents/${harness}`)];
    const options = [...flags, "-e", `STAND_IN=${JSON.stringify(all)}`];
    const id = split
      ? tmux("split-window", "-t", split, "-P", "-F", "#{pane_id}", ...options, ...command)
      : pane(name, command, options);
    await until(
      () => box.has(ready) && box.read(ready) && tmux("capture-pane", "-p", "-t", id).includes("shortcuts"),
    );
    const pid = Number(box.read(ready));
    /** Has the agent start its hook. The result is a function that gives how that ended, once it has. */
    async function begin(event) {
      const result = `result-${++agents}`;
      box.write(`${ready}.event`, { event, result: box.at(result) });
      process.kill(pid, "SIGUSR2");
      await until(() => !box.has(`${ready}.event`));
      return () => (box.has(result) && box.read(result) ? JSON.parse(box.read(result)) : undefined);
    }
    async function fire(event) {
      const ending = await begin(event);
      await until(ending);
      return ending();
    }
    return { pane: id, pid, keys: () => readFileSync(keys, "utf8"), begin, fire };
  }

  /** A pane that shows some text and runs no agent. */
  async function showing(name, text, flags) {
    const id = pane(
      name,
      ["sh", "-c", 'cat "$1"; read line', "sh", box.write(`screen-${++agents}`, `${text}\nend\n`)],
      flags,
    );
    await until(() => tmux("capture-pane", "-p", "-t", id).includes("end"));
    return id;
  }

  return {
    box,
    ledger,
    tmux,
    pane,
    agent,
    showing,
    stop,
    hookCommand,
    bind: (session_id, place, more = {}) =>
      appendFileSync(
        bindings,
        `${JSON.stringify({ at: new Date().toISOString(), event: "session.start", source: "startup", session_id, host: hostname(), tmux: place, ...more })}\n`,
      ),
    hook: (payload, harness = "claude") => ledger.cli(["hook", harness], { input: JSON.stringify(payload) }),
    transcript: (id, fields = {}) =>
      box.write(
        `home/.claude/projects/-srv-app/${id}.jsonl`,
        `${JSON.stringify({ type: "user", sessionId: id, cwd: "/srv/app", timestamp: "2026-03-02T09:00:00.000Z", message: { content: "Go" }, ...fields })}\n`,
      ),
    statusOf: (id) =>
      ledger.has(pathOf(id)) && ledger.read(pathOf(id)) ? ledger.stored(id).status : undefined,
    idIn: async (name, options) => {
      const { status, data, error } = await ledger.run(["record", "--tmux", name, "--dry-run"], options);
      return status === 0 ? [data.session_id, data.record.id_source] : [status, error.code];
    },
  };
}

/** A process that has ended, and that nobody has waited for yet, does not count. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout);
}
