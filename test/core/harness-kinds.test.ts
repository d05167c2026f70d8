import { describe, expect, it } from "vitest";
import { believableArgv, harnessNamed, launchOf, roleOf } from "../../src/core/harness/all.ts";
import { hookCaller } from "../../src/core/harness/terminal/processes.ts";
import { readHookCall } from "../../src/core/machine/hook-call.ts";
import { keptFlags } from "../../src/core/machine/launch.ts";
import { factsOf } from "../support/facts.js";
import { copilotLine, piLines } from "../support/other-stores.js";
import { uuid } from "../support/sandbox.js";
import { claudeLines } from "../support/transcripts.js";

const ASK = "Cache the rates";

describe("a person's words are told from the harness's", () => {
  const SKILL =
    '[IMPORTANT: The user has invoked the "audit" skill. The full skill content is loaded below.]\n\nBe brief.';
  const AFTER_SKILL = "The user has provided the following instruction alongside the skill invocation:";
  it.each([
    ["claude", `<ide_selection>Lines 1 to 3</ide_selection>\n${ASK}`, ASK],
    [
      "claude",
      `<system-reminder>\nOne\n</system-reminder>\n<ide_opened_file>b</ide_opened_file> ${ASK}`,
      ASK,
    ],
    ["claude", "<rate-table> shows old rates", "<rate-table> shows old rates"],
    ["claude", `<teammate-message teammate_id="team-lead" color="red">\n${ASK}\n</teammate-message>`, ASK],
    [
      "claude",
      '<teammate-message teammate_id="team-lead">\n{"type":"shutdown_request"}\n</teammate-message>',
    ],
    ["claude", '<teammate-message teammate_id="tester">\nAll pass\n</teammate-message>'],
    ["claude", "<task-notification>\n<task-id>1</task-id>\n</task-notification>\nRead the output file"],
    ["claude", "Another Claude session sent a message:\nHello"],
    ["claude", "<bash-input>ls</bash-input>"],
    ["codex", `<environment_context>\n<cwd>/app</cwd>\n</environment_context>\n${ASK}`, ASK],
    ["codex", "<permissions instructions>\nAsk first\n</permissions instructions>"],
    ["codex", "<skill>\n<name>audit</name>\n</skill>"],
    ["codex", "<rate-table> shows old rates", "<rate-table> shows old rates"],
    ["gemini", "I ran the following shell command:\n```sh\npwd\n```"],
    [
      "gemini",
      "I ran the following shell command and it failed",
      "I ran the following shell command and it failed",
    ],
    ["gemini", "[System: You returned an empty response.]"],
    ["gemini", "System: Potential loop detected."],
    ["gemini", `${ASK}\n--- Content from referenced files ---\nsecret`, ASK],
    ["gemini", `User steering update:\n<user_input>\n${ASK}\n</user_input>\nFollow it.`, ASK],
    ["copilot", `<system_reminder>Note</system_reminder>\n${ASK}`, ASK],
    ["hermes", `${SKILL}\n\n${AFTER_SKILL} ${ASK}\n\n[Runtime note: none]`, ASK],
    ["hermes", SKILL, "/audit"],
    ["hermes", `[Note: the model was switched.]\n\n${ASK}`, ASK],
    ["hermes", `${ASK}\n\n--- Attached Context ---\nsecret`, ASK],
    ["hermes", "[IMPORTANT: Background process 4 has ended.]"],
    ["hermes", "[urgent] Cache the rates", "[urgent] Cache the rates"],
  ])("%s: %j", (...[harness, message, typed]) => {
    expect(harnessNamed(harness).setup.askedIn(message)).toBe(typed);
  });

  it("pi: a file that @ names", () => {
    const [header, prompt] = piLines(uuid(1));
    const content = `<file name="/app/rates.js">\nsecret\n</file>\n${ASK}`;
    expect(factsOf([header, { ...prompt, message: { role: "user", content } }]).title).toBe(ASK);
  });
});

describe("what Copilot CLI stores", () => {
  const context = { cwd: "/gone", repository: "acme/rates", repositoryHost: "forge.example.test" };
  const told = (...lines) =>
    factsOf([
      copilotLine(0, "session.start", { sessionId: uuid(1), context }),
      copilotLine(1, "user.message", { content: ASK }),
      ...lines,
    ]);
  const reply = copilotLine(2, "assistant.message", { content: "Cached.", model: "one", outputTokens: 30 });
  const request = copilotLine(2, "session.usage_record", {
    usage: { model: "one", inputTokens: 500, outputTokens: 30 },
  });
  const exit = (inputTokens, outputTokens) =>
    copilotLine(3, "session.shutdown", { modelMetrics: { one: { usage: { inputTokens, outputTokens } } } });

  it.each([
    ["at its exit", [reply, exit(500, 30)], 500, 30],
    ["in all three ways", [request, reply, exit(500, 30)], 500, 30],
    ["at a second exit, as the total", [reply, exit(500, 30), reply, exit(1200, 60)], 1200, 60],
    ["before a crash", [reply, exit(500, 30), reply], 500, 60],
  ])("counts tokens once that are told %s", (_, lines, input_tokens, output_tokens) => {
    expect(told(...lines).recap.usage).toEqual({ models: ["one"], turns: 1, input_tokens, output_tokens });
  });

  it("has the autopilot's summary as the reply, and the repository of a folder that has gone", () => {
    const facts = told(
      copilotLine(2, "assistant.message", { toolRequests: [{ toolCallId: "c", name: "task_complete" }] }),
      copilotLine(3, "tool.execution_complete", { toolCallId: "c", success: true }),
      copilotLine(4, "session.task_complete", { summary: "Rates are cached.", success: true }),
    );
    expect(facts).toMatchObject({ repo: "acme/rates", recap: { reply: { quote: "Rates are cached." } } });
    expect(facts.recap.stopped_on).toBeUndefined();
  });
});

describe("proof of work", () => {
  const { prompt, shell } = claudeLines("/app");
  const after = (command, output) => factsOf([prompt(ASK), shell(command, output)]);
  const ADDRESS = "https://github.com/acme/app/pull/5";

  it.each([
    ["rtk git", true],
    ["nice -n 5 direnv exec . git", true],
    ["mise exec node@22 -- git", true],
    ["nix develop -c git", true],
    ["uv run git", true],
    ["echo git", false],
    ["ssh build git", false],
    ["docker exec box git", false],
  ])("of a commit by %s", (program, counts) => {
    expect(after(`${program} commit -m Cache`, "[main 1a2b3c4] Cache").commits).toEqual(
      counts ? ["acme/app@1a2b3c4"] : [],
    );
  });

  it.each([
    [
      "gh label create rates; gh pr create --fill",
      `label with name "rates" already exists\n${ADDRESS}`,
      true,
    ],
    [
      "git switch -c rates; gh pr create --fill",
      `fatal: a branch named 'rates' already exists\n${ADDRESS}`,
      true,
    ],
    [
      "gh pr create --fill",
      `a pull request for branch "rates" into branch "main" already exists:\n${ADDRESS}`,
      false,
    ],
    ["gh pr merge 5", "! Pull request acme/app#5 was already merged", false],
  ])("of a pull request by %s", (command, output, counts) => {
    expect(after(command, output).related).toEqual(counts ? { issues: ["acme/app#5"] } : undefined);
  });

  it.each([
    [
      "gh release create v2.0",
      "https://github.com/acme/app/releases/tag/v2.0",
      ["github", "acme/app", "v2.0"],
    ],
    ["gh release create v2.0 --draft", "https://github.com/acme/app/releases/tag/untagged-1f"],
    // As npm 12.2, bun 1.5, pnpm 12.31 and uv 0.12 print it.
    ["npm publish", "npm notice total files: 1\n+ @acme/rates@1.2.3", ["npm", "@acme/rates", "1.2.3"]],
    ["bun publish", "Tag: latest\n\n + @acme/rates@1.2.3", ["npm", "@acme/rates", "1.2.3"]],
    ["pnpm publish", "✅ Published package @acme/rates@1.2.3", ["npm", "@acme/rates", "1.2.3"]],
    ["pnpm publish", "[WARN] Skip publishing @acme/rates@1.2.3 (dry run)"],
    ["uv publish", "Uploading rates-1.2.3-py3-none-any.whl (207B)", ["pypi", "rates", "1.2.3"]],
  ])("of a release by %s", (...[command, output, parts]) => {
    expect(after(command, output).published?.packages.map(Object.values)).toEqual(parts && [parts]);
  });
});

describe("a command line that ps has split at its blanks", () => {
  const SKIP = "--dangerously-skip-permissions";
  it.each([
    ["claude why does mkdir -p fail", "interactive", []],
    [`claude explain ${SKIP} to me`, "interactive", []],
    [`claude --verbose explain ${SKIP}`, "interactive", []],
    [`claude --append-system-prompt never use ${SKIP}`, "interactive", []],
    [`claude ${SKIP} --model opus fix it`, "interactive", [SKIP, "--model", "opus"]],
    [`claude --resume ${uuid(1)} ${SKIP}`, "interactive", [SKIP]],
    ["claude fix it --permission-mode plan", "interactive", ["--permission-mode", "plan"]],
    ["claude -p fix it", "headless", []],
    ["codex review the last commit", "interactive", []],
    ["codex is --yolo safe", "interactive", []],
    [`codex resume --yolo ${uuid(1)}`, "interactive", ["--yolo"]],
    ["codex app-server --listen unix://", "service", []],
    ["gemini -p count the files", "headless", []],
    ["gemini -i what does -p or --yolo do", "interactive", []],
    ["copilot -i try --allow-all", "interactive", []],
    ["opencode --prompt please run --auto", "interactive", []],
  ])("%s", (line, role, flags) => {
    const argv = believableArgv(line.split(" "));
    expect({ role: roleOf(argv[0], argv), flags: keptFlags(argv[0], argv).flags }).toEqual({ role, flags });
  });
});

describe("Hermes is known", () => {
  it("when Python gets it as text", () => {
    const launch = (code) => launchOf(["/usr/bin/python3", "-I", "-c", code, "--tui"]);
    expect(launch("from hermes_cli.main import main; main()")).toMatchObject({
      harness: { name: "hermes" },
      args: ["--tui"],
    });
    expect(launch("print('/bin/hermes')")).toBeUndefined();
  });

  it("above the watchdog of its MCP server", () => {
    const above = [
      { argv: ["python3", "/opt/tools/mcp_stdio_watchdog.py", "--", "node"] },
      { argv: ["hermes"] },
    ];
    expect(hookCaller(above)).toBe(above[1]);
  });
});

it.each([
  ["Claude Code", { transcript_path: `/h/.claude/projects/-app/${uuid(1)}.jsonl`, timestamp: "new" }, true],
  ["Cursor", { cursor_version: "3.1", conversation_id: uuid(1) }, false],
  [
    "Cursor, by its transcript",
    { transcript_path: "/h/.cursor/projects/app/agent-transcripts/a.jsonl" },
    false,
  ],
  ["VS Code", { timestamp: "2026-03-02T09:00:00Z" }, false],
])("a call of Claude Code's hook by %s", (_, fields, counts) => {
  const call = readHookCall("claude", { hook_event_name: "SessionStart", session_id: uuid(1), ...fields });
  expect(call !== undefined).toBe(counts);
});
