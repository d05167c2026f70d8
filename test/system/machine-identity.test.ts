import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { expectAnswer, stopExpecting, waitingList } from "../../src/app/ledger/remote/waiting-list.ts";
import { hostFor } from "../support/in-process.js";
import { isRunning, machine, START } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { releaseIn } from "../support/release.js";
import { DIST, PROJECT, sandbox, start, until, uuid } from "../support/sandbox.js";

const [A, B] = [1, 2].map(uuid);
const NAMES = "home/.local/state/sessledger/host-names";
const LAPTOP = { name: "laptop", id: "a".repeat(32), boot: "first", bootedAt: Date.now() - uptime() * 1000 };
const RENAMED = { ...LAPTOP, name: "dhcp-17.campus.example" };
const DESKTOP = { ...LAPTOP, name: "desktop", id: "b".repeat(32), boot: "other" };
const rebooted = (which, boot = "second") => ({ ...which, boot, bootedAt: Date.now() });

/** The options that run a command on a made-up machine. */
const on = (which, env = {}) => ({
  env: {
    NODE_OPTIONS: `--require "${join(PROJECT, "test/support/as-machine.cjs")}"`,
    TEST_MACHINE: JSON.stringify(which),
    ...env,
  },
});

function home() {
  const box = sandbox();
  const ledger = box.ledger();
  const formerNames = async (which, flags = [], env = {}) =>
    (await ledger.must(["machine", ...flags], on(which, env))).data.former_names;
  return { box, ledger, formerNames };
}

describe("a former host name", () => {
  it("stays the machine's, also over a reboot", async () => {
    const { ledger, formerNames } = home();
    await ledger.record(A, {}, [], on(LAPTOP));
    expect(await formerNames(RENAMED)).toEqual(["laptop"]);
    expect(await formerNames(rebooted({ ...LAPTOP, name: "hotel" }))).toEqual([RENAMED.name, "laptop"]);
  });

  it("is known on macOS by the hardware's id", async () => {
    const { box, formerNames } = home();
    box.script("bin/ioreg", `echo '    "IOPlatformUUID" = "'"$(cat ${box.at("uuid")})"'"'`);
    const onMac = (name, hardware) => {
      box.write("uuid", hardware);
      return formerNames({ ...LAPTOP, name, platform: "darwin" }, [], {
        PATH: `${box.at("bin")}:${box.env.PATH}`,
      });
    };
    await onMac("Air.local", "0A-1");
    expect(await onMac("dhcp-17", "0A-1")).toEqual(["Air.local"]);
    expect(await onMac("mini", "0B-2")).toEqual([]);
  });

  it("is not taken by a machine that shares the home, or that has a copy of it", async () => {
    const [shared, copy] = [home(), home()];
    await shared.formerNames(LAPTOP);
    cpSync(shared.box.env.HOME, copy.box.env.HOME, { recursive: true });
    expect(await shared.formerNames(DESKTOP)).toEqual([]);
    expect(await copy.formerNames(rebooted(DESKTOP))).toEqual([]);
    expect(await shared.formerNames(RENAMED)).toEqual(["laptop"]);
  });

  it("is not taken by a clone with the same machine id, nor after both have rebooted", async () => {
    const { formerNames } = home();
    const clone = { ...DESKTOP, id: LAPTOP.id };
    await formerNames(LAPTOP);
    expect(await formerNames(clone)).toEqual([]);
    expect(await formerNames(rebooted(LAPTOP))).toEqual([]);
    expect(await formerNames(rebooted(clone, "third"))).toEqual([]);
  });

  it("is not taken by another container of one image, and is known inside an agent's sandbox", async () => {
    const { formerNames } = home();
    await formerNames({ ...LAPTOP, name: "job-1", container: 1 });
    expect(await formerNames({ ...LAPTOP, name: "job-2", container: 2 })).toEqual([]);
    await formerNames(LAPTOP);
    await formerNames(RENAMED);
    expect(await formerNames({ ...RENAMED, container: 3 })).toEqual(["laptop"]);
    expect(await formerNames(RENAMED)).toEqual(["laptop"]);
  });

  it("goes to the machine that has it next", async () => {
    const { formerNames } = home();
    await formerNames(LAPTOP);
    await formerNames({ ...DESKTOP, name: "Laptop.local" });
    expect(await formerNames(RENAMED)).toEqual([]);
  });

  it("can be claimed and given up, and a damaged note stops nothing", async () => {
    const { box, ledger, formerNames } = home();
    expect(await formerNames(LAPTOP, ["--was", "old.local"])).toEqual(["old.local"]);
    expect(await formerNames(LAPTOP, ["--was-not", "OLD"])).toEqual([]);
    for (const flags of [
      ["--was", "../x"],
      ["--was-not", "laptop"],
    ]) {
      expect(await ledger.run(["machine", ...flags], on(LAPTOP))).toMatchObject({ error: { code: "usage" } });
    }
    for (const file of readdirSync(box.at(NAMES))) writeFileSync(box.at(`${NAMES}/${file}`), "{");
    await formerNames(LAPTOP);
    expect(await formerNames(RENAMED)).toEqual(["laptop"]);
  });
});

describeWith(["namespace"], "a real change of the host name", () => {
  it("is followed", async () => {
    const box = sandbox();
    const script = 'for name in before after; do hostname $name && "$0" "$1" machine; done';
    const args = ["--uts", "sh", "-c", script, process.execPath, join(DIST, "cli.js")];
    expect((await start("unshare", args, { cwd: box.root, env: box.env })).stdout).toBe(
      "This machine is before.\nThis machine is after. It was also before.\n",
    );
  });
});

describeWith(["tmux", "release"], "what the release wrote under one host name", () => {
  /** The release records and saves a session on the laptop, and then tmux is lost. */
  async function lostUnderRelease() {
    const made = machine();
    const { box, ledger, agent, transcript, bind } = made;
    box.write("home/.local/state/sessledger/baseline.json", { at: "2020-01-01T00:00:00Z" });
    const release = releaseIn(box);
    const { pid, pane } = await agent("build", { id: A });
    bind(A, { session: "build", pane_id: pane }, { host: "laptop", pid, transcript_path: transcript(A) });
    for (const command of ["sweep", "snapshot"]) {
      expect(await release([command, "--ledger", ledger.dir], on(LAPTOP))).toMatchObject({ status: 0 });
    }
    expect(ledger.stored(A)).toMatchObject({ host: "laptop", status: "in_progress" });
    const lose = async () => {
      await made.stop();
      await until(() => !isRunning(pid));
    };
    return { ...made, lose };
  }

  it("is swept, watched and restored under the next, and not by another machine", async () => {
    const { ledger, lose, statusOf } = await lostUnderRelease();
    await ledger.must(["sweep"], on(LAPTOP));
    const watch = async (which) =>
      (await ledger.cli(["watch", "--seat", "s", "--dry-run", "--timeout", "0.1", A], on(which))).stderr;
    expect(await watch(RENAMED)).toContain("watches 1 session");
    await lose();

    await ledger.must(["sweep"], on(DESKTOP));
    expect((await ledger.must(["restore"], on(DESKTOP))).data.snapshot).toBe(null);
    expect(statusOf(A)).toBe("in_progress");

    await ledger.must(["sweep"], on(RENAMED));
    expect(statusOf(A)).toBe("interrupted");
    expect((await ledger.must(["restore"], on(RENAMED))).data.panes).toMatchObject([
      { action: "created", command: `claude --resume ${A}` },
    ]);
  });

  it("is named, with the way to claim it, if the name changed before the upgrade", async () => {
    const { ledger, lose, statusOf } = await lostUnderRelease();
    await lose();
    await ledger.must(["sweep"], on(RENAMED));
    expect(await ledger.must(["restore"], on(RENAMED))).toMatchObject({
      data: { snapshot: null },
      notices: [expect.stringContaining("`sessledger machine --was laptop`")],
    });
    await ledger.must(["machine", "--was", "laptop"], on(RENAMED));
    await ledger.must(["sweep"], on(RENAMED));
    expect(statusOf(A)).toBe("interrupted");
    expect((await ledger.must(["restore"], on(RENAMED))).data.panes).toMatchObject([{ session_id: A }]);
  });
});

it("a hook alone notes the name that its line is written under", async () => {
  const { ledger, formerNames } = home();
  await ledger.cli(["hook", "claude"], { ...on(LAPTOP), input: JSON.stringify({ ...START, session_id: B }) });
  expect(await formerNames(RENAMED)).toEqual(["laptop"]);
});

it("a session that waits for an answer goes on waiting under the next name, until it has one", () => {
  const box = sandbox();
  const host = { ...hostFor({ cwd: box.root, env: box.env }), startDetached: () => {} };
  const under = (hostname) => ({ host: { ...host, hostname }, root: box.at("ledger") });
  expectAnswer(under("before"), A);
  expect(waitingList(under("after"))).toMatchObject([{ id: A }]);
  stopExpecting(under("after"), A);
  expect(waitingList(under("before"))).toEqual([]);
});
