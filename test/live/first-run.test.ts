import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { LAST_RELEASE, releaseIn } from "../support/release.js";
import { PROJECT, start } from "../support/sandbox.js";
import { claude, opencode2 } from "./agents.js";
import { withPhone } from "./phone.js";
import { describeLive, liveMachine } from "./rig.js";

const QUESTION = {
  question: "Retry on 429?",
  header: "Retry",
  multiSelect: false,
  options: [
    { label: "Yes", description: "Do" },
    { label: "No", description: "Do not" },
  ],
};

/** Runs the README's first command from a package of this project, and then deletes npm's cache. */
async function asTheReadmeSays(box, remote) {
  const npm = async (program, ...args) => {
    const env = { ...box.env, npm_config_offline: "true", npm_config_update_notifier: "false" };
    const ran = await start(join(dirname(process.execPath), program), args, { cwd: box.root, env });
    expect(ran).toMatchObject({ status: 0 });
    return ran.stdout.trim();
  };
  rmSync(box.at("bin/sessledger"));
  const archive = box.at(await npm("npm", "pack", "--silent", PROJECT));
  const [, words] = /^npx \S+ (setup --remote) /m.exec(readFileSync(join(PROJECT, "README.md"), "utf8"));
  await npm("npx", "--yes", `file:${archive}`, ...words.split(" "), remote, "--yes", "--timer", "none");
  for (const gone of [archive, box.at("home/.npm")]) rmSync(gone, { recursive: true });
}

async function afterTheLastRelease(box, remote) {
  const release = releaseIn(box, LAST_RELEASE);
  expect(await release(["setup", "--yes", "--timer", "none", "--remote", remote])).toMatchObject({
    status: 0,
  });
  await asTheReadmeSays(box, remote);
  rmSync(box.at("release"), { recursive: true });
}

describeLive("the first ten minutes", () => {
  it.each([
    ["in an empty home", asTheReadmeSays],
    ["after the last release", afterTheLastRelease],
  ])(
    "%s lead to a test of the loop, and to a blocked agent that a reply moves on",
    async (_, install) => {
      const live = await withPhone({ agents: [claude], install });
      const { phone, box } = live;
      const loop = start(box.at("home/.local/bin/sessledger"), ["doctor", "--loop"], {
        cwd: box.root,
        env: box.env,
      });
      await phone.afterPush("Does it reach your phone?");
      await phone.reply(await phone.issue("Does it reach your phone?"), "1");
      expect(await loop).toMatchObject({ status: 0, stdout: expect.stringContaining("The loop works.") });

      const pane = await live.open(claude, "build");
      const last = await pane.prompt("Make the uploader", {
        tool: "AskUserQuestion",
        input: { questions: [QUESTION] },
      });
      await phone.afterPush(QUESTION.question);
      await phone.reply(await phone.issue(QUESTION.question), "No");
      await pane.finishes(last);
      expect(live.heard('"Retry on 429?"="No"')).toBe(true);
      const assigned = (await phone.allIssues()).filter(({ assignees }) => assignees?.length > 0);
      expect(assigned.map(({ state }) => state)).toEqual(["closed", "closed"]);
    },
    600_000,
  );
}, ["gitea", "act", "release"]);

describeLive("setup and doctor", () => {
  it("name an OpenCode that refuses its plug-in", async () => {
    const live = await liveMachine({ agents: [opencode2] });
    for (const file of ["sessledger.js", "sessledger-pane/tui.js"]) {
      const path = `.config/opencode/plugins/${file}`;
      live.home.write(path, live.home.read(path).replace("export default {", "export const former = {"));
    }
    await (await live.open(opencode2, "build")).turn("Make the uploader");
    const hooks = async () =>
      (await live.ledger.run(["doctor"])).data.checks.find(({ link }) => link === "hooks");
    // A session is given a minute in which to call.
    await sleep(60_000);
    expect((await hooks()).detail).toMatch(/^OpenCode began the session ses_\w+ .* and called no hook/);
  });

  it("keep their entry beside a Claude Code that rewrites its file", async () => {
    const live = await liveMachine({ agents: [claude], setup: false });
    const servers = [];
    for (let round = 0; round < 4; round++) {
      await live.ledger.must(["setup", "--undo", "--yes"]);
      const pane = live.shell(`pane-${round}`);
      await Promise.all([pane.launch(claude), live.ledger.must(["setup", "--yes", "--timer", "none"])]);
      await pane.turn(`Round ${round}`);
      servers.push(...Object.keys(JSON.parse(live.home.read(".claude.json")).mcpServers ?? {}));
    }
    expect(servers).toEqual(Array(4).fill("sessledger"));
  });
});
