// Plays a blocked agent and its owner's reply, in a temporary home that it removes again. It needs only Node and git.
// The hooks, the monitor and the Action are the real ones. This process stands in for the agent, and a server on
// loopback for GitHub.
import { appendFileSync } from "node:fs";
import { actionRig } from "../test/support/action-rig.js";
import { OWNER } from "../test/support/phone.js";
import { EXAMPLE, pathOf, removeSandboxes, until, uuid } from "../test/support/sandbox.js";
import { claudeLines, jsonl } from "../test/support/transcripts.js";

const REMOTE = "https://github.com/acme/ledger.git";
const QUESTION = {
  question: "Should a failed upload alert the on-call?",
  options: [{ label: "After the third try" }, { label: "Never" }],
};

process.title = "claude";
const { box, forge, remote, run } = await actionRig();
const app = box.folder("home/app");
const ledger = box.ledger();
const { path, prompt, reply, call } = claudeLines(app.dir, EXAMPLE.id);
Object.assign(box.env, { SESSLEDGER_SYNC: "", SESSLEDGER_DIR: ledger.dir });

const tell = (heading, text) => console.log(`\n# ${heading}\n\n${text.trim()}`);
const say = (...lines) =>
  appendFileSync(
    box.at(path),
    jsonl(lines.map((line) => ({ ...line, timestamp: new Date().toISOString() }))),
  );
const register = (status) =>
  box.write(`home/.claude/sessions/${process.pid}.json`, { sessionId: EXAMPLE.id, cwd: app.dir, status });
const pushed = () => remote.git("ls-tree", "main", pathOf(EXAMPLE.id)) && remote.stored(EXAMPLE.id);

async function hook(hook_event_name, more) {
  const input = JSON.stringify({ session_id: EXAMPLE.id, hook_event_name, cwd: app.dir, ...more });
  const { stdout } = await box.cli(["hook", "claude", "--brief"], { input });
  return stdout && JSON.parse(stdout).hookSpecificOutput;
}

try {
  box.write("home/.gitconfig", `[url "${remote.dir}"]\ninsteadOf = ${REMOTE}\n`);
  box.write("home/.config/sessledger/config.json", { waits: { after_minutes: 0 } });
  box.write(path, "");
  app.write("README.md", "");
  app.git("init", "-q");
  app.git("remote", "add", "origin", "git@github.com:acme/app.git");
  await ledger.must(["init", "--remote", REMOTE, "--owner", OWNER.login]);

  tell("An agent works, and stops at its own question tool.", QUESTION.question);
  register("busy");
  say(prompt("Retry failed uploads"));
  await hook("UserPromptSubmit", { prompt: "Retry failed uploads" });
  const [asking, answered] = call("AskUserQuestion", { questions: [QUESTION] });
  say(asking);
  register("waiting");
  const dialog = hook("PermissionRequest", {
    tool_name: "AskUserQuestion",
    tool_input: { questions: [QUESTION] },
  });

  await until(() => pushed().held_decisions, 120);
  await run();
  const issue = forge.issuesOf("acme/ledger").find(({ body }) => body.includes("sessledger:question"));
  tell(
    "Nobody is at the pane. Ten minutes on, and here at once, the phone shows this issue.",
    issue.body.replace(/<!--.*-->/g, ""),
  );

  forge.addComment(`acme/ledger#${issue.number}`, "1", OWNER);
  await run({ event: "issue_comment" });
  tell('The owner replies "1". The Action answers:', issue.comments.at(-1).body.replace(/<!--.*-->/g, ""));
  const { answers } = (await dialog).decision.updatedInput;
  tell(
    "The agent's question tool gets this, with nothing typed, and it goes on.",
    JSON.stringify(answers, null, 2),
  );

  say(answered, reply("Uploads now retry three times, and then alert the on-call."));
  register("idle");
  await ledger.must(["record", EXAMPLE.id, "--next", "Show the retries on the dashboard"]);
  const brief = await box.cli(["brief"], { cwd: app.dir, env: { CLAUDE_CODE_SESSION_ID: uuid(2) } });
  tell("The next session in that repository, on any machine, starts with this brief.", brief.stdout);
} finally {
  await removeSandboxes();
}
