import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readTranscript } from "../../src/core/harness/read-transcript.ts";
import { commitsOf } from "../../src/core/record/facts/commits.ts";
import { toFacts } from "../../src/core/record/facts/to-facts.ts";
import { readLines } from "../../src/io/harness/lines.ts";
import { describeWithReference } from "../support/needs.js";
import { uuid } from "../support/sandbox.js";

function factsOf(lines, checkouts = new Map()) {
  const [trace] = readTranscript(lines.map((line) => JSON.stringify(line))).traces;
  const commits = trace.commitAttempts.flatMap((attempt) => commitsOf(attempt, new Map()));
  return toFacts(trace, { path: "t", subagents: [], checkouts, commits });
}

describeWithReference(
  "samples/expected.json",
  "each recorded transcript, read by itself",
  (expected, file) => {
    const sessions = Object.entries(expected).filter(
      ([, { provenance, session_ids }]) => provenance.startsWith("recorded") && session_ids.length > 0,
    );
    it.each(sessions)("%s", (name, values) => {
      const { traces, damaged } = readTranscript(readLines(join(dirname(file), name)));
      expect([traces.map(({ id }) => id), damaged.count]).toEqual([
        values.session_ids,
        values.unparsable_lines,
      ]);
      expect([traces[0].firstTime, traces[0].lastTime]).toEqual(
        [values.min_timestamp, values.max_timestamp].map(Date.parse),
      );
      expect(traces[0].files.size).toBe(values.files_written.length);
    });
  },
);

describe("a Claude Code transcript", () => {
  const line = (type, content, more = {}) => ({
    type,
    sessionId: uuid(1),
    cwd: "/app",
    message: { content },
    ...more,
  });
  const bash = (command, output, is_error = false) => [
    line("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command } }]),
    line("user", [
      { type: "tool_result", tool_use_id: "t", content: [{ type: "text", text: output }], is_error },
    ]),
  ];

  it("is titled by its name, else its made title, else its first real prompt", () => {
    const prompts = [
      { type: "summary", summary: "another file" },
      line("user", "caveat", { isMeta: true }),
      line("user", "<command-name>/clear</command-name>"),
      line("user", "fix\n#12"),
    ];
    const made = line("ai-title", "", { aiTitle: "Made" });
    expect(factsOf(prompts)).toMatchObject({ title: "fix `#12`", title_source: "prompt" });
    expect(factsOf([...prompts, made]).title).toBe("Made");
    expect(factsOf([line("custom-title", "", { customTitle: "Named" }), made])).toMatchObject({
      title: "Named",
      claude_session_name: "Named",
    });
  });

  it("gives each commit the repository that it was made in, and takes none from a log", () => {
    const checkouts = new Map([
      ["/app", { root: "/app", project: "/app", remoteUrl: "git@github.com:acme/app.git" }],
      ["/lib", { root: "/lib", project: "/lib", remoteUrl: "https://github.com/acme/lib" }],
    ]);
    const lines = [
      ...bash("git commit -m a && git push", "[main (root-commit) aaaaaaa] a\nrejected", true),
      ...bash("cd ../lib && git commit -m b", "[detached HEAD bbbbbbb] b"),
      ...bash('git -C "/gone" commit -m c', "[main ccccccc] c"),
      ...bash("cat old.log", "[main ddddddd] d"),
    ];
    expect(factsOf(lines, checkouts).commits).toEqual(["acme/app@aaaaaaa", "acme/lib@bbbbbbb", "ccccccc"]);
  });

  it("takes the pull requests that it opened, and none that it only looked at", () => {
    const lines = [
      line("pr-link", "", { prRepository: "acme/app", prNumber: 1 }),
      ...bash("gh pr create -f", "https://github.com/acme/app/pull/2\n"),
      ...bash("gh pr view", "https://github.com/acme/app/pull/3"),
    ];
    expect(factsOf(lines).related).toEqual({ issues: ["acme/app#1", "acme/app#2"] });
  });

  it("does not claim the work that a fork copied", () => {
    const copied = bash("git commit", "[main aaaaaaa] a").map((one) => ({
      ...one,
      timestamp: "2026-01-01T00:00:00Z",
      forkedFrom: { sessionId: uuid(2) },
    }));
    expect(factsOf([...copied, line("user", "go on", { timestamp: "2026-02-01T00:00:00Z" })])).toMatchObject({
      derived_from: uuid(2),
      commits: [],
      started_at: "2026-02-01T00:00:00.000Z",
    });
  });
});

describe("a Codex transcript", () => {
  const meta = (id, more = {}) => ({ type: "session_meta", payload: { id, cwd: "/app", ...more } });
  const item = (payload) => ({ type: "response_item", payload });
  const patch = (call_id, path) =>
    item({
      type: "custom_tool_call",
      name: "apply_patch",
      call_id,
      input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`,
    });

  it("counts a patch only once it is known to have worked", () => {
    const lines = [
      meta(uuid(1)),
      patch("a", "src/../ok.ts"),
      item({
        type: "custom_tool_call_output",
        call_id: "a",
        output: JSON.stringify({ output: "", metadata: { exit_code: 0 } }),
      }),
      patch("b", "failed.ts"),
      item({ type: "custom_tool_call_output", call_id: "b", output: "apply_patch verification failed" }),
      patch("c", "unanswered.ts"),
      {
        type: "event_msg",
        payload: { type: "patch_apply_end", success: true, changes: { "/app/event.ts": {} } },
      },
    ];
    expect(factsOf(lines).files_touched).toEqual(["/app/event.ts", "/app/ok.ts"]);
  });

  it("takes its first session_meta, and never the credentials in its remote", () => {
    const lines = [
      meta(uuid(1), {
        forked_from_id: uuid(2),
        git: { branch: "b", repository_url: "https://u:pw@github.com/acme/app.git" },
      }),
      meta(uuid(2), { cwd: "/parent" }),
      item({
        type: "function_call",
        name: "exec_command",
        call_id: "a",
        arguments: JSON.stringify({ cmd: "git commit -m x" }),
      }),
      item({ type: "function_call_output", call_id: "a", output: "Output:\n[b aaaaaaa] x" }),
    ];
    expect(factsOf(lines)).toMatchObject({
      cwd: "/app",
      repo: "acme/app",
      branch: "b",
      derived_from: uuid(2),
      commits: ["acme/app@aaaaaaa"],
    });
  });
});

it("reads on past lines of any shape", () => {
  const keys = ["message", "payload", "timestamp", "cwd", "forkedFrom", "customTitle", "prNumber"];
  const line = fc.record({
    type: fc.constantFrom("user", "assistant", "event_msg", "response_item", "custom-title"),
    ...Object.fromEntries(keys.map((key) => [key, fc.jsonValue({ maxDepth: 2 })])),
  });
  const first = fc.constantFrom(
    { type: "user" },
    { type: "session_meta", payload: { id: uuid(1) }, sessionId: undefined },
  );
  fc.assert(
    fc.property(first, fc.array(line, { maxLength: 5 }), (start, lines) => {
      expect(factsOf([start, ...lines].map((one) => ({ sessionId: uuid(1), ...one }))).harness).toBe(
        start.payload ? "codex" : "claude",
      );
    }),
  );
});
