import { readdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { machine, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { until, uuid } from "../support/sandbox.js";

const [A, B, C] = [1, 2, 3].map(uuid);
const PLACE = "#{session_name}:#{window_index}.#{pane_index}";

function rig() {
  const made = machine();
  const { box, tmux } = made;
  // A restore that entered a command would run one of these.
  for (const name of ["claude", "codex", "cc"]) box.script(`bin/${name}`, `: > ${box.at("started")}`);
  box.write("home/.profile", `PATH=${box.at("bin")}:$PATH\nPS1='$ '\n`);
  const folder = (name) => dirname(box.write(`${name}/.keep`, ""));
  const panes = (format) => tmux("list-panes", "-a", "-F", format).split("\n");
  const screen = (place) => {
    const id = panes(`#{pane_id} ${PLACE}`)
      .find((line) => line.endsWith(` ${place}`))
      .split(" ")[0];
    return tmux("capture-pane", "-p", "-J", "-S", "-", "-t", id);
  };
  // tmux gives its start time in whole seconds.
  const reboot = () => made.stop().then(() => sleep(1100));
  return { ...made, folder, panes, screen, reboot, typed: (place) => screen(place).split("\n").at(-1) };
}

describeWith(["tmux"], "snapshot and restore", () => {
  it("bring back 67 sessions over 86 panes, and start no agent", async () => {
    const { box, ledger, tmux, agent, transcript, folder, panes, screen, typed, reboot } = rig();
    for (let n = 0; n < 67; n++) {
      transcript(uuid(n));
      const { pane } = await agent(
        `work-${n}`,
        { id: uuid(n), footer: `Reply ${n} ✓` },
        { flags: ["-c", folder(`app ${n}`), "-n", `task ${n}`] },
      );
      if (n < 10) {
        tmux("split-window", n % 2 ? "-h" : "-v", "-l", "30%", "-t", pane, "-c", folder(`side ${n}`), "cat");
      } else if (n < 19) {
        tmux("new-window", "-d", "-t", `=work-${n}:5`, "-n", "logs", "-c", folder(`side ${n}`), "cat");
      }
    }
    const shape = () =>
      panes(
        `${PLACE} #{window_name} #{pane_current_path} #{pane_width}x#{pane_height} #{pane_active}#{window_active}`,
      );
    const before = shape();
    const saved = (await ledger.must(["snapshot"])).data;
    expect([
      saved.panes,
      saved.agents,
      statSync(saved.file).mode & 0o777,
      statSync(dirname(saved.file)).mode & 0o777,
    ]).toEqual([86, 67, 0o600, 0o700]);
    await reboot();

    expect((await ledger.must(["restore", "--dry-run"])).data.panes).toHaveLength(86);
    expect([box.has("ledger"), (await ledger.must(["snapshot"])).data.panes]).toEqual([false, 0]);
    const { data } = await ledger.must(["restore"]);
    expect([shape(), data.panes.flatMap(({ problems }) => problems), data.interrupted.length]).toEqual([
      before,
      [],
      67,
    ]);
    const check = () => {
      for (let n = 0; n < 67; n++) {
        expect([
          screen(`work-${n}:0.0`).includes(`Reply ${n} ✓`),
          typed(`work-${n}:0.0`),
          ledger.stored(uuid(n)).status,
        ]).toEqual([true, `$ claude --resume ${uuid(n)}`, "interrupted"]);
      }
    };
    check();
    const commits = ledger.subjects().length;
    await ledger.must(["restore"]);
    check();
    expect([shape(), ledger.subjects().length, box.has("started")]).toEqual([before, commits, false]);
  });

  it("keep the last good snapshot when one is cut short and the next finds tmux gone", async () => {
    const { box, ledger, agent, typed, reboot, pane } = rig();
    await agent("build", { id: A });
    const { file } = (await ledger.must(["snapshot"])).data;
    box.script(
      "slow/tmux",
      `case "$*" in *capture-pane*) : > ${box.at("half-way")}; sleep 5;; esac\nPATH=${box.env.PATH} exec tmux "$@"`,
    );
    const killed = ledger.cli(["snapshot"], { env: { PATH: `${box.at("slow")}:${box.env.PATH}` } });
    await until(() => box.has("half-way"));
    killed.kill();
    box.write(
      file.replace(/\/\d{4}(?=\d{13}_)/, "/2999").slice(box.root.length),
      '{"version": 1, "windows": [',
    );
    await reboot();
    expect((await ledger.must(["snapshot"])).data.file).toBe(null);
    // The timer goes on after the reboot, on a server that has none of the sessions.
    pane("scratch");
    for (let n = 0; n < 10; n++) await ledger.must(["snapshot"]);
    expect(readdirSync(dirname(file)).filter((name) => name.endsWith(".json"))).toHaveLength(10);
    const { data, notices } = await ledger.must(["restore"]);
    expect([data.snapshot, notices[0], typed("build:0.0")]).toEqual([
      file,
      expect.stringContaining("cannot be read"),
      `$ claude --resume ${A}`,
    ]);

    await ledger.must(["snapshot"]);
    await reboot();
    await ledger.must(["restore"]);
    expect(typed("build:0.0")).toBe(`$ claude --resume ${A}`);
  });

  it("follow binding lines that are newer than the snapshot", async () => {
    const { ledger, agent, bind, typed, reboot, folder, panes } = rig();
    const cleared = await agent("cleared", { id: A });
    await agent("exited", { id: uuid(4) });
    await agent("shut-down", { id: uuid(5) });
    await ledger.must(["snapshot"]);
    bind(A, { pane_id: cleared.pane }, { event: "session.end", source: "clear" });
    bind(B, { session: "cleared", pane_id: cleared.pane }, { source: "clear", launch_alias: "cc" });
    bind(uuid(6), { session: "cleared", pane_id: cleared.pane }, { argv: ["claude", "-p"] });
    bind(uuid(4), null, { event: "session.end", source: "prompt_input_exit" });
    bind(uuid(5), null, { event: "session.end", source: "other" });
    await agent("later", { id: C, events: [START] }, { harness: "codex", flags: ["-c", folder("new")] });
    await reboot();
    await ledger.must(["restore"]);
    await until(() => typed("exited:0.0").endsWith("$"));
    expect(["cleared", "later", "shut-down"].map((name) => typed(`${name}:0.0`))).toEqual([
      `$ cc --resume ${B}`,
      `$ codex resume ${C}`,
      `$ claude --resume ${uuid(5)}`,
    ]);
    expect(panes("#{pane_current_path}")).toContain(folder("new"));
  });

  it("use idle shells that are back already, and leave alone what runs or is being typed", async () => {
    const { ledger, agent, pane, tmux, typed, screen, reboot, folder, panes } = rig();
    const names = ["idle", "running", "editor", "draft"];
    for (const [n, name] of names.entries()) {
      await agent(name, { id: uuid(n), footer: `Reply ${n}` }, { flags: ["-c", folder("it's here")] });
    }
    await ledger.must(["snapshot"]);
    await reboot();
    pane("idle", []);
    const running = await agent("running", { id: uuid(1) });
    pane("editor", ["cat"]);
    const draft = pane("draft", []);
    await until(() => typed("draft:0.0") === "$" && typed("idle:0.0") === "$");
    tmux("send-keys", "-t", draft, "-l", "rm -r ");
    await until(() => typed("draft:0.0") === "$ rm -r");
    for (const round of [1, 2]) {
      const { data } = await ledger.must(["restore"]);
      expect([round, data.panes.find(({ session_id }) => session_id === uuid(1)).action]).toEqual([
        round,
        "running",
      ]);
      expect(
        Object.fromEntries(
          panes(PLACE)
            .filter((place) => place !== "running:0.0")
            .map((place) => [place, typed(place)]),
        ),
      ).toEqual({
        "idle:0.0": `$ cd '${folder("it's here").replace("'", "'\\''")}' && claude --resume ${uuid(0)}`,
        "editor:0.0": "",
        "editor:1.0": `$ claude --resume ${uuid(2)}`,
        "draft:0.0": "$ rm -r",
        "draft:1.0": `$ claude --resume ${uuid(3)}`,
      });
    }
    expect([running.keys(), screen("idle:0.0").match(/Reply 0/g).length]).toEqual(["", 1]);
  });

  it("report a missing folder and an expired transcript, and restore a group", async () => {
    const { ledger, agent, folder, reboot, typed, tmux, panes } = rig();
    const gone = folder("gone");
    await agent("build", { id: A }, { flags: ["-c", gone] });
    tmux("new-session", "-d", "-s", "view", "-t", "build");
    await ledger.must(["snapshot"]);
    await reboot();
    rmSync(gone, { recursive: true });
    expect((await ledger.must(["restore"])).data.panes.map(({ problems }) => problems)).toEqual([
      [`The folder ${gone} is missing.`, "Its transcript is gone, so it may not resume."],
    ]);
    expect([panes(PLACE), typed("view:0.0")]).toEqual([["build:0.0", "view:0.0"], `$ claude --resume ${A}`]);
  });

  it("run nothing that a name, a folder, an alias or a screen holds", async () => {
    const { box, ledger, agent, folder, reboot, panes, typed, screen } = rig();
    await agent("build", { id: A });
    const { file } = (await ledger.must(["snapshot"])).data;
    await reboot();
    const snapshot = JSON.parse(box.read(file.slice(box.root.length)));
    const [window] = snapshot.windows;
    const texts = [
      "#(cc)",
      "##(cc) #{pid} #[x] ##[#(cc)]",
      "$(cc) `cc`",
      "'; cc; '",
      "-x",
      "a;",
      ";",
      "a\\;",
      '"é 🎉"',
    ];
    snapshot.windows = texts.map((text, n) => ({
      ...window,
      session: text,
      name: text,
      layout: text,
      panes: [
        {
          ...window.panes[0],
          folder: folder(`f/\ncc\n${text}`),
          screen: `cc\n\x1b[c\x1b[6n${text}`,
          agent: { id: uuid(n), harness: "claude", alias: `${text}\ncc\n` },
        },
      ],
    }));
    await ledger.must(["restore", "--from", box.write("odd.json", snapshot)]);
    const rows = panes("#{session_id}|#{window_name}|#{s/\n/N/:pane_current_path}").sort();
    expect(rows).toEqual(texts.map((text, n) => `$${n}|${text}|${box.at("f")}/NccN${text}`));
    expect(panes("#{session_name}").map((name) => name.replace(/\\([\\$])/g, "$1"))).toEqual(
      expect.arrayContaining(texts),
    );
    expect(
      panes(PLACE)
        .map(typed)
        .sort((a, b) => a.localeCompare(b)),
    ).toEqual(texts.map((_, n) => `$ claude --resume ${uuid(n)}`));
    expect([screen("-x:0.0"), box.has("started")]).toEqual([expect.stringContaining("cc\n [c [6n-x"), false]);
  });
});
