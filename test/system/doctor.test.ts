import { renameSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { startFaultForge } from "../support/fault-forge.js";
import {
  bareMachine,
  CLAUDE_SETTINGS,
  CODEX_HOOKS,
  PROGRAM,
  passHours,
  SWEEP_SERVICE,
} from "../support/installed.js";
import { uuid } from "../support/sandbox.js";

const CONFIG = "home/.config/sessledger/config.json";
const WORKFLOW = ".github/workflows/sessledger.yml";

afterAll(() => vi.restoreAllMocks());

describe("doctor", () => {
  let box, ledger, remote, forge, url, unrecordedSession, runHook;

  beforeAll(async () => {
    forge = await startFaultForge();
    ({ box, ledger, unrecordedSession, runHook } = bareMachine({
      GITHUB_API_URL: forge.url,
      SESSLEDGER_TOKEN: "link-token",
    }));
    [remote, url] = [box.remote(), `${forge.url}/acme/ledger.git`];
    box.write("home/.gitconfig", `[url "${remote.dir}"]\ninsteadOf = ${url}\n`);
    box.write("lingers", "");
    await ledger.must(["init", "--remote", url, "--owner", "owner"]);
    await ledger.must(["setup", "--yes", "--restore-at-login"]);
    await ledger.must(["sweep", "--snapshot"]);
  });

  // Each of these breaks something, and gives the way to mend it: the remedy, wherever that is a command.
  const setup = () => ledger.must(["setup", "--yes"]);
  const replace = (file, from, to) => box.write(file, box.read(file).replaceAll(from, to));
  const temporarily = (file, text) => {
    const before = box.has(file) && box.read(file);
    box.write(file, text, 0o755);
    return () => (before === false ? rmSync(box.at(file)) : box.write(file, before));
  };
  const moveAway = (name) => {
    renameSync(box.at(name), box.at("away"));
    return () => renameSync(box.at("away"), box.at(name));
  };
  const afterwards = (mend, breakIt) => async () => {
    await breakIt();
    return mend;
  };
  const byHand = (change) => async () => {
    change();
    ledger.commitAll();
    await ledger.sync();
  };
  const init =
    (...flags) =>
    () =>
      ledger.must(["init", ...flags, "--remote", url]);

  const FAULTS = [
    [
      "git",
      "it is too old",
      /2\.20\.1, which is too old.*Install git/,
      () =>
        temporarily(
          "bin/git",
          `#!/bin/sh\n[ "$1" = --version ] && echo git version 2.20.1 && exit\nPATH='${process.env.PATH}' exec git "$@"`,
        ),
    ],
    ["config", "it is no JSON", /config\.json:1/, () => temporarily(CONFIG, "{exclude")],
    ["ledger", "it is gone", /is gone.*setup --remote URL/, () => moveAway("ledger")],
    [
      "ledger",
      "its policy is damaged",
      /sessledger\.json/,
      () => temporarily("ledger/sessledger.json", '{"layout": 7}'),
    ],
    [
      "hooks",
      "their program has moved",
      /hooks\.json exits 1.*sessledger setup/,
      afterwards(setup, () => replace(CODEX_HOOKS, box.at(PROGRAM), "/moved")),
    ],
    [
      "hooks",
      "they were deleted",
      /has no hook.*sessledger setup/,
      afterwards(setup, () => rmSync(box.at(CODEX_HOOKS))),
    ],
    [
      "hooks",
      "they serve another ledger",
      /another ledger/,
      afterwards(setup, () => replace(CODEX_HOOKS, ledger.dir, box.at("other"))),
    ],
    [
      "hooks",
      "they exit 0 and do nothing",
      /gives no answer/,
      afterwards(setup, () => replace(CODEX_HOOKS, box.at(`${PROGRAM}/cli.js`), box.write("empty.js", ""))),
    ],
    [
      "hooks",
      "they are turned off",
      /disableAllHooks.*Edit /,
      () => temporarily(CLAUDE_SETTINGS, box.read(CLAUDE_SETTINGS).replace("{", '{"disableAllHooks": true,')),
    ],
    [
      "hooks",
      "their file is damaged",
      /settings\.json:1.*Edit /,
      () => temporarily(CLAUDE_SETTINGS, "{hooks"),
    ],
    [
      "setup",
      "the MCP server is not registered",
      /\.claude\.json.*sessledger setup/,
      afterwards(setup, () => box.write("home/.claude.json", {})),
    ],
    [
      "timer",
      "it is stopped",
      /not running.*sessledger setup/,
      afterwards(setup, () => rmSync(box.at("active"))),
    ],
    [
      "timer",
      "it was deleted",
      /No timer.*sessledger setup/,
      afterwards(setup, () => rmSync(box.at(SWEEP_SERVICE))),
    ],
    [
      "timer",
      "its program has moved",
      /job exits 1.*sessledger setup/,
      afterwards(setup, () => replace(SWEEP_SERVICE, box.at(PROGRAM), "/moved")),
    ],
    [
      "timer",
      "it never fires",
      /has not fired since.*journalctl/,
      afterwards(
        () => ledger.must(["sweep", "--snapshot"]),
        async () => {
          for (const hours of [1, 1, 1]) {
            passHours(hours);
            await ledger.must(["background", "sweep"]);
          }
        },
      ),
    ],
    ["login", "nothing lingers", /Logging out.*loginctl enable-linger/, () => moveAway("lingers")],
    [
      "sweep",
      "the last one failed",
      /last one failed.*sessledger sweep/,
      afterwards(
        () => ledger.must(["sweep"]),
        async () => {
          const mend = temporarily(CONFIG, "{exclude");
          await ledger.run(["sweep"]);
          mend();
        },
      ),
    ],
    [
      "records",
      "a session is heard of and gets no record",
      new RegExp(`${uuid(1)}.*import transcripts`),
      afterwards(
        async () => {
          await ledger.must(["import", "transcripts", "--no-sync"]);
          await ledger.sync();
        },
        () => {
          unrecordedSession(uuid(1));
          passHours(1);
        },
      ),
    ],
    ["remote", "it is gone", /does not appear to be a git repository/, () => moveAway("remote.git")],
    [
      "remote",
      "it may only be read",
      /Permission to acme\/ledger denied/,
      afterwards(
        () => ledger.git("config", "--unset", "remote.origin.receivepack"),
        () =>
          ledger.git(
            "config",
            "remote.origin.receivepack",
            box.script("refuse", "echo Permission to acme/ledger denied >&2; exit 1"),
          ),
      ),
    ],
    [
      "remote",
      "only this shell reaches it",
      /answers this shell, but not the timer.*credential helper/,
      () => {
        const mend = moveAway("home/.gitconfig");
        box.env.GIT_CONFIG_GLOBAL = box.at("away");
        return () => [mend(), delete box.env.GIT_CONFIG_GLOBAL];
      },
    ],
    [
      "unpushed",
      "a commit has waited for hours",
      /1 commit waits.*sessledger sync/,
      afterwards(
        () => ledger.sync(),
        async () => {
          await ledger.record(uuid(2), { title: "Waits" }, ["--no-sync"]);
          passHours(2);
        },
      ),
    ],
    [
      "action",
      "its copy differs",
      /is not this release's.*sessledger init/,
      afterwards(
        init(),
        byHand(() => ledger.write(".github/actions/sessledger/action.yml", "name: old\n")),
      ),
    ],
    [
      "action",
      "there is no workflow",
      /has no \.github.*sessledger init/,
      afterwards(
        init(),
        byHand(() => rmSync(ledger.at(WORKFLOW))),
      ),
    ],
    [
      "owners",
      "an organisation would be assigned",
      /acme cannot be assigned.*init --owner/,
      afterwards(
        init("--owner", "owner"),
        byHand(() => ledger.edit("sessledger.json", { owners: undefined })),
      ),
    ],
    [
      "recap",
      "the policy has made no choice",
      /no `recap`.*init --recap words/,
      afterwards(
        init("--recap", "words"),
        byHand(() => ledger.edit("sessledger.json", { recap: undefined })),
      ),
    ],
    [
      "recap",
      "words go to a public repository",
      /is public.*Make it private/,
      afterwards(
        () => forge.publicRepos.clear(),
        () => forge.publicRepos.add("acme/ledger"),
      ),
    ],
  ];

  it.each(FAULTS)("names %s, and no other link, when %s", async (link, _, words, breakIt) => {
    const mend = await breakIt();
    const { status, data } = await ledger.run(["doctor"]);
    await mend();
    const broken = data.checks.filter(({ state }) => state === "broken");
    expect({ status, links: data.broken, broken }).toMatchObject({
      status: 1,
      links: [link],
      broken: [{ link }],
    });
    expect(`${broken[0].detail} ${broken[0].remedy}`).toMatch(words);
  });

  it("finds every link whole once each is mended, and writes nothing", async () => {
    const state = () => [ledger.git("rev-parse", "HEAD"), remote.git("for-each-ref"), forge.writes()];
    vi.restoreAllMocks();
    await ledger.must(["sweep"]);
    await ledger.record(uuid(3), { title: "Not for doctor to push" }, ["--no-sync"]);
    await runHook(CODEX_HOOKS, { hook_event_name: "SessionStart", source: "startup", session_id: uuid(4) });
    const before = state();
    const { status, stdout } = await ledger.cli(["doctor"]);
    expect(
      stdout
        .match(/^ok +\w+/gm)
        .map((line) => line.split(/ +/)[1])
        .join(" "),
    ).toBe(
      "node git config ledger hooks hooks setup timer login sweep waits remote unpushed board action owners recap",
    );
    expect({ status, last: stdout.split("\n").at(-2) }).toEqual({ status: 0, last: "No link is broken." });
    expect(state()).toEqual(before);
  });

  it("says who would be told, unconfirmed, where it has no token", async () => {
    const { data } = await ledger.must(["doctor"], { env: { SESSLEDGER_TOKEN: "" } });
    expect(data.checks.filter(({ state }) => state !== "ok")).toMatchObject([
      { link: "owners", state: "unchecked", detail: expect.stringContaining("go to owner") },
    ]);
  });
});

it("tells a machine that was never set up what to run, and creates no ledger", async () => {
  const { box, ledger } = bareMachine();
  const { status, data } = await ledger.run(["doctor"]);
  expect({ status, broken: data.broken }).toEqual({ status: 1, broken: ["hooks", "timer"] });
  expect(box.has("ledger")).toBe(false);
});
