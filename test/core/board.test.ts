import { describe, expect, it } from "vitest";
import { renderBoards, renderTrouble } from "../../src/core/forge/board-post.ts";
import { toOrderByPane } from "../../src/core/forge/order-by-pane.ts";
import { withinAllowancePosted } from "../../src/core/forge/session-lines.ts";
import { parseBoard, unlessFromFuture } from "../../src/core/live/board/board.ts";
import { holdersOfName } from "../../src/core/live/board/name-holders.ts";
import { troublesOn, untoldTrouble } from "../../src/core/live/board/trouble.ts";
import { whereRuns } from "../../src/core/live/board/where-runs.ts";
import { readComment } from "../../src/core/questions/comments/commands.ts";
import { prose } from "../../src/core/text/forge-markdown.ts";
import { boardOf, onBoard } from "../support/boards.js";
import { seeded, uuid } from "../support/sandbox.js";

const NOW = Date.parse("2026-03-02T12:00:00Z");
const before = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const board = (machine, sessions, fields = {}) => ({
  ...boardOf(machine, sessions, { at: before(1), ...fields }),
  key: machine,
});
const parse = (content) =>
  parseBoard("desk", Buffer.from(typeof content === "string" ? content : JSON.stringify(content)));
const viewOf = (boards, fields = {}) => ({
  boards,
  passedOver: [],
  now: NOW,
  shortId: (id) => id.slice(0, 8),
  recordUrl: (id) => (id === uuid(1) ? "https://forge.test/record" : undefined),
  questionsOf: (id) => (id === uuid(1) ? [{ name: "H1", url: "https://forge.test/issues/4" }] : []),
  ...fields,
});

describe("a stored board", () => {
  it.each([
    ["{", /^damaged: board.json is no JSON/],
    ["[]", /^damaged/],
    [{ ...board("desk", []), format: 2, sessions: "other" }, /^from a newer release/],
    [board("desk", [onBoard(1, "a", { state: "asleep" })]), /^damaged at \/sessions\/0\/state$/],
    [
      board("desk", [onBoard(1, "a", { session_id: "../../x -->" })]),
      /^damaged at \/sessions\/0\/session_id$/,
    ],
    [board("desk", [], { at: "yesterday" }), /^damaged at \/at$/],
    [board("desk", Array(501).fill(onBoard(1, "a"))), /^too large/],
    [board("desk", [], { padding: "x".repeat(2 ** 20) }), /^too large/],
  ])("is passed over, with the reason: %#", (content, fault) => {
    expect(parse(content)).toEqual({ key: "desk", fault: expect.stringMatching(fault) });
  });

  it("may be a few minutes ahead of this clock, and no more", () => {
    expect(unlessFromFuture(board("desk", [], { at: before(-5) }), NOW)).not.toHaveProperty("fault");
    expect(unlessFromFuture(board("desk", [], { at: before(-30) }), NOW).fault).toMatch(
      /^dated in the future/,
    );
  });

  it("loses unknown keys, and whatever could steer a terminal", () => {
    const read = parse(board("de\u001b[2Jsk", [onBoard(1, "a", { title: "One\ntwo\u202e", later: 1 })]));
    expect(read).toMatchObject({ machine: "de [2Jsk" });
    expect(read.sessions).toEqual([onBoard(1, "a", { title: "One two" })]);
  });
});

describe("where a session runs", () => {
  const boards = [
    board(
      "desk",
      [
        onBoard(1, "build"),
        onBoard(2, "docs"),
        onBoard(3, "docs", { pane: "docs:1.0" }),
        onBoard(4, "gone", { state: "died" }),
      ],
      { obey: ["messages"] },
    ),
    board("laptop", [onBoard(5, "build")]),
    board("attic", [onBoard(6, "build"), onBoard(7, "old")], { at: before(25 * 60) }),
  ];
  it.each([
    ["build", ["desk:build", "laptop:build"]],
    ["Laptop.local:build", ["laptop:build"]],
    ["docs", ["desk:docs:0.0", "desk:docs:1.0"]],
    ["docs:1", ["desk:docs:1.0"]],
    ["desk:docs:1.0", ["desk:docs:1.0"]],
    [uuid(5), ["laptop:build"]],
    ["gone", []],
    ["buil", []],
    ["desk:", []],
    ["", []],
  ])("%s is in %j", (typed, places) => {
    expect(whereRuns(boards, typed, NOW).map(({ place }) => place)).toEqual(places);
  });

  it("comes with what its machine obeys, and whether that is still heard", () => {
    expect(whereRuns(boards, "desk:build", NOW)).toMatchObject([{ obey: ["messages"], isSilent: false }]);
    expect(whereRuns(boards, "old", NOW)).toMatchObject([{ machine: "attic", isSilent: true }]);
    expect(holdersOfName(boards, [], "old", NOW)).toEqual([]);
  });
});

describe("a tmux name in a comment", () => {
  const record = (n, fields = {}) => ({
    id: uuid(n),
    names: ["build"],
    host: "desk",
    status: "in_progress",
    startedAt: NOW - 3_600_000,
    waiting: [],
    ...fields,
  });
  const noted = (rest, sessions, boards = []) =>
    toOrderByPane({ verb: "note", rest, force: false }, { at: NOW, sessions, boards }).id;
  const cleared = [record(1, { status: "unreviewed" }), record(2, { derivedFrom: uuid(1) })];

  it("is the session in the pane, whatever the records of that name say", () => {
    expect(
      noted(
        "build hi",
        [record(1, { status: "held" }), record(2), record(3)],
        [board("desk", [onBoard(2, "build")])],
      ),
    ).toBe(uuid(2));
  });
  it("is one that has no record yet, and never its predecessor", () => {
    expect(noted("build hi", [record(1)], [board("desk", [onBoard(2, "build")])])).toBe(uuid(2));
  });
  it("follows a /clear that the board has not shown yet, or that no board shows", () => {
    const justCleared = [cleared[0], { ...cleared[1], startedAt: NOW - 30_000 }];
    expect(noted("build hi", justCleared, [board("desk", [onBoard(1, "build")])])).toBe(uuid(2));
    expect(noted("build hi", cleared)).toBe(uuid(2));
  });
  it("is not a session that took the pane after the comment", () => {
    const later = [cleared[0], { ...cleared[1], startedAt: NOW + 60_000 }];
    expect(
      noted("build hi", later, [
        board("desk", [onBoard(2, "build", { started_at: before(-1) })], { at: before(-2) }),
      ]),
    ).toBe(uuid(1));
  });
  it("is refused for a fork beside its parent, and for a tie that HOST:NAME settles", () => {
    expect(() => noted("build hi", [record(1), record(2, { derivedFrom: uuid(1) })])).toThrow(/ambiguous/);
    const both = [board("desk", [onBoard(1, "build")]), board("laptop", [onBoard(2, "build")])];
    expect(() => noted("build hi", cleared, both)).toThrow(/in `desk:build` .*, or .* in `laptop:build`/);
    expect(noted("laptop:build hi", cleared, both)).toBe(uuid(2));
  });
  it("leaves an id's start alone", () =>
    expect(noted("00000001 hi", cleared, [board("desk", [onBoard(2, "build")])])).toBe(uuid(1)));
});

it.each([
  ["/status", { commands: [], asksStatus: true }],
  ["/Status --all", { commands: [], asksStatus: true }],
  [
    "/note build hi\n`/status`",
    { commands: [{ verb: "note", rest: "build hi", force: false }], asksStatus: true },
  ],
  [
    "/note build see\n/status gives 500",
    { commands: [{ verb: "note", rest: "build see\n/status gives 500", force: false }] },
  ],
  ["/status\nPostgres", { commands: [], asksStatus: true, hasLooseWords: true }],
])("reads the comment %j", (body, content) => {
  expect(
    readComment(body, { posts: [], ownLogin: "bot", byMail: false, senderNames: [], delayMs: Infinity }),
  ).toEqual({ kind: "commands", ...content });
});

describe("trouble", () => {
  const died = (n, minutes) => onBoard(n, `s${n}`, { state: "died", since: before(minutes) });
  const limited = (n, minutes) =>
    onBoard(n, `s${n}`, { state: "waiting", since: before(minutes), waits_on: { kind: "error" } });
  /** How many troubles are fresh at each of several runs. */
  function freshAt(...runs) {
    let told = [];
    return runs.map((boards) => {
      const untold = untoldTrouble(troublesOn(boards, NOW), told, NOW);
      told = untold.told;
      return untold.fresh.length;
    });
  }

  it("is told once, also where a shutdown let the machine see only the first deaths", () => {
    const all = Array.from({ length: 70 }, (_, n) => died(n, 300));
    expect(freshAt([board("desk", all.slice(0, 3))], [board("desk", all)], [], [board("desk", all)])).toEqual(
      [3, 0, 0, 0],
    );
  });
  it("is told again for a later death, and for one on another machine", () => {
    const first = board("desk", [died(1, 60)]);
    expect(
      freshAt([first], [first, board("laptop", [died(2, 60)])], [board("desk", [died(1, 60), died(3, 5)])]),
    ).toEqual([1, 1, 1]);
  });
  it("is one usage limit on every machine, and another hours later", () => {
    const [desk, laptop] = [board("desk", [limited(1, 400)]), board("laptop", [limited(2, 380)])];
    const later = board("desk", [limited(1, 5)]);
    expect(freshAt([desk], [desk, laptop], [later, laptop], [later, laptop])).toEqual([1, 0, 1, 0]);
  });
  it("is each silence of a day with a session open", () => {
    const silent = (hours, sessions) => [board("desk", sessions, { at: before(hours * 60) })];
    const open = [onBoard(1, "a")];
    expect(
      freshAt(
        silent(23, open),
        silent(90, []),
        silent(90, [onBoard(1, "a", { record: "complete" })]),
        silent(90, open),
        silent(90, open),
        silent(25, open),
      ),
    ).toEqual([0, 0, 0, 1, 0, 1]);
  });
  it("is not hidden by a session with a time far ahead", () => {
    expect(
      freshAt([board("desk", [died(1, -9999)], { at: before(60) })], [board("desk", [died(2, 2)])]),
    ).toEqual([1, 1]);
  });
  it("is one short comment for 70 deaths", () => {
    const boards = [
      board(
        "desk",
        Array.from({ length: 70 }, (_, n) => died(n, 3)),
      ),
    ];
    const lines = renderTrouble(troublesOn(boards, NOW), viewOf(boards), ["owner"]).body.split("\n");
    expect(lines[1]).toBe("@owner 70 sessions died on `desk`.");
    expect(lines).toContain("- and 60 more");
  });
});

describe("the boards in an issue", () => {
  const boards = [
    board("attic", [onBoard(4, "old")], { at: before(26 * 60), broken: ["timer"] }),
    board(
      "desk",
      [
        onBoard(2, "docs", { title: "Explain `npm run build`", state: "busy", since: before(3) }),
        onBoard(3, "ci", { title: "Pin the runner", title_written: true, state: "died", since: before(90) }),
        onBoard(1, "build", {
          title: "Retry failed uploads",
          state: "waiting",
          since: before(12),
          waits_on: { kind: "decision", text: "Which database?" },
        }),
      ],
      { obey: ["messages"] },
    ),
  ];

  it("put those that wait first", async () => {
    const passedOver = [{ key: "shed-1x", fault: "from a newer release: upgrade sessledger here" }];
    await expect(renderBoards(viewOf(boards, { passedOver }), 10_000)).toMatchFileSnapshot(
      "expected/boards.md",
    );
  });

  it("lose a session's line once it says more than the ledger allows", () => {
    const post = renderBoards(viewOf(boards), 10_000);
    expect(withinAllowancePosted(post, () => "words")).toBe(post);
    const facts = withinAllowancePosted(post, () => "facts");
    expect(facts).not.toMatch(/Retry|database|Explain/);
    expect(facts).toContain("Pin the runner");
    expect(withinAllowancePosted(post, () => "nothing")).not.toMatch(/Pin|`ci`|`old`/);
  });

  it("keep any text as text, and fit their room", () => {
    const pieces = [
      "@owner",
      "#12",
      "`",
      "``",
      "`a b`",
      "<img",
      "src=x>",
      "-->",
      "<!--",
      "[a](b)",
      "**",
      "\n",
      " ",
      " ",
      "www.x.test",
      "word",
      "(",
      "</details>",
    ];
    for (let seed = 1; seed <= 40; seed++) {
      const random = seeded(seed);
      const text = () => Array.from({ length: 1 + random(8) }, () => pieces[random(pieces.length)]).join("");
      const made = Array.from({ length: 1 + random(6) }, () => {
        const sessions = Array.from({ length: random(12) }, (_, n) =>
          onBoard(n + 2, text(), {
            title: text(),
            state: ["waiting", "idle"][random(2)],
            waits_on: { kind: text(), text: text() },
          }),
        );
        return parse(board(text(), sessions, { release: text(), obey: [text()], broken: [text()] }));
      });
      const room = 1500 + random(5000);
      const post = renderBoards(viewOf(made), room);
      expect(post.length, `seed ${seed}`).toBeLessThan(room + 30);
      const outsideCode = post
        .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")
        .replace(/<\/?(?:br|details|summary)>|<!-- session \S+ \w+ -->|^### |^\*\*\*\*/gm, "");
      expect(outsideCode, `seed ${seed}`).not.toMatch(/[@#`<[*]|www\./);
    }
  });

  it("keep a title's own code span in one piece", () => {
    expect(prose("Run `npm run build`, then (`git push -f`) a ` b")).toBe(
      "Run `npm run build,` then `(git push -f)` a `` ` `` b",
    );
  });
});
