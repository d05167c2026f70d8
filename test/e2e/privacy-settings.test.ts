import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  exclusionTest,
  loadPrivateWords,
  privacySettings,
  readConfig,
} from "../../src/app/config/user-config.ts";
import { LedgerError } from "../../src/core/base/errors.ts";
import { END, machine, PROMPT, START } from "../support/machine.js";
import { endProcessesOf, pathOf, sandbox, until, uuid } from "../support/sandbox.js";
import { hooksOf } from "../support/speaking.js";

const CONFIG = "home/.config/sessledger/config.json";

function configured(config, file = CONFIG) {
  const box = sandbox();
  for (const name of ["app/src", "other", "my app", "$weird"]) {
    mkdirSync(box.at(`home/${name}`), { recursive: true });
  }
  box.write(file, (typeof config === "string" ? config : JSON.stringify(config)).replace("ROOT", box.root));
  return { box, host: { home: box.env.HOME, cwd: box.root, user: "dev", variables: {} } };
}

describe("what has one meaning", () => {
  it.each([
    ...["Exclude", "EXCLUDE", " exclude", "exclude\u00A0"].map((key) => ({ [key]: ["~/app"] })),
    ...[
      "$HOME/app",
      `\${HOME}/app`,
      "~dev/app",
      "~/app ",
      "\t~/app\u200B",
      "~/app/",
      "~//app/.",
      "'~/app'",
      "“~/app”",
      "app",
      "~/App",
      "~/APP/**",
      "**/app/",
      "file://ROOT/home/app",
      "~/{app,lib}",
    ].map((entry) => ({ exclude: [entry] })),
    { exclude: ["~/lib"], Exclude: ["~/app"] },
    { exclude: ["~/app"], "// excludes": "a note", waits: false, obey: [], summaries: { per_day: 1 } },
  ])("is understood: %j", (config) => {
    const { box, host } = configured(config);
    const isExcluded = exclusionTest(host);
    expect(readConfig(host).exclude).not.toEqual([]);
    expect({ app: isExcluded(box.at("home/app/src")), other: isExcluded(box.at("home/other")) }).toEqual({
      app: true,
      other: false,
    });
  });

  it.each([
    ["~/my app", "my app"],
    ["~/my\\ app", "my app"],
    ["~/$weird", "$weird"],
  ])("%s names the folder %s", (entry, folder) => {
    const { box, host } = configured({ exclude: [entry] });
    expect(exclusionTest(host)(box.at(`home/${folder}`))).toBe(true);
  });

  it("holds for private words too", () => {
    const { host } = configured({ Mask: [" Globex "], mask: ["Acme, Inc.", "C++"] });
    expect(privacySettings(host)).toEqual({ exclude: [], mask: ["Globex", "Acme, Inc.", "C++"] });
  });
});

describe("what may be a slip", () => {
  /** What both readers throw, which must be the same. */
  const refusalOf = (host) => {
    const [first, second] = [exclusionTest, loadPrivateWords].map((read) => {
      try {
        return read(host);
      } catch (error) {
        return error instanceof LedgerError && error.message;
      }
    });
    return first === second && first;
  };

  it.each([
    ...["excludes", "excluded", "exlcude", "exclude_dirs", "exclusions", "ignore", "exсlude"].map((key) => [
      { [key]: ["~/app"] },
      'looks like "exclude"',
    ]),
    ...["masks", "maks", "msk", "maskWords", "redact", "private_words"].map((key) => [
      { [key]: ["Globex"] },
      'looks like "mask"',
    ]),
    [{ capture: { exclude: ["~/app"] } }, '"capture.exclude" is no setting'],
    [{ harvest: { Mask: ["Globex"] } }, '"harvest.Mask" is no setting'],
    [{ exclude: "~/app" }, "not a list"],
    [{ exclude: [" "] }, "is empty"],
    [{ exclude: [{ path: "~/app" }] }, "no text"],
    [{ exclude: ["$WORK/app"] }, "a variable"],
    [{ exclude: ["~app"] }, "not your home"],
    [{ exclude: ["~/app, ~/other"] }, "several folders"],
    [{ exclude: ["/srv/a:/srv/b"] }, "several folders"],
    [{ exclude: ["~/work\\client"] }, "a backslash"],
    [{ mask: ["Glob*"] }, "a pattern"],
    [{ mask: ["Globex|Initech"] }, "a pattern"],
    ['{"exclude": ["~/app"], "exclude": []}', "stands twice"],
    ['["~/app"]', "not a JSON object"],
    ["", "config.json:1"],
  ])("is refused: %j", (config, words) => expect(refusalOf(configured(config).host)).toContain(words));

  it.each(["config.jsonc", "config.json.txt", "config.yaml", "settings.json"])(
    "is a config saved as %s",
    (name) => {
      const { host } = configured({}, CONFIG.replace("config.json", name));
      expect(refusalOf(host)).toContain(`${name} is not read`);
    },
  );

  it.each([CONFIG, "home/.config/sessledger"])("is a link at %s that leads nowhere", (path) => {
    const { box, host } = configured({});
    rmSync(box.at(path), { recursive: true });
    symlinkSync(box.at("dotfiles/gone"), box.at(path));
    expect(refusalOf(host)).toContain("leads nowhere");
  });
});

it("records nothing under a misspelt key, says why in every command, and catches up once it is mended", async () => {
  const { box, ledger, hook, transcript } = machine();
  const [kept, excluded] = [uuid(1), uuid(2)];
  await ledger.must(["init"]);
  box.write(CONFIG, { excludes: ["/srv/client"], mask: ["Globex"] });
  for (const [session_id, cwd] of [
    [kept, "/srv/app"],
    [excluded, "/srv/client"],
  ]) {
    const transcript_path = transcript(session_id, { cwd, message: { content: "Bill Globex" } });
    for (const event of [START, { ...PROMPT, prompt: "Bill Globex" }, END]) {
      expect(await hook({ ...event, session_id, cwd, transcript_path })).toMatchObject({
        status: 0,
        stdout: "",
      });
    }
  }
  const report = "home/.local/state/sessledger/sweep.json";
  await until(() => box.has(report) && box.read(report).includes("excludes"));
  await endProcessesOf(box);

  const why = /config\.json:2:3: "excludes" is no setting, and looks like "exclude"/g;
  const commands = { list: 0, check: 0, audit: 0, sweep: 2, "import transcripts": 2, [`record ${kept}`]: 2 };
  for (const [command, status] of Object.entries(commands)) {
    const ran = await ledger.cli(command.split(" "));
    expect({ command, status: ran.status, told: ran.stderr.match(why)?.length }).toEqual({
      command,
      status,
      told: 1,
    });
  }
  expect((await ledger.run(["doctor"])).data.checks).toContainEqual(
    expect.objectContaining({ link: "config", state: "broken", detail: expect.stringMatching(why) }),
  );
  expect(ledger.has("sessions")).toBe(false);

  box.write(CONFIG, { exclude: ["/srv/client"], mask: ["Globex"] });
  await ledger.must(["sweep"]);
  expect(ledger.stored(kept)).toMatchObject({ status: "unreviewed", title: "Bill [masked word]" });
  expect(ledger.has(pathOf(excluded))).toBe(false);
});

it("tells a starting agent that nothing is recorded, and still gives it its answer", async () => {
  const box = sandbox();
  const ledger = box.ledger();
  await ledger.must(["ask", uuid(1), "Which port?"]);
  await ledger.must(["decide", uuid(1), "H1", "8080"]);
  box.write(CONFIG, { excludes: ["~/clients"] });
  expect(await hooksOf(ledger, uuid(1), box.root).start("resume")).toMatch(
    /^(?=[^]*Nothing is recorded)(?=[^]*8080)/,
  );
});

it("doctor names an excluded folder that this machine lacks", async () => {
  const { box } = configured({ exclude: ["~/app", "~/clinets", "**/private"] });
  const { checks } = (await box.ledger().run(["doctor"])).data;
  expect(checks.find(({ link }) => link === "config")).toMatchObject({
    state: "unchecked",
    detail: expect.stringMatching(/has no \S+\/home\/clinets\.$/),
  });
});

it("setup takes a relative folder to exclude from where it was typed", async () => {
  const { box } = configured({});
  const flags = ["--timer", "none", "--dry-run", "--exclude"];
  const setup = (folder) => box.ledger().run(["setup", ...flags, folder], { cwd: box.at("home/app") });
  expect(JSON.stringify((await setup("src")).data.changes)).toContain(box.at("home/app/src"));
  expect(await setup("$WORK/app")).toMatchObject({ status: 2 });
});
