import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { mineHarvest } from "../../src/core/harness/conversation/harvest.ts";
import { readTurns } from "../../src/core/harness/conversation/turns.ts";
import { entriesIn, readTranscript } from "../../src/core/harness/read-transcript.ts";
import { choicesOn, promptText, showsDraft } from "../../src/core/harness/terminal/screen.ts";
import { idOnScreen } from "../../src/core/machine/id-on-screen.ts";
import { toFacts } from "../../src/core/record/facts/to-facts.ts";
import { quoteBareReferences, scanReferences } from "../../src/core/text/references/references.ts";
import { findSecrets } from "../../src/core/text/secrets/find.ts";
import { maskRecord } from "../../src/core/text/secrets/mask.ts";
import { isSuspect, mayHoldSecret } from "../../src/core/text/secrets/suspect.ts";
import { readLines, readLinesFrom } from "../../src/io/harness/lines.ts";
import { uuid } from "../support/sandbox.js";

const soup = (...pieces) =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces) },
        { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
      ),
      { maxLength: 24, size: "max" },
    )
    .map((parts) => parts.join(""));

describe("the reference scanner", () => {
  const text = soup(
    "#",
    "1",
    "07",
    "gh-",
    "GH-",
    "acme",
    "/",
    "a.b",
    "-",
    "..",
    "`",
    "``",
    " ",
    "\n\n",
    "https://",
    "github.com",
    "/issues/",
    "&",
    ";",
    "](",
    ")",
    "C",
    "acme/app#7",
  );

  it("points at what it names, and quoting leaves nothing bare", () =>
    fc.assert(
      fc.property(text, (source) => {
        const { bare, issues } = scanReferences(source);
        expect(bare.map(({ offset, text: found }) => source.slice(offset, offset + found.length))).toEqual(
          bare.map((one) => one.text),
        );
        expect(issues.filter((issue) => !/^[\w-]+\/[\w.-]+#[1-9]\d*$/.test(issue))).toEqual([]);
        expect(scanReferences(quoteBareReferences(source)).bare).toEqual([]);
      }),
    ));

  it("reads a lone reference as it reads one in a sentence", () => {
    const name = fc
      .array(fc.constantFrom("a", "-", "_", "C", "gh-1", "7", "www", "."), { minLength: 1, maxLength: 5 })
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(name, name, (owner, repo) => {
        expect(scanReferences(`${owner}/${repo}#5`)).toEqual(scanReferences(`${owner}/${repo}#5 `));
      }),
    );
  });
});

describe("the quick test for secrets", () => {
  const text = soup(
    "token",
    "PASSWORD",
    "api_key",
    "Authorization",
    "Bearer ",
    "basic ",
    "--",
    "x-",
    "=",
    ":",
    " ",
    '"',
    "'",
    "\\",
    "\n",
    "://",
    "u:p4ss",
    "@h",
    "https",
    "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA3",
    "sk-",
    "ghp_",
    "npm_",
    "hf_",
    "eyJ",
    ".",
    "AIza",
    " is ",
    "\t",
    "value",
    "curl -u ",
    "mysql -p",
    "Cookie: a=",
    "_KEY",
  );

  it("rules out no text in which the rules would find one", () =>
    fc.assert(
      fc.property(text, text, text, (key, flag, value) => {
        expect(isSuspect(value) || findSecrets(value).length === 0).toBe(true);
        const record = { [key]: value, argv: [flag, value] };
        const holdsOne = maskRecord(record).secrets.length > 0;
        expect(mayHoldSecret(JSON.stringify(record, null, 2)) || !holdsOne).toBe(true);
      }),
    ));
});

describe("the transcript readers", () => {
  it("split any bytes at newlines and nowhere else, from any offset", () => {
    const folder = mkdtempSync(join(tmpdir(), "sessledger-fuzz-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, "lines");
    // The padding puts the interesting bytes across the edge of the read buffer.
    const bytes = fc.tuple(
      fc.constantFrom(0, 0, 2 ** 20 - 9),
      soup("\n", "\r", "\u2028", "я", "🎉", "\0"),
      fc.uint8Array({ maxLength: 4 }),
    );
    fc.assert(
      fc.property(bytes, fc.nat(5), ([padding, text, raw], skip) => {
        const whole = Buffer.concat([Buffer.alloc(padding, "x"), Buffer.from(text), raw]);
        writeFileSync(path, whole);
        const lines = whole.toString().split("\n");
        expect([...readLines(path)]).toEqual(lines.at(-1) === "" ? lines.slice(0, -1) : lines);
        const from = [...readLinesFrom(path, 0)].at(skip)?.[1] ?? whole.length;
        expect([...readLinesFrom(path, from)].map(([line]) => line)).toEqual(lines.slice(skip + 1, -1));
      }),
    );
  });

  it("take lines of any shape, and give no id but a line's own", () => {
    const keys =
      "type message content payload id name input tool_use_id is_error text timestamp cwd role call_id output arguments file_path command forkedFrom changes item git source stop_reason attachment prNumber".split(
        " ",
      );
    const words =
      "user assistant tool_use tool_result Write Read Bash event_msg response_item message function_call function_call_output task_complete patch_apply_end custom-title 9999-99-99 2026-03-02T09:00:00Z /a".split(
        " ",
      );
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...words, null, true, 1e308, -1),
        tie("object"),
        fc.array(tie("value"), { maxLength: 3 }),
      ),
      object: fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 9, size: "max" }),
    }));
    fc.assert(
      fc.property(fc.boolean(), fc.array(object, { maxLength: 8 }), fc.string(), (isCodex, objects, junk) => {
        const first = isCodex ? { type: "session_meta", payload: { id: uuid(1) } } : { type: "user" };
        const all = [first, ...objects].map((one) => (isCodex ? one : { ...one, sessionId: uuid(1) }));
        const lines = [...all.map((one) => JSON.stringify(one)), `x${junk}`, null];
        const { traces, damaged, oversized } = readTranscript(lines);
        expect([traces.map(({ id }) => id), damaged.count, oversized]).toEqual([[uuid(1)], 1, 1]);
        expect(toFacts(traces[0], { subagents: [], checkouts: new Map(), commits: [] }).harness).toBe(
          isCodex ? "codex" : "claude",
        );
        const state = {};
        const wakes = [...entriesIn(lines)].flatMap((entry) => readTurns(state, entry));
        expect(
          [...wakes.map(({ key }) => key), ...mineHarvest(entriesIn(lines)).map(({ quote }) => quote)].filter(
            (text) => typeof text !== "string",
          ),
        ).toEqual([]);
      }),
    );
  });
});

describe("the screen reader", () => {
  const noise = soup(
    "\n",
    " ",
    "│",
    "─",
    "❯ ",
    "$ ",
    "\x1b[2m",
    "\x1b[0m",
    "\x1b[",
    "Session ID:",
    "Resume this session with:",
    "claude --resume ",
    "hermes --resume ",
    "1. Yes",
    "2. No",
    uuid(2),
    uuid(3).slice(0, 20),
  );

  it("gives only an id that the screen shows whole, and takes any screen", () =>
    fc.assert(
      fc.property(noise, fc.boolean(), (screen, agentRuns) => {
        expect(screen.replace(/[\s│┃|]/g, "")).toContain(
          idOnScreen(screen, agentRuns ? { harness: "claude" } : {})?.id ?? "",
        );
        expect([
          typeof (promptText(screen) ?? ""),
          typeof typeof choicesOn(screen).join(),
          typeof showsDraft(screen),
        ]).toEqual(["string", "string", "boolean"]);
      }),
    ));

  it("finds the newest exit line below anything, at any width", () =>
    fc.assert(
      fc.property(noise, fc.integer({ min: 1, max: 80 }), (above, width) => {
        const wrapped = `Resume this session with:\nclaude --resume ${uuid(1)}`.replace(
          new RegExp(`.{${width}}`, "g"),
          "$&\n",
        );
        expect(idOnScreen(`${above}\n${wrapped}\n$ `)?.id).toBe(uuid(1));
      }),
    ));
});
