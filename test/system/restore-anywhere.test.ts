import { readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { readWindowLayout } from "../../src/core/live/restore/window-layout.ts";
import { machine, START } from "../support/machine.js";
import { describeWith, FOUND } from "../support/needs.js";
import { seeded, uuid } from "../support/sandbox.js";

const [A, B] = [1, 2].map(uuid);
const withTmux = (part) => machine({ PATH: `${dirname(FOUND[part])}:${process.env.PATH}` });

describeWith(["tmux"], "a restore that starts tmux", () => {
  it.each([
    ["from cron gives the account's shell", { SHELL: "/bin/sh" }, () => userInfo().shell],
    ["from a terminal gives that terminal's shell", {}, (box) => box.env.SHELL],
  ])("%s", async (_, env, expected) => {
    const { box, ledger, agent, stop, tmux } = machine();
    // Without them zsh would offer to write its settings.
    box.write("home/.zshrc", "");
    box.write("home/.profile", `echo "$SHELL" > ${box.at("shell")}`);
    box.write("home/.zprofile", box.read("home/.profile"));
    await agent("build", { id: A });
    await ledger.must(["snapshot"]);
    await stop();
    await ledger.must(["restore"], { env });
    expect({ ofPane: box.read("shell").trim(), ofLaterPanes: tmux("show", "-gv", "default-shell") }).toEqual({
      ofPane: expected(box),
      ofLaterPanes: expected(box),
    });
  });
});

for (const part of ["tmux", "tmux34", "newestTmux"]) {
  describeWith([part], `with ${part}`, () => {
    it("a $ in a name or a folder is found, noted, saved and restored as it is", async () => {
      const { box, ledger, agent, stop, idIn } = withTmux(part);
      const name = "$HOME ${a} $_ $1 \\$b $é $";
      const folder = dirname(box.write(`${name}/.keep`, ""));
      await agent(name, { id: A, events: [START] }, { flags: ["-c", folder, "-n", name] });
      expect((await idIn(name))[0]).toBe(A);
      const line = JSON.parse(box.read("home/.local/state/sessledger/terminal_bindings.jsonl"));
      expect(line.tmux.session).toBe(name);

      const saved = async () =>
        JSON.parse(readFileSync((await ledger.must(["snapshot"])).data.file, "utf8")).windows;
      const expected = [{ session: name, name, panes: [{ folder, agent: { id: A } }] }];
      expect(await saved()).toMatchObject(expected);
      await stop();
      await ledger.must(["restore"]);
      expect(await saved()).toMatchObject(expected);
    });

    it("any layout that it prints is written back letter for letter", () => {
      const { pane, tmux } = withTmux(part);
      const random = seeded(7);
      const panes = [pane("build", ["cat"], ["-x", "400", "-y", "200"])];
      tmux("set", "-g", "pane-border-status", "top");
      for (let n = 0; n < 8; n++) {
        const how = [["-h", "-v", "-hb", "-vf"][random(4)], "-l", `${30 + random(40)}%`];
        panes.push(
          tmux("split-window", ...how, "-t", panes[random(panes.length)], "-PF", "#{pane_id}", "cat"),
        );
        const layout = tmux("display-message", "-p", "-t", panes[0], "#{window_layout}");
        expect(readWindowLayout(layout)).toEqual({ tiled: layout, floating: new Map() });
      }
    });
  });
}

describeWith(["newestTmux"], "a window that tmux 3.7 saved with a floating pane", () => {
  async function lostWindow() {
    const made = withTmux("newestTmux");
    const { box, ledger, agent, stop } = made;
    await agent("build", { id: A });
    const snapshot = JSON.parse(readFileSync((await ledger.must(["snapshot"])).data.file, "utf8"));
    await stop();
    const [first] = snapshot.windows[0].panes;
    Object.assign(snapshot.windows[0], {
      layout: "0000,80x24,0,0{50x24,0,0,0,29x24,51,0,1,28x8,21,11,2}<28x8,21,11,2>",
      panes: [
        first,
        { ...first, id: "%1", index: 1, agent: undefined },
        { ...first, id: "%2", index: 2, agent: { id: B, harness: "claude" } },
      ],
    });
    const restore = (env) => ledger.must(["restore", "--from", box.write("saved.json", snapshot)], { env });
    const shape = () =>
      made.tmux("list-panes", "-a", "-F", "#{window_index} #{pane_width}x#{pane_height}").split("\n");
    return { ...made, restore, shape };
  }

  it("keeps its layout on an older tmux, where that pane gets a window of its own", async () => {
    const { restore, shape, tmux } = await lostWindow();
    await restore();
    expect(shape()).toEqual(["0 50x24", "0 29x24", "1 80x24"]);
    expect(tmux("capture-pane", "-p", "-J", "-t", "build:1")).toContain(`claude --resume ${B}`);
  });

  it("asks for that pane where it was, once the layout is set", async () => {
    const { box, restore } = await lostWindow();
    box.script("bin/tmux", `echo "$*" >> ${box.at("calls")}; exec ${FOUND.newestTmux} "$@"`);
    await restore({ PATH: `${box.at("bin")}:${box.env.PATH}` });
    const calls = box
      .read("calls")
      .split("\n")
      .filter((call) => /select-layout|new-pane/.test(call));
    expect(calls.slice(-2)).toEqual([
      expect.stringContaining("80x24,0,0{50x24,0,0,0,29x24,51,0,1}"),
      expect.stringContaining("new-pane -t %1 -x 28 -y 8 -X 21 -Y 11 -d"),
    ]);
  });
});
