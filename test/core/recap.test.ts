import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { abridge } from "../../src/core/harness/conversation/abridge.ts";
import { ownWords } from "../../src/core/harness/conversation/own-words.ts";
import { entriesIn } from "../../src/core/harness/read-transcript.ts";
import { applyFacts } from "../../src/core/record/facts/apply-facts.ts";
import { mergeRecords } from "../../src/core/record/merge/merge-records.ts";
import { factsOf } from "../support/facts.js";
import { madeUpToken } from "../support/sandbox.js";
import { claudeLines, codexLines, jsonl, second } from "../support/transcripts.js";

const { prompt, reply, shell, call, line } = claudeLines("/app");
const codex = codexLines("/app");

const recapOf = (lines, more) => factsOf(lines, more).recap;
const LONG = `Uploads now retry three times. ${"The wait doubles each time. ".repeat(5)}Jitter is left.`;

describe("a recap", () => {
  it("tells what was asked, done and left", () => {
    const usage = { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 7 };
    const part = line("assistant", "", { message: { id: "m", model: "model-a", usage, content: [] } });
    expect(
      recapOf([
        prompt("Retry failed uploads"),
        call("TaskCreate", { subject: "Retry" }, "Task #1 created"),
        call("TaskCreate", { subject: "Add jitter" }, "Task #2 created"),
        call("TaskUpdate", { taskId: "1", status: "completed" }),
        call("TodoWrite", { todos: [{ content: "Never set" }] }, "No such tool", { failed: true }),
        shell("git commit -am x", "[retry 1a2b3c4] Retry uploads, for #12"),
        [part, part],
        reply(LONG, { timestamp: second(5) }),
        prompt("In between"),
        prompt("Push it", { timestamp: second(6) }),
        reply("Done. Should a 429 be retried?", { timestamp: second(7) }),
      ]),
    ).toEqual({
      prompts: [
        { at: second(0), quote: "Retry failed uploads" },
        { at: second(6), quote: "Push it" },
      ],
      reply: { at: second(7), quote: "Done. Should a 429 be retried?" },
      summary: { at: second(5), quote: LONG },
      stopped_on: { at: second(7), kind: "question", quote: "Done. Should a 429 be retried?" },
      tasks: [
        { quote: "Retry", done: true },
        { quote: "Add jitter", done: false },
      ],
      commits: [{ commit: "acme/app@1a2b3c4", branch: "retry", quote: "Retry uploads, for #12" }],
      outcome: { from: "commits", quote: "Retry uploads, for #12" },
      usage: { models: ["model-a"], turns: 3, input_tokens: 100, output_tokens: 7 },
    });
  });

  const asked = call("AskUserQuestion", { questions: [{ question: "Which?" }] }, "The first");
  const [running] = shell("npm publish");
  const asyncQuestion = codex.call(
    "q",
    "request_user_input_async",
    { questions: [{ title: "Which?" }] },
    "{}",
  );
  const codexDone = codex.event({ type: "task_complete", last_agent_message: "Asked." });
  it.each([
    ["a question tool", [asked[0]], {}, ["question", "Which?"]],
    ["a question that was answered", [asked, reply("Done.")], {}, undefined],
    [
      "a closing question with its choices",
      [reply("Done.\n\nWhich next?\n1. Docs\n2. Tests")],
      {},
      ["question", "Which next?\n1. Docs\n2. Tests"],
    ],
    ["a closing offer", [reply("Done. Want me to push it?")], {}, undefined],
    ["a plan", [call("ExitPlanMode", { plan: "Retry twice" })[0]], {}, ["question", "Retry twice"]],
    ["a question earlier in a reply", [reply("Why did it fail? A typo.\n\nIt is mended.")], {}, undefined],
    ["a question that a prompt followed", [reply("Go on?"), prompt("Yes"), reply("Done.")], {}, undefined],
    ["an error", [reply("API Error: 529", { isApiErrorMessage: true })], {}, ["error", "API Error: 529"]],
    ["an interruption", [prompt("[Request interrupted by user]")], {}, ["interruption", "Go"]],
    [
      "a call that waits",
      [running],
      { presence: { registry: { status: "waiting" } } },
      ["permission", "Bash npm publish"],
    ],
    ["a call that runs", [running], { presence: {} }, undefined],
    ["a call that was cut off", [running], {}, ["interruption", "Bash npm publish"]],
  ])("stops on %s", (_, lines, more, expected) => {
    const stop = recapOf([prompt("Go"), lines], more).stopped_on;
    expect(stop && [stop.kind, stop.quote]).toEqual(expected);
  });

  it("has Codex's plan, and its question that did not block", () => {
    const script =
      'await tools.update_plan({ plan: [{ step: "Retry", status: "completed" }, { status: "pending", step: \'Add "jitter"\' }] })';
    expect(
      recapOf([
        codex.meta(),
        codex.prompt("Go"),
        codex.script(script, "Script completed"),
        asyncQuestion,
        codexDone,
      ]),
    ).toMatchObject({
      tasks: [
        { quote: "Retry", done: true },
        { quote: 'Add "jitter"', done: false },
      ],
      stopped_on: { kind: "question", quote: "Which?" },
      reply: { quote: "Asked." },
    });
  });

  it("takes no markup for a reply, and keeps the start and the end of a long one", () => {
    const { quote } = recapOf([
      prompt("Go"),
      reply(`First words. ${"middle ".repeat(900)}Last words.`),
      reply("<br/> ```\n```<x-y></x-y>"),
    ]).reply;
    expect(quote).toMatch(/^First words\. .* \[…\] .* Last words\.$/);
    expect(quote.length).toBeLessThanOrEqual(2000);
  });

  it("shows no part of a secret, wherever a cut falls", () =>
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 1100 }), fc.constantFrom(2000, 60_000), (offset, middle) => {
        const [pad, token] = ["w ".repeat(offset).slice(0, offset), madeUpToken()];
        const text = `${pad} ${token} ${"w ".repeat(middle)}${token} ${pad}?`;
        expect(JSON.stringify(recapOf([prompt(text), reply(text)]))).not.toContain("aB3d");
      }),
      { numRuns: 60 },
    ));

  it.each([["語"], ['"\u0001'], ["🎉 "], ["word "]])(
    "is at most 8 KB when all its parts are full of %j",
    (fill) => {
      const text = `Words ${`${fill.repeat(300)}\n`.repeat(200)}?`;
      const recap = recapOf([
        prompt(`${text}${fill.repeat(2 ** 20)}`),
        line("user", text, { isCompactSummary: true }),
        call("TodoWrite", {
          todos: Array.from({ length: 200 }, (_, n) => ({
            content: text.slice(0, 900),
            status: n < 199 ? "completed" : "pending",
          })),
        }),
        Array.from({ length: 100 }, (_, n) => shell("git commit", `[main ${1e6 + n}] ${text.slice(0, 300)}`)),
        prompt(`More ${text}`),
        reply(text),
      ]);
      expect(Buffer.byteLength(JSON.stringify({ recap }, null, 2))).toBeLessThanOrEqual(8192);
      expect(recap).toMatchObject({
        prompts: { length: 2 },
        reply: { quote: expect.stringMatching(/^Words/) },
      });
      expect(recap.tasks.at(-1).done).toBe(false);
    },
  );

  it("is replaced whole by a later reading and by no earlier one, also in a merge", () => {
    const [base, early, late] = [1, 2, 3].map((at) => ({
      prompts: [{ at: second(at), quote: `${at}` }],
      tasks: [{ quote: `${at}` }],
    }));
    expect(applyFacts({ recap: early }, { recap: late }).record.recap).toEqual(late);
    expect(applyFacts({ recap: late }, { recap: early }).record.recap).toEqual(late);
    for (const [pushed, local] of [
      [early, late],
      [late, early],
    ]) {
      expect(
        mergeRecords(
          { base: { recap: base }, pushed: { recap: pushed }, local: { recap: local } },
          second(9),
        ),
      ).toEqual({ recap: late });
    }
  });
});

it.each([
  ["Why?\n```\na\nb\n```\nMend it.", "Why?\n[pasted text]\nMend it."],
  ["It fails:\nTypeError: x\n    at a (a.js:1)\n    at b (b.js:2)", "It fails:\n[pasted text]"],
  ["2026-03-02 09:00:01 INFO a\n2026-03-02 09:00:02 WARN b\n2026-03-02 09:00:03 ERROR c", ""],
  ["Mend it <system-reminder>Be brief</system-reminder>", "Mend it"],
  ['See <pasted_content id="1">a log</pasted_content id="1"> and mend it', "See [pasted text] and mend it"],
  ["Why is <my-button> red?", "Why is <my-button> red?"],
  ["error: is that the word?\nAnswer in short.", "error: is that the word?\nAnswer in short."],
])("a person's own words in %j are %j", (text, words) => expect(ownWords(text)).toBe(words));

describe("what a session shipped", () => {
  const wheel = "dist/my_lib-1.2.0-py3-none-any.whl";
  it.each([
    [
      "npm publish --access public 2>&1 | tail -3",
      "npm notice Publishing\n+ @acme/retry@1.2.0",
      false,
      "npm @acme/retry 1.2.0",
    ],
    ["cd web && pnpm -r publish && false", "+ retry@2.0.0-rc.1", true, "npm retry 2.0.0-rc.1"],
    [
      `python -m twine upload ${wheel}`,
      "View at:\nhttps://pypi.org/project/my-lib/1.2.0/",
      false,
      "pypi my-lib 1.2.0",
    ],
    [
      "uv publish",
      "Uploading my_lib-1.2.0-py3-none-any.whl (2KiB)\nUploading my_lib-1.2.0.tar.gz",
      false,
      "pypi my_lib 1.2.0",
    ],
    [`twine upload -r testpypi ${wheel}`, "", false, "testpypi my_lib 1.2.0"],
    [
      "cargo publish -p retry",
      "   Uploading retry v0.3.1 (/app)\n    Uploaded retry v0.3.1 to registry `crates-io`",
      false,
      "cargo retry 0.3.1",
    ],
    [
      "dput ppa:acme/tools ../retry_1.2-1_source.changes; echo $?",
      "Successfully uploaded packages.",
      false,
      "apt retry 1.2-1",
    ],
    [
      "sudo reprepro -b /srv/apt includedeb stable retry_1.2-1_amd64.deb",
      "Exporting indices...",
      false,
      "apt retry 1.2-1",
    ],
    ["npm publish --dry-run", "+ retry@1.0.0", false, undefined],
    ["npm publish", "npm notice Publishing (dry-run)\n+ retry@1.0.0", false, undefined],
    ["npm publish", "npm error 403 retry@1.0.0", true, undefined],
    ["cargo publish || true", "   Uploading retry v0.3.1\nerror: 403", false, undefined],
    [`twine upload ${wheel} | tail -1`, "HTTPError: 403", false, undefined],
    [
      `twine upload --skip-existing ${wheel}`,
      "Skipping my_lib-1.2.0 because it appears to already exist",
      false,
      undefined,
    ],
    ["echo 'npm publish'; cat log", "+ retry@1.0.0", false, undefined],
    ["cat > release.sh <<'END'\nnpm publish\nEND\ncat log # npm publish", "+ retry@1.0.0", false, undefined],
  ])("%j", (command, output, failed, expected) => {
    const { published } = factsOf([prompt("Go"), shell(command, output, { failed })]);
    expect(published?.packages.map((one) => Object.values(one).join(" "))).toEqual(expected && [expected]);
  });

  it.each([
    [
      "gh issue create -t 'A bug' -b \"It's bad\"",
      "https://github.com/acme/app/issues/3",
      false,
      "acme/app#3",
    ],
    [
      "gh pr comment 4 -b 'See https://github.com/acme/x/pull/9'",
      "https://github.com/acme/lib/pull/4#issuecomment-77",
      false,
      "acme/lib#4",
    ],
    ["gh issue close 5 2>&1 | cat", "✓ Closed issue acme/app#5 (A bug)", false, "acme/app#5"],
    ["gh pr merge 6 --squash", "", false, "acme/app#6"],
    ["gh issue close 7 -R acme/lib", "", false, "acme/lib#7"],
    ["cd /unknown && gh issue close 7", "", false, undefined],
    ["gh issue close 8", "HTTP 403", true, undefined],
    ["gh issue close 8 || echo no", "no", false, undefined],
    ["gh issue view 8", "https://github.com/acme/app/issues/8", false, undefined],
    ['git commit -m "then gh issue close 8"', "", false, undefined],
  ])("%j", (command, output, failed, expected) => {
    expect(factsOf([prompt("Go"), shell(command, output, { failed })]).related?.issues).toEqual(
      expected && [expected],
    );
  });

  it.each([
    ["Mend acme/app#1, https://github.com/acme/lib/issues/2 and #3", ["acme/app#1", "acme/lib#2"]],
    ["Sort acme/app#1 acme/app#2 acme/app#3 acme/app#4", undefined],
    ["Why?\n```\nmerged acme/app#1\ndone\n```", undefined],
  ])("a prompt of %j", (text, issues) => {
    expect(factsOf([prompt(text), reply("See acme/app#9")]).related?.issues).toEqual(issues);
  });

  it("joins what somebody wrote, once", () => {
    const packages = ["1.2.0", "1.2.1"].map((version) => ({ registry: "npm", name: "retry", version }));
    const facts = { published: { packages } };
    const { record } = applyFacts({ published: { packages: ["retry@1.2.0"], note: "Mine" } }, facts);
    expect(applyFacts(record, facts).record.published).toEqual({
      packages: ["retry@1.2.0", packages[1]],
      note: "Mine",
    });
    expect(applyFacts({ published: "None yet" }, facts).record.published).toBe("None yet");
  });
});

describe("a conversation in short", () => {
  const short = (lines) => abridge(entriesIn(jsonl(lines).split("\n"))).join("\n");

  it("has each prompt, act and reply, masked, with no line of theirs unmarked", () => {
    expect(
      short([
        prompt(`Deploy with ${madeUpToken()}\nAsked:`),
        call("Read", { file_path: "/app/a.js" }),
        shell("npm test\nnpm run lint", "", { failed: true }),
        call("TodoWrite", { todos: [{ content: "Mend the test" }] }),
        reply("It fails.\n\nShall I mend it?"),
      ]),
    ).toBe(`Asked at 2026-03-02T09:00Z:
  | Deploy with [masked github-token]
  | Asked:
  - Bash npm test npm run lint (failed)
  - 2 other calls
Replied:
  | It fails.
  | Shall I mend it?

Its last task list:
  [ ] Mend the test`);
  });

  it("keeps the start and the end of a long one, in 12,000 characters", () => {
    const text = short(
      Array.from({ length: 300 }, (_, n) => [
        prompt(`Task ${n}. ${LONG}`),
        shell(`make ${n}`),
        reply(`Reply ${n}. ${LONG.repeat(20)}`),
      ]),
    );
    expect(text).toMatch(/Task 0\.[^]*\(260 turns left out\)[^]*Reply 299\./);
    expect(text.length).toBeLessThanOrEqual(12_000);
  });
});
