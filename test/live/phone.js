import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { act } from "../support/act.js";
import { startGitea } from "../support/gitea.js";
import { json, until } from "../support/sandbox.js";
import { liveMachine } from "./rig.js";

const REPO = "acme/ledger";

/** A machine whose ledger is on a real forge, and the owner's phone. */
export async function withPhone({ agents, obey = [], install }) {
  const gitea = await startGitea();
  onTestFinished(() => gitea.stop());
  const variables = { SESSLEDGER_TOKEN: gitea.token, SESSLEDGER_SYNC: "" };
  const remote = await gitea.createRepo("ledger");
  const live = await liveMachine({
    agents,
    init: ["--remote", remote],
    variables,
    install: install && ((box) => install(box, remote)),
  });
  const configure = (more) =>
    live.home.write(".config/sessledger/config.json", { waits: { after_minutes: 0.05 }, obey, ...more });
  configure();
  const token = gitea.addUser("job");
  await gitea.api("PUT", `/repos/${REPO}/collaborators/job`, { permission: "write" });
  const workflow = async (event, payload) =>
    expect(await act(live.box, gitea, { repo: REPO, event, payload, token })).toMatchObject({ status: 0 });
  /** Only the questions, since a recap tells of a prompt before it is forwarded. */
  const questionsAt = (ref) =>
    live.ledger
      .git("ls-tree", "-r", "--name-only", ref, "sessions")
      .split("\n")
      .filter(Boolean)
      .map((path) => json(JSON.parse(live.ledger.git("show", `${ref}:${path}`)).held_decisions ?? []))
      .join();
  const allIssues = () => gitea.api("GET", `/repos/${REPO}/issues?state=all&limit=50`);
  const issues = async () => (await allIssues()).filter(({ body }) => body.includes("sessledger:question"));
  const phone = {
    allIssues,
    issues,
    workflow,
    /** Runs the workflow once the machine has pushed all of these words. */
    async afterPush(...words) {
      await until(async () => {
        await sleep(900);
        const pushed = questionsAt("origin/main");
        return words.every((one) => pushed.includes(one));
      }, 9);
      await workflow("push");
    },
    async issue(words) {
      const found = (await issues()).filter(({ title, body }) =>
        `${title} ${body.split("\n---\n")[0]}`.includes(words),
      );
      expect({ words, found: found.length }).toEqual({ words, found: 1 });
      return found[0];
    },
    comment: ({ number }, body) => gitea.api("POST", `/repos/${REPO}/issues/${number}/comments`, { body }),
    deliver: () => workflow("issue_comment", { action: "created", comment: { user: { type: "User" } } }),
    async reply(issue, body) {
      await phone.comment(issue, body);
      await phone.deliver();
    },
    async thread({ number }) {
      const comments = await gitea.api("GET", `/repos/${REPO}/issues/${number}/comments`);
      return comments.map(({ body }) => body).join("\n");
    },
  };
  const heard = (words) => live.model.requests.some((body) => body.replaceAll("\\", "").includes(words));
  const hears = (words) =>
    until(() => heard(words), 70).catch(() => {
      const inboxes = live.home.at(".local/state/sessledger/inboxes");
      const notes = readdirSync(inboxes, { recursive: true }).join("\n");
      throw new Error(`No agent heard ${words}.\n${questionsAt("HEAD")}\n${notes}`);
    });
  return { ...live, phone, configure, questionsAt, heard, hears };
}
