import { lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { machine, PROMPT } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { DIST, pathOf, start, until, uuid } from "../support/sandbox.js";

const SETTINGS = "home/.claude/settings.json";
const THEIRS =
  '{\n\t"model": "opus",\n\t"hooks": {\n\t\t"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]\n\t}\n}\n';

/** The real crontab, systemctl and launchctl act on the real account, so these stand in for them. */
function withSchedulers({ systemd = false } = {}) {
  const rig = machine();
  const { box } = rig;
  box.script(
    "bin/crontab",
    `[ "$1" = -l ] && exec cat ${box.write("crontab", "0 3 * * * backup\n")}; cat > ${box.at("crontab")}`,
  );
  for (const name of ["systemctl", "launchctl"]) {
    box.script(`bin/${name}`, `echo "$@" >> ${box.at("calls")}; exit ${systemd ? 0 : 1}`);
  }
  box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
  return rig;
}

describe("setup", () => {
  it("shows the change and makes none without approval", async () => {
    const { box, ledger } = withSchedulers();
    const { status, stdout } = await ledger.cli(["setup"]);
    expect([status, box.has(SETTINGS), box.read("crontab")]).toEqual([4, false, "0 3 * * * backup\n"]);
    expect(stdout).toMatch(/settings.json\n[^]*\+ +"UserPromptSubmit"[^]*hooks.json[^]*\+ \*\/15 /);
  });

  it("installs hooks and a timer that work, keeps the user's settings, repeats, and is undone", async () => {
    const { box } = withSchedulers();
    const ledger = box.ledger("my 100% $ledger's");
    symlinkSync(box.write("dotfiles/settings.json", THEIRS), box.at(SETTINGS));
    const remote = box.remote();
    await ledger.must(["init", "--remote", remote.dir]);
    await ledger.must(["setup", "--yes", "--exclude", "~/clients"]);
    expect((await ledger.must(["setup"])).data.changes).toEqual([]);
    expect([
      JSON.parse(box.read("home/.config/sessledger/config.json")),
      box.has("home/.local/state/sessledger/baseline.json"),
    ]).toEqual([{ exclude: ["~/clients"] }, true]);

    for (const [n, file] of [SETTINGS, "home/.codex/hooks.json"].entries()) {
      const { command } = JSON.parse(box.read(file)).hooks.UserPromptSubmit[0].hooks[0];
      await start("sh", ["-c", command], {
        env: box.env,
        input: JSON.stringify({ ...PROMPT, session_id: uuid(n), cwd: box.root }),
      });
      await until(() => ledger.has(pathOf(uuid(n))));
    }
    const cronCommand = box
      .read("crontab")
      .split("\n")[1]
      .split(" ")
      .slice(5)
      .join(" ")
      .replaceAll("\\%", "%");
    await start("sh", ["-c", cronCommand], { env: { HOME: box.env.HOME, GIT_CONFIG_NOSYSTEM: "1" } });
    expect([0, 1].map((n) => remote.stored(uuid(n)).harness)).toEqual(["claude", "codex"]);

    await ledger.must(["setup", "--undo", "--yes"]);
    expect([JSON.parse(box.read(SETTINGS)), lstatSync(box.at(SETTINGS)).isSymbolicLink()]).toEqual([
      JSON.parse(THEIRS),
      true,
    ]);
    expect([box.has("home/.codex/hooks.json"), box.read("crontab")]).toEqual([false, "0 3 * * * backup\n"]);
  });

  it("prefers systemd, and keeps one timer when the kind changes", async () => {
    const { box, ledger } = withSchedulers({ systemd: true });
    await ledger.must(["setup", "--yes"]);
    expect(box.read("home/.config/systemd/user/sessledger-sweep.service")).toContain(
      `"sweep" "--ledger" "${ledger.dir}"`,
    );
    await ledger.must(["setup", "--yes", "--timer", "launchd"]);
    expect(box.read("calls")).toMatch(/enable --now sessledger-sweep.timer[^]*disable --now[^]*print gui/);
    expect([
      box.has("home/.config/systemd/user/sessledger-sweep.timer"),
      box.read("home/Library/LaunchAgents/sessledger-sweep.plist").includes("<string>sweep</string>"),
    ]).toEqual([false, true]);
  });

  it("schedules snapshots, and a restore at login until told otherwise", async () => {
    const { box, ledger } = withSchedulers({ systemd: true });
    const unit = "home/.config/systemd/user/sessledger-restore.service";
    await ledger.must(["setup", "--yes", "--restore-at-login"]);
    expect(box.read(unit)).toMatch(/"restore"[^]*RemainAfterExit=yes[^]*WantedBy=default.target/);
    expect(box.read("calls")).toContain("--user enable sessledger-restore.service");
    await ledger.must(["setup", "--yes", "--timer", "cron"]);
    expect([box.has(unit), box.read("crontab")]).toEqual([
      false,
      expect.stringMatching(/^\*\/15 .* --snapshot .*\n@reboot .* restore /m),
    ]);
    await ledger.must(["setup", "--yes", "--no-restore-at-login"]);
    expect(box.read("crontab")).not.toContain("@reboot");
  });

  it("names what is broken, leaves it alone, and sets up the rest", async () => {
    const { box, ledger } = withSchedulers();
    box.write(SETTINGS, '{\n"hooks": []}');
    const { status, data } = await ledger.run(["setup", "--yes", "--timer", "systemd"]);
    expect([status, data.problems]).toEqual([
      2,
      [expect.stringContaining("settings.json:2:10"), expect.stringContaining("timer is not running")],
    ]);
    expect([box.read(SETTINGS), box.has("home/.codex/hooks.json")]).toEqual(['{\n"hooks": []}', true]);
  });
});

describeWith(["tmux"], "setup in a terminal", () => {
  it("asks for folders to exclude, then for approval", async () => {
    const { box, ledger, tmux, pane } = withSchedulers();
    const id = pane("setup", [
      "sh",
      "-c",
      '"$@"; exec cat',
      "sh",
      process.execPath,
      join(DIST, "cli.js"),
      "setup",
      "--ledger",
      ledger.dir,
    ]);
    for (const [question, answer] of [
      ["never be recorded", ["~/a, ~/b", "Enter"]],
      ["What may a reply", ["Enter"]],
      ["Keep them for ten years", ["y"]],
      ["Make this change", ["y"]],
    ]) {
      await until(() => tmux("capture-pane", "-p", "-t", id).includes(question));
      expect(box.has(SETTINGS)).toBe(false);
      for (const keys of answer) tmux("send-keys", "-t", id, keys);
    }
    await until(() => tmux("capture-pane", "-p", "-S", "-", "-t", id).includes("Set up."));
    expect(JSON.parse(box.read("home/.config/sessledger/config.json")).exclude).toEqual(["~/a", "~/b"]);
  });
});
