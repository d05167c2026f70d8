import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { searchPatterns } from "../../src/core/ledger/catalogue/search.ts";
import { cardsOf } from "../../src/core/reading/page/cards.ts";
import { decideCommand } from "../../src/core/reading/page/decide-command.ts";
import { excerptsOf, splitAtMatches } from "../../src/core/reading/page/excerpt.ts";
import { foldedQuote } from "../../src/core/reading/page/fold.ts";
import { openingOf } from "../../src/core/reading/page/opening.ts";
import { indexWords, searchIndex } from "../../src/core/reading/page/search-index.ts";
import { speakable } from "../../src/core/reading/page/speakable.ts";
import { cardPassage, sessionPassages, utterancesOf } from "../../src/core/reading/page/spoken.ts";
import { timelineOf } from "../../src/core/reading/page/timeline.ts";
import { chooseVoice, languagesOf } from "../../src/core/reading/page/voice.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { uuid } from "../support/sandbox.js";

describe("search", () => {
  async function finds(query, title) {
    const index = indexWords([{}, { title }]);
    const files = index.map(({ key }, at) => ({ key, name: at }));
    const [best] = await searchIndex(searchPatterns(query), files, async (at) => index[at].postings);
    return best?.missing === 0 && best.scores.has("1");
  }

  it.each([
    ["RETR upl", "Retry failed uploads"],
    ["retry u", "Retry failed uploads"],
    ["cafe", "Café"],
    ["cafe\u0301", "CAFÉ"],
    ["strasse lodz", "Straße, Łódź"],
    ["istanbul", "İstanbul"],
    ["ЕЛК", "ёлка"],
    ["ΟΔΟΣ", "οδόστρωμα"],
    ["上传", "修复文件上传失败"],
    ["败", "修复文件上传失败"],
    ["api", "修复API错误"],
    ["ｱｯﾌﾟﾛｰﾄﾞ", "再アップロードする"],
    ["로드", "업로드를"],
    ["ไทย", "ภาษาไทยง่าย"],
    ["שלום", "שָׁלוֹם"],
    ["𠮷", "𠮷野家"],
    ["🚀", "Shipped 🚀"],
    ["5d41c0b7".padEnd(40, "e"), "Revert 5d41c0b"],
    ["5D41C0B7AA12", "Revert acme/app@5d41c0b7"],
    ["1234567".padEnd(40, "0"), "Revert 1234567"],
  ])("%s finds %s", async (query, title) => expect(await finds(query, title)).toBe(true));

  it.each([
    ["retry missing", "Retry failed uploads"],
    ["传上", "修复文件上传失败"],
    ["バス", "パス"],
    ["5d41c0b7".padEnd(40, "e"), "Revert 5d41c0b8"],
    ["facade12".padEnd(40, "e"), "A facade"],
    ["123456789", "Order 1234567"],
    ["title", "Only values are searched"],
  ])("%s does not find %s", async (query, title) => expect(await finds(query, title)).toBe(false));
});

describe("what matched", () => {
  it.each([
    ["cafe upl", "Café uploads, not reuploads", ["Café", "uploads"]],
    ["上传", "修复文件上传失败", ["上传"]],
    ["5d41c0b7aa12", "Revert 5d41c0b", ["5d41c0b"]],
  ])("marks %s in %s", (query, text, marked) => {
    const pieces = splitAtMatches(text, searchPatterns(query));
    expect(pieces.filter((_, at) => at % 2 === 1)).toEqual(marked);
    expect(pieces.join("")).toBe(text);
  });

  it("is the place with the most words, and then a place for each word that it lacks", () => {
    const filler = "and so on ".repeat(40);
    const record = {
      mission: "Add jitter",
      branch: "zebra",
      recap: { reply: { quote: `${filler}the **jitter** of each retry ${filler}` } },
    };
    expect(excerptsOf(record, searchPatterns("retry jitter zebra"))).toEqual([
      {
        label: "From the conversation",
        text: expect.stringMatching(/^….{1,40}jitter of each retry.{1,80}…$/),
      },
      { label: "Branch", text: "zebra" },
    ]);
  });
});

describe("a record's opening lines", () => {
  const recap = {
    prompts: [{ quote: "## Plan\n\n- Retry uploads" }],
    reply: { quote: "It retries." },
    stopped_on: { kind: "question", quote: "Which region?" },
  };
  const linesOf = (record) =>
    openingOf(toSession({ id: uuid(1), record })).map(
      ({ heading, label, short }) => `${heading}: ${short || label}`,
    );

  it("come from the conversation, without its layout", () => {
    expect(linesOf({ recap })).toEqual([
      "Asked: Plan. Retry uploads",
      "Did: It retries.",
      "Left: Which region?",
    ]);
  });

  it("prefer written words, keep a claim's doubt and leave out a step that is done", () => {
    const record = {
      recap,
      mission: "Make uploads safe",
      work_completed: [{ title: "Backoff", verified: false }],
      held_decisions: ["Ship?"],
      next_steps: [{ title: "Old", done: true }, "Add jitter"],
    };
    expect(linesOf(record)).toEqual([
      "Asked: Make uploads safe",
      "Did: Backoff (unverified)",
      "Left: Ship?; Add jitter",
    ]);
  });

  it("claim nothing that the record does not say", () => {
    expect(linesOf({ outcome: "Shipped" })).toEqual([
      "Asked: Not recorded",
      "Did: Shipped",
      "Left: Not recorded",
    ]);
    expect(linesOf({})).toEqual([]);
  });
});

describe("a folded quote", () => {
  it("is whole where a fold would hide little", () => {
    expect(foldedQuote("word ".repeat(60))).toBe("word ".repeat(60));
  });

  it.each([
    ["a block of code", `Run:\n\`\`\`sh\n${"ls\n".repeat(20)}\`\`\``, "ls …\n```"],
    ["bold text", `**${"word ".repeat(90)}end**`, "word…**"],
  ])("closes %s that it cuts", (_, quote, end) => expect(foldedQuote(quote).slice(-end.length)).toBe(end));
});

describe("the decide command", () => {
  const argumentsOf = (command) =>
    execFileSync("sh", [], { input: `sessledger() { printf '%s\\n' "$@"; }\n${command}`, encoding: "utf8" })
      .trimEnd()
      .split("\n");

  it("reaches the program word for word through a shell", () => {
    const answer = `It's "$(echo no)" \`echo no\`; $HOME \\ *`;
    expect(argumentsOf(decideCommand(uuid(1), { name: "H 1", fingerprint: "1x2y" }, answer))).toEqual([
      "decide",
      "--wording",
      "1x2y",
      uuid(1),
      "H 1",
      answer,
    ]);
  });

  it("never lets an option pass for a flag", () => {
    expect(argumentsOf(decideCommand(uuid(1), { name: "H1", fingerprint: "1x2y" }, "--force"))).toEqual([
      "decide",
      "--wording",
      "1x2y",
      "--",
      uuid(1),
      "H1",
      "--force",
    ]);
  });
});

describe("cards", () => {
  const sessionOf = (record) => toSession({ id: uuid(1), record });
  const cardsIn = (record) => cardsOf(sessionOf(record), { now: 0, staleDays: 7 });

  it("numbers hand-written decisions after those that have a number, and leaves out the answered", () => {
    const held_decisions = ["Plain?", { id: "H4", title: "Old?", answer: "Yes" }, { title: "New?" }];
    expect(cardsIn({ held_decisions }).map(({ question, text }) => `${question.name} ${text}`)).toEqual([
      "H5 Plain?",
      "H6 New?",
    ]);
  });

  it("shows what a decision says under keys of its own", () => {
    const [need] = cardsIn({
      held_decisions: [{ text: "Ship?", why_now: "A freeze", options: "Yes or no" }],
    });
    expect(need).toMatchObject({ text: "Ship?", details: ["Why now: A freeze", "Options: Yes or no"] });
  });

  it("link only a question that the Action gives an issue", () => {
    const questionsAt = { server: "https://forge.example.test", repo: "acme/ledger" };
    const urlOf = (fields) =>
      cardsOf(sessionOf({ held_decisions: ["Ship?"], ...fields }), { now: 0, staleDays: 7, questionsAt })[0]
        .question.issueUrl;
    expect(urlOf({})).toBe(`https://forge.example.test/acme/ledger/issues?q=${uuid(1)}`);
    expect(urlOf({ metadata: { imported: true } })).toBeUndefined();
    expect(urlOf({ review_after: "2026-03-01" })).toBeUndefined();
  });

  it("come from a record of any shape, as does its reading", () => {
    const fields = [
      "status",
      "title",
      "held_decisions",
      "agent_proposal",
      "conflicts",
      "work_completed",
      "metadata",
    ];
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()), (record) => {
        expect(cardsIn(record).every(({ session }) => session.title)).toBe(true);
        expect(sessionPassages(sessionOf(record), cardsIn(record)).join(" ")).not.toContain("[object");
      }),
    );
  });
});

describe("the timeline", () => {
  const of = (days, maxBars) =>
    timelineOf(
      days.map((day) => ({ days: [day], status: "held" })),
      maxBars,
    );

  it("keeps empty periods, starts weeks on Monday and leaves out the undated", () => {
    expect(of(["2026-03-01", "2026-03-09", "2026-03-15", ""], 10)).toMatchObject({
      unit: "week",
      bars: [
        { from: "2026-02-23", to: "2026-03-01", total: 1 },
        { from: "2026-03-02", to: "2026-03-08", total: 0 },
        { from: "2026-03-09", to: "2026-03-15", total: 2 },
      ],
    });
  });

  it("counts a session in each bar that it spans, inside the period that was asked for", () => {
    const sessions = [
      { days: ["2026-03-09", "2026-03-01"], status: "held" },
      { days: ["2026-03-04"], status: "held" },
    ];
    const { bars } = timelineOf(sessions, 10, { since: "2026-03-03", until: "2026-03-05" });
    expect(bars.map(({ from, total }) => `${from} ${total}`)).toEqual([
      "2026-03-03 1",
      "2026-03-04 2",
      "2026-03-05 1",
    ]);
  });

  it("counts each session once, inside its bar's days, whatever the years", () => {
    const day = fc
      .date({ min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true })
      .map((date) => date.toISOString().slice(0, 10));
    fc.assert(
      fc.property(fc.array(day), (days) => {
        const { bars } = of(days, 30);
        expect(bars.length).toBeLessThanOrEqual(30);
        expect(bars.reduce((sum, { total }) => sum + total, 0)).toBe(days.length);
        for (const { from, to, total } of bars) {
          expect(days.filter((one) => one >= from && one <= to)).toHaveLength(total);
        }
      }),
    );
  });
});

describe("speech", () => {
  it.each([
    [
      "## Summary\n\n- **Fixed** the *retry*\n- [x] Ran `npm test`\n\n---",
      "Summary. Fixed the retry. Ran npm test",
    ],
    ["A line that was\nwrapped.", "A line that was wrapped."],
    ["| File | State |\n|---|---|\n| a | done |", "File, State. a, done"],
    ["Run:\n```sh\nrm -r build\n```\nThen wait.", "Run: Then wait."],
    ["Cut short:\n```go\nfunc main() {", "Cut short:"],
    ["I ran this.\ncat > a.txt <<'END'\nsecret plans\nEND\nIt worked.", "I ran this. It worked."],
    ["Try `ls | wc -l` first", "Try some code first"],
    [
      "See /srv/app/src/retry_loop.ts:42, ~/notes/ and C:\\work\\a.txt.",
      "See retry loop.ts, notes and a.txt.",
    ],
    ["In src/upload.js and `cmd/app/store`", "In upload.js and store"],
    ["Committed as `5d41c0b`. Keep cookies (acme/app@77aa001).", "Committed. Keep cookies."],
    [`Session ${uuid(1)} ended`, "Session ended"],
    [
      "Read [the plan](https://example.test/a) at https://example.test/b/c.",
      "Read the plan at example.test.",
    ],
    ["Merge acme/app#7 (#8)", "Merge acme/app number 7 (number 8)"],
  ])("says %j as a person would", (text, spoken) => expect(speakable(text)).toBe(spoken));

  it.each([
    "Read and/or write 1234567 rows of acme/app on 2026/03/02.",
    "A defaced C# page, where 1 << 3 is 8.",
    "It is 3.5 times faster, at 2 * 3 a second.",
  ])("leaves %j as it is", (text) => expect(speakable(text)).toBe(text));

  it.each(["permission", "interruption"])("names a stop of kind %s without its tool call", (kind) => {
    const recap = { stopped_on: { kind, quote: "Bash git push --force" } };
    const session = toSession({ id: uuid(1), record: { status: "interrupted", recap } });
    const [card] = cardsOf(session, { now: 0, staleDays: 7 });
    for (const spoken of [cardPassage(card, true), sessionPassages(session, []).join(" ")]) {
      expect(spoken).toMatch(/permission prompt|Interrupted/);
      expect(spoken).not.toContain("push");
    }
  });

  it.each([
    ["The test for ёлка passes", undefined],
    ["Fix достопримечательность", undefined],
    ["Rename the 上传 button", undefined],
    ["Добавил retry в upload client", "ru"],
    ["Готово", "ru"],
    ["修复API错误", "zh"],
    ["設定画面を修正", "ja"],
  ])("takes the language of %j from most of its words", (text, language) => {
    expect(languagesOf(text)[0]).toBe(language);
  });

  it("gives a sentence in another script an utterance of its own", () => {
    expect(utterancesOf("Done. It works. Всё готово. Bye.")).toEqual([
      "Done. It works.",
      "Всё готово.",
      "Bye.",
    ]);
  });

  it.each(["A short sentence. ", "word ", "x", "很长的句子。", "x😀"])(
    "cuts a long run of %j into short, whole pieces",
    (part) => {
      const pieces = utterancesOf(part.repeat(700));
      expect(pieces.filter((piece) => piece.length > 160 || !piece.isWellFormed())).toEqual([]);
      expect(pieces.join("").replaceAll(" ", "")).toBe(part.repeat(700).replaceAll(" ", ""));
    },
  );

  it("chooses a local voice for the script, and a local one even where only an online one fits", () => {
    const voices = [
      { lang: "ja-JP", localService: false, default: true },
      { lang: "ru-RU", localService: true, default: false },
      { lang: "en_GB", localService: true, default: false },
    ];
    expect(["Hello", "Привет", "こんにちは"].map((text) => chooseVoice(text, voices, ["ru"]).lang)).toEqual([
      "en_GB",
      "ru-RU",
      "en_GB",
    ]);
  });
});
