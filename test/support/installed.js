// A machine on which `setup` can run.
import { utimesSync } from "node:fs";
import { vi } from "vitest";
import { sandbox, start } from "./sandbox.js";
import { claudeLines, jsonl } from "./transcripts.js";

export const CLAUDE_SETTINGS = "home/.claude/settings.json";
export const CODEX_HOOKS = "home/.codex/hooks.json";
export const PROGRAM = "home/.local/share/sessledger/current/dist";
export const SWEEP_SERVICE = "home/.config/systemd/user/sessledger-sweep.service";

/**
 * Claude Code and Codex are installed, and the ledger is the usual one. The real schedulers act on the real account,
 * so scripts stand in for them, which keep their state in files: `active`, `lingers` and `crontab`.
 */
export function bareMachine(variables) {
  const box = sandbox({ SESSLEDGER_SYNC: "", ...variables });
  const ledger = box.ledger();
  const at = box.at;
  box.write("home/.claude/.keep", "");
  box.write("home/.codex/.keep", "");
  box.script("bin/crontab", `[ "$1" = -l ] && exec cat ${box.write("crontab", "")}; cat > ${at("crontab")}`);
  box.script(
    "bin/systemctl",
    `case "$*" in
      *"enable --now"*) touch ${at("active")};;
      *"disable --now"*) rm -f ${at("active")};;
      *is-active*) test -e ${at("active")};;
    esac`,
  );
  box.script("bin/loginctl", `test -e ${at("lingers")} && echo Linger=yes || echo Linger=no`);
  Object.assign(box.env, { PATH: `${at("bin")}:${box.env.PATH}`, SESSLEDGER_DIR: ledger.dir });

  const hookLine = (file) => JSON.parse(box.read(file)).hooks.SessionStart.at(-1).hooks[0].command;
  return {
    box,
    ledger,
    hookLine,
    /** Runs the installed line, as its harness would. */
    runHook: (file, payload) =>
      start("/bin/sh", ["-c", hookLine(file)], {
        env: box.env,
        input: JSON.stringify({ cwd: box.root, ...payload }),
      }),
    /** A session of Claude Code that has begun now, and whose hook was called but left no binding line. */
    unrecordedSession: (id) => {
      box.write("home/.local/state/sessledger/heard/claude", `${Date.now()}`);
      const lines = claudeLines(box.root, id);
      const timestamp = new Date(Date.now()).toISOString();
      box.write(lines.path, jsonl([lines.prompt("Go", { timestamp }), lines.reply("Gone", { timestamp })]));
      const time = Date.now() / 1000;
      utimesSync(box.at(lines.path), time, time);
    },
  };
}

/** Moves on the clock of commands that run in this process, until `vi.restoreAllMocks`. */
export function passHours(hours) {
  const offset = Date.now() - new Date().getTime() + hours * 3_600_000;
  vi.spyOn(Date, "now").mockImplementation(() => new Date().getTime() + offset);
}
