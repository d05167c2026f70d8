import { hostname } from "node:os";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isNeed } from "../../src/core/reading/page/data.ts";
import { maskParsed, toSession } from "../../src/core/record/session/from-parsed.ts";
import { needsOf } from "../../src/core/record/session/needs.ts";
import { summariseMasked } from "../../src/core/record/session/summary.ts";
import { madeUpToken, pathOf, uuid } from "../support/sandbox.js";
import { viewsOf } from "../support/views.js";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const record = (n, status, fields) => ({
  session_id: uuid(n),
  status,
  last_activity_at: daysAgo(1),
  ...fields,
});
const STALE = { last_activity_at: daysAgo(30) };
const QUESTION = { held_decisions: [{ id: "H1", title: "Ship it?" }] };

it("gives a record that has only a name one title, in every view", async () => {
  const { printed, ledger, review, backlink, page } = viewsOf([
    record(1, "held", { claude_session_name: "Nightly build", ...STALE }),
  ]);
  const titles = {
    list: /Nightly build$/m.exec(await printed("list"))?.[0],
    show: (await printed("show", uuid(1))).split("\n")[0],
    note: /^# (.*)/m.exec(await printed("show", uuid(1), "--as", "note"))[1],
    log: /^# (.*)/m.exec(await printed("show", uuid(1), "--as", "log"))[1],
    handoff: /^# Handoff: (.*)/m.exec(await printed("show", uuid(1), "--as", "handoff"))[1],
    audit: (await ledger.must(["audit"])).data.sessions[0].title,
    review: /^- (.*) · \[/m.exec(review())[1],
    backlink: /^- (.*)<br>/m.exec(backlink())[1],
    page: (await page()).rows[0].title,
  };
  expect(titles).toEqual(Object.fromEntries(Object.keys(titles).map((view) => [view, "Nightly build"])));
});

describe("what needs the owner", () => {
  const records = [
    record(1, "held", STALE),
    record(2, "interrupted", { do_not_close: true, ...STALE }),
    record(3, "held", { ...QUESTION, ...STALE, review_after: daysAgo(-3).slice(0, 10) }),
    record(4, "held", { ...QUESTION, review_after: daysAgo(0).slice(0, 10) }),
    record(5, "complete", {
      held_decisions: ["By hand?"],
      agent_proposal: { recommendation: "Queue" },
      ...STALE,
    }),
    record(6, "in_progress", { title: "Kept", conflicts: [{ pointer: "/title", value: "Lost" }] }),
    record(7, "interrupted", STALE),
    record(8, "interrupted", { do_not_close: true }),
    record(9, "complete", { work_completed: [{ title: "Deployed", verified: false }] }),
    record(10, "in_progress", { held_decisions: [{ id: "H1", title: "Old?", answer: "Yes" }] }),
  ];
  const named = (id, name) => `${Number(id.slice(0, 8))} ${name.toLowerCase()}`;

  it("is the same in list, the audit, the review and the page", async () => {
    const { printed, ledger, review, page } = viewsOf(records);
    const reviewed = review().split("### Needs you")[1].split("###")[0];
    const views = {
      list: [...(await printed("list", "--held")).matchAll(/^(\S{36}) +\S+ +(\S+)/gm)].map(([, id, name]) =>
        named(id, name),
      ),
      audit: (await ledger.must(["audit"])).data.sessions.flatMap((entry) =>
        [
          ...entry.decisions.map((text) => text.split(" ")[0]),
          entry.proposal && "proposal",
          entry.conflicts > 0 && "conflict",
          entry.overdue && "overdue",
        ]
          .filter(Boolean)
          .map((name) => named(entry.session_id, name)),
      ),
      review: [...reviewed.matchAll(/^- \*\*(?:Decide )?(\w+):\*\*.*\[`(\S{36})`\]/gm)].map(([, name, id]) =>
        named(id, name),
      ),
      page: (await page()).inbox
        .filter(isNeed)
        .map(({ session, question, kind }) => named(session.id, question?.name ?? kind)),
    };
    for (const [view, needs] of Object.entries(views)) {
      expect({ view, needs: needs.toSorted((a, b) => a.localeCompare(b)) }).toEqual({
        view,
        needs: ["1 overdue", "2 overdue", "4 h1", "5 h1", "5 proposal", "6 conflict"],
      });
    }
  });

  it("is still told by show and the review while it is put off", async () => {
    const { printed, review } = viewsOf([records[2]]);
    const until = `Put off until ${records[2].review_after}`;
    expect(await printed("show", uuid(3))).toContain(`${until}\n  - H1: Ship it?`);
    expect(review()).toContain(`**${until}:** Ship it?`);
  });

  it("comes out the same from a cached summary as from the whole session, whatever the record's shape", () => {
    const fields = [
      "status",
      "do_not_close",
      "held_decisions",
      "agent_proposal",
      "conflicts",
      "review_after",
      "recap",
    ];
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom("held", true, { recommendation: "Go" }, ["Ask?"]),
    );
    const told = (session) =>
      needsOf(session, { now: 1e12, staleDays: 7 }).map(({ name, text }) => ({ name, text }));
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...fields), value), (shaped) => {
        const parsed = { id: uuid(1), record: shaped };
        expect(told(JSON.parse(JSON.stringify(summariseMasked(maskParsed(parsed)))))).toEqual(
          told(toSession(parsed)),
        );
      }),
    );
  });
});

it.each([["/gone.jsonl"], [{ path: "/gone.jsonl" }]])(
  "offers no resume once the transcript %j is gone",
  async (transcript) => {
    const { printed, ledger } = viewsOf([
      record(1, "held", { harness: "claude", host: hostname(), transcript }),
    ]);
    expect(await printed("show", uuid(1))).toContain(
      "It cannot be resumed: its transcript is gone from /gone.jsonl.",
    );
    expect((await ledger.must(["show", uuid(1)])).notices).toContain(
      "The transcript is gone from /gone.jsonl.",
    );
  },
);

describe("what a record stores", () => {
  const stored = record(1, "held", {
    summary: "Uploads now retry",
    next: "Watch the dashboard",
    held_decisions: [
      {
        id: "H1",
        title: "How many tries?",
        recommendation: "Take five",
        options: [{ title: "Five", description: "Slower to fail", cost: "A minute" }],
      },
    ],
    agent_proposal: {
      recommendation: "Use a queue",
      episode_scope: "This app",
      community_scope: "Every client",
    },
    earlier_proposals: [{ recommendation: "Drop the cache", answer: { text: "Not yet", by: "ops" } }],
  });
  const WORDS = [
    "Uploads now retry",
    "Watch the dashboard",
    "Take five",
    "Slower to fail",
    "A minute",
    "This app",
    "Every client",
    "Drop the cache",
    "Not yet",
  ];

  it.each([
    ["show", ({ printed }) => printed("show", uuid(1))],
    ["the note", ({ printed }) => printed("show", uuid(1), "--as", "note")],
    ["the log", ({ printed }) => printed("show", uuid(1), "--as", "log")],
    ["the handoff", ({ printed }) => printed("show", uuid(1), "--as", "handoff")],
    ["the review", ({ review }) => review()],
    ["the page's reading", async ({ page }) => (await page()).spoken],
  ])("is shown by %s", async (_, read) => {
    const text = await read(viewsOf([stored]));
    expect(WORDS.filter((words) => !text.includes(words))).toEqual([]);
  });

  it("under a key that the format does not know is shown too", async () => {
    const { printed } = viewsOf([
      record(1, "held", { risk_notes: "Rate limits", failures: [{ title: "Slow", seen_on: "Staging" }] }),
    ]);
    const text = await printed("show", uuid(1));
    expect(text).toContain("Risk notes: Rate limits");
    expect(text).toContain("Slow · Seen on: Staging");
  });

  it("has one step where `next` repeats a listed one", () => {
    const { openSteps } = toSession({
      record: { next: "add jitter.", next_steps: ["Add jitter", { title: "Old", done: true }] },
    });
    expect(openSteps.map(({ name }) => name)).toEqual(["Add jitter"]);
  });
});

it("masks a secret that was typed into the file, in every view", async () => {
  const secret = madeUpToken();
  const views = viewsOf([
    record(1, "held", { title: `Rotate ${secret}`, held_decisions: [`Use ${secret}?`] }),
  ]);
  const texts = [
    await views.printed("show", uuid(1)),
    await views.printed("show", uuid(1), "--as", "note"),
    await views.printed("audit", "--json"),
    views.review(),
    views.backlink(),
    JSON.stringify(await views.page()),
  ];
  for (const text of texts) {
    expect(text).toContain("Rotate ");
    expect(text).not.toContain(secret);
  }
});

it("counts on the page the files that cannot be read, whatever they are called, and no second file of a session", async () => {
  const { ledger, page } = viewsOf([record(1, "held")]);
  ledger.write("holds the same session.json", "{");
  ledger.write(pathOf(uuid(1), "ONGOING-"), record(1, "held", { do_not_close: true }));
  expect((await page()).front).toMatchObject({ sessions: 1, unreadable: 1 });
});
