import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { activityOf, isInDialog } from "../../src/core/harness/conversation/activity.ts";
import { closingChoice } from "../../src/core/harness/conversation/closing-choice.ts";
import { finishTurn, readTurns } from "../../src/core/harness/conversation/turns.ts";
import { entriesIn } from "../../src/core/harness/read-transcript.ts";
import { closingTime } from "../../src/core/record/edit/lifecycle.ts";
import { claudeLines, codexLines, jsonl, second } from "../support/transcripts.js";

const { prompt, reply, shell, call, line } = claudeLines("/app");
const codex = codexLines("/app");
const at = (seconds) => Date.parse(second(seconds));
const MENU = "Run this?\n› 1. Yes\n  2. No";
const ASKS = "Shall I drop the table?";

function read(...lines) {
  const turn = {};
  const wakes = [...entriesIn(jsonl(lines).split("\n"))].flatMap((entry) => readTurns(turn, entry));
  return { turn, wakes: [...wakes, ...finishTurn(turn)] };
}
const after = (lines, signals) => activityOf(read(prompt("Go"), lines).turn, signals);

describe("the end of a reply", () => {
  it.each([
    ASKS,
    "The key has expired. **Where can I get a new one?**",
    "Want me to keep the old column, or drop it?",
    "Is it fine to force-push this branch?",
    "Should v1.2 go out today? The tag is ready.",
    "Two things are open:\n\n1. Does the cache need a limit?\n2. Who owns the bucket?",
    "Nothing has changed. I am waiting for your decision on the schema.",
    "Both work. Let me know which you want.",
    "Soll die alte Tabelle bleiben?",
    "古いテーブルを削除しますか？",
    "Should the limit be this low?\n```js\nconst limit = 3;\n```",
  ])("is a choice in %j", (text) => expect(closingChoice(text)).toMatchObject({ options: [] }));

  it.each([
    "Done. Want me to push it?",
    "Done. Shall I open a pull request?",
    "It passes. Should I also tidy the imports?",
    "Would you like me to add tests? They would:\n- cover the retry\n- cover the timeout",
    "That is all of it. Anything else?",
    "Hello! What would you like to work on?",
    "The lock is taken first. Does that make sense?",
    "Why did it fail? A typo.\n\nIt is mended.",
    "The pattern is now `^a+b?`",
    'The dialog now reads "Are you sure?"',
    "See https://example.test/page?tab=2",
    "It now reads:\n```\nContinue?\n```",
    "You wrote:\n> Is it safe?",
    "Checked:\n- Is it sorted? Yes.\n- Is it unique? Yes.",
    "Let me know if you want more.",
    "",
  ])("is none in %j", (text) => expect(closingChoice(text)).toBeUndefined());

  it.each([
    ["Which store?\n1. Postgres\n2. **SQLite**", ["Postgres", "SQLite"]],
    ["Two ways:\n\n- Keep it\n  (slower)\n- Drop it\n\nWhich one do you want?", ["Keep it", "Drop it"]],
    ["Should I:\na) wait\nb) go on", ["wait", "go on"]],
    ["I changed:\n- the parser\n- the lexer\n\nWhich branch is this for?", []],
    ["Shall I go ahead? The steps:\n1. Back up\n2. Migrate", []],
    ["So far:\n1. Backed up\n2. Migrated\n\nWhich do you prefer, tonight or Monday?", []],
  ])("has the options of %j only where they are plain", (text, options) =>
    expect(closingChoice(text)).toMatchObject({ options }),
  );

  it("is read whatever it holds, and its options are its own words", () => {
    const piece = fc.constantFrom(
      "Which one",
      "?",
      "\n",
      "\n- ",
      "\n1. ",
      "```",
      '"',
      " or ",
      "word ",
      "？",
      ":",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        const text = pieces.join("");
        for (const option of closingChoice(text)?.options ?? []) expect(text).toContain(option);
      }),
    );
    expect(closingChoice(`${"a ".repeat(2 ** 20)}\n\n${ASKS}`)).toMatchObject({ asking: ASKS });
  });
});

describe("a session's activity", () => {
  const waiting = { registry: { status: "waiting", waitingFor: "permission prompt", statusSince: at(9) } };
  const [publish, published] = shell("npm publish", "", { from: 3 });
  const options = [{ label: "Yes", description: "With a pause" }, { label: "No" }];
  const [question] = call("AskUserQuestion", { questions: [{ question: "Retry?", options }] });
  const inBackground = shell("make", "", { toolUseResult: { backgroundTaskId: "job-1" } });
  const subagent = call("Agent", {}, "", { toolUseResult: { isAsync: true, agentId: "job-1" } });
  const notification = "<task-notification><task-id>job-1</task-id></task-notification>";
  const delegated = line("system", "", { subtype: "turn_duration", pendingBackgroundAgentCount: 1 });

  it.each([
    ["a call that runs", [publish], {}, { state: "busy", since: at(0) }],
    ["a finished turn", [reply("Done.", { timestamp: second(5) })], {}, { state: "idle", since: at(5) }],
    [
      "a choice",
      [reply(`It is unused.\n\n${ASKS}`)],
      { registry: { status: "idle" } },
      { state: "waiting", kind: "choice", text: `It is unused.\n\n${ASKS}`, summary: ASKS },
    ],
    [
      "a choice that a new turn has overtaken",
      [reply(ASKS)],
      { registry: { status: "busy" } },
      { state: "busy" },
    ],
    ["a choice before a resume", [reply(ASKS)], { startedAt: at(60) }, { kind: "choice" }],
    ["an interruption", [reply(ASKS), prompt("[Request interrupted by user]")], {}, { state: "idle" }],
    [
      "an error",
      [reply("Overloaded", { isApiErrorMessage: true })],
      {},
      { kind: "error", text: "Overloaded" },
    ],
    [
      "an error that it got over",
      [reply("Overloaded", { isApiErrorMessage: true }), reply("Done.")],
      {},
      { state: "idle" },
    ],
    [
      "a question tool",
      [question],
      waiting,
      {
        kind: "question",
        text: "Retry?\n- Yes: With a pause\n- No",
        summary: "Retry?",
        options: ["Yes", "No"],
      },
    ],
    [
      "two questions in one call",
      [
        call("AskUserQuestion", {
          questions: [{ question: "Retry?", options }, { question: "How often?" }],
        })[0],
      ],
      waiting,
      { text: "Retry?\n- Yes: With a pause\n- No\n\nHow often?", options: [] },
    ],
    ["a question that a kill cut off", [question], { registry: { status: "idle" } }, { state: "idle" }],
    [
      "a plan",
      [call("ExitPlanMode", { plan: "Retry twice" })[0]],
      waiting,
      { kind: "plan", text: "Retry twice" },
    ],
    [
      "a prompt in the registry",
      [publish],
      waiting,
      { kind: "permission", text: "Bash npm publish", since: at(3) },
    ],
    ["a menu on the screen", [publish], { screen: MENU }, { kind: "permission", text: "Bash npm publish" }],
    [
      "a menu that a person opened",
      [publish, published, reply("Done.")],
      { screen: MENU },
      { state: "idle" },
    ],
    [
      "a prompt for a write",
      [call("Write", { file_path: "/app/a.js", content: "retry()" })[0]],
      waiting,
      { summary: "Write /app/a.js", text: expect.stringContaining('"content": "retry()"') },
    ],
    [
      "a subagent's prompt",
      [call("Agent", {})[0]],
      { ...waiting, subagents: [read(publish).turn] },
      { text: "Bash npm publish" },
    ],
    ["a turn from before its process", [publish], { startedAt: at(60) }, { state: "idle" }],
    [
      "a turn that a daemon goes on with",
      [publish],
      { startedAt: at(60), screen: "esc to interrupt" },
      { state: "busy" },
    ],
    ["a command in the background", [inBackground, reply(ASKS)], {}, { state: "idle" }],
    ["a subagent in the background", [subagent, reply(ASKS)], {}, { state: "idle" }],
    ["delegated work", [reply(ASKS), delegated], { registry: { status: "busy" } }, { state: "idle" }],
    ["background work that has ended", [subagent, prompt(notification), reply(ASKS)], {}, { kind: "choice" }],
    [
      "background work that ended within the turn",
      [
        inBackground,
        line("attachment", "", { attachment: { type: "queued_command", prompt: notification } }),
        reply(ASKS),
      ],
      {},
      { kind: "choice" },
    ],
    [
      "background work that was stopped",
      [inBackground, call("TaskStop", { task_id: "job-1" }), reply(ASKS)],
      {},
      { kind: "choice" },
    ],
    [
      "a server from an earlier turn",
      [inBackground, reply("Up."), prompt("Next"), reply(ASKS)],
      {},
      { kind: "choice" },
    ],
  ])("after %s", (_, lines, signals, expected) => expect(after(lines, signals)).toMatchObject(expected));

  it("has one key for as long as a wait lasts, and another for the next with the same words", () => {
    const asked = (seconds) => reply(ASKS, { timestamp: second(seconds) });
    const over = line("system", "", { subtype: "turn_duration", timestamp: second(2) });
    expect(after([asked(1), over]).key).toBe(after([asked(1)]).key);
    expect(after([asked(1), prompt("Why?"), asked(5)]).key).not.toBe(after([asked(1)]).key);

    expect(after([publish], { screen: MENU }).key).toBe(after([publish], waiting).key);
    expect(after([publish, published, shell("npm publish")[0]], waiting).key).not.toBe(
      after([publish], waiting).key,
    );
    expect(after([], { registry: { status: "waiting", statusSince: at(20) } }).key).not.toBe(
      after([], waiting).key,
    );
  });

  it("still waits when a turn ends on a question that did not block, and takes a prompt for the answer", () => {
    const questions = [{ title: "How many?", options: ["3", "5"] }];
    const { turn, wakes } = read(
      codex.meta(),
      codex.prompt("Go"),
      codex.call("q", "request_user_input_async", { questions }, "{}"),
      codex.event({ type: "task_complete", last_agent_message: "Asked." }),
    );
    expect(activityOf(turn)).toMatchObject({ kind: "question", key: "q", options: ["3", "5"] });
    expect(isInDialog(activityOf(turn), turn)).toBe(false);
    expect(wakes).toMatchObject([{ event: "waiting" }, { event: "waiting", reply: "How many?" }]);
  });

  it("is busy again once a request is approved", () => {
    const turn = {};
    const note = (event) => readTurns(turn, { session: "one", events: [event] });
    note({ kind: "call", id: "c", tool: "shell", name: "bash", text: "make", paths: [] });
    note({ kind: "approval", id: "c", text: "make" });
    expect(activityOf(turn)).toMatchObject({ kind: "permission", text: "make" });
    note({ kind: "approved", id: "c" });
    expect(activityOf(turn)).toMatchObject({ state: "busy" });
  });

  it("is what a watcher was last told, after any turn", () => {
    const step = fc.constantFrom(
      prompt("More"),
      prompt(notification),
      reply(ASKS),
      reply("Done."),
      [publish, published],
      inBackground,
      subagent,
      reply("Overloaded", { isApiErrorMessage: true }),
    );
    fc.assert(
      fc.property(fc.array(step), fc.constantFrom(ASKS, "Want me to push it?"), (steps, last) => {
        const { turn, wakes } = read(prompt("Go"), steps, reply(last));
        expect(wakes.at(-1)).toMatchObject({ event: activityOf(turn).state, reply: last });
      }),
    );
  });
});

it.each([
  ["its own clock", -300, 0],
  ["the activity that it saw, where its clock is slow", 300, 300],
  ["its own clock, where the activity is days ahead", 200_000, 0],
])("a closing is dated by %s", (_, active, expected) =>
  expect(closingTime({ last_activity_at: second(active) }, at(0))).toBe(second(expected)),
);
