import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, it } from "vitest";
import { renderBacklink } from "../../src/core/forge/backlinks/comment.ts";
import { compactState, stillOwed } from "../../src/core/forge/backlinks/owed.ts";
import { renderReview } from "../../src/core/forge/review/review.ts";
import { auditedFrom, auditSessions } from "../../src/core/reading/audit/audit.ts";
import { issueStyle, renderAudit } from "../../src/core/reading/audit/report.ts";
import { renderSession } from "../../src/core/reading/session-text.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { pathOf, uuid } from "../support/sandbox.js";

const site = { server: "https://github.com", repo: "acme/ledger", ref: "main", prefix: "" };
const limits = { now: Date.parse("2026-03-20"), staleDays: 7, inReview: new Set([uuid(2)]) };
const auditLedger = (sessions, rules) => auditSessions(auditedFrom(sessions), rules);
const session = (n, fields) =>
  toSession({
    path: pathOf(uuid(n)),
    record: { session_id: uuid(n), status: "in_progress", ...fields },
  });
const open = {
  title: "Retry failed uploads",
  harness: "claude",
  host: "laptop",
  cwd: "/srv/my app",
  date: "2026-03-02",
  status: "held",
  work_completed: [
    { title: "Uploads retry three times, as acme/app#7 asks" },
    { title: "Deployed to staging", verified: false },
  ],
  held_decisions: [
    {
      id: "H1",
      title: "Alert the on-call?",
      decision_needed_from: "ops",
      options: ["After the third try", "Never"],
    },
  ],
  agent_proposal: { recommendation: "Move retries into the client" },
  next_steps: ["Show retries on the dashboard"],
};
const closed = { ...open, status: "complete", metadata: { closed_by: "agent", notes: "Shipped" } };
const reviewOf = (after, more = {}) =>
  renderReview(site, {
    findings: [],
    inherited: [],
    sensitive: [],
    backlinks: [],
    sessions: [{ id: uuid(1), path: pathOf(uuid(1)), before: session(1, open), after: session(1, after) }],
    rules: limits,
    ...more,
  });

describe("each rendering equals its expected file", () => {
  it("a back-link", () =>
    expect(
      renderBacklink(site, [session(1, closed), session(2, { do_not_close: true })], true),
    ).toMatchFileSnapshot("expected/back-link.md"));
  it("a back-link of a session closed with a note, with its commits in that repository alone", () => {
    const noted = {
      status: "complete",
      closing_notes: "Mends acme/app#7.",
      commits: ["acme/app@5d41c0b", "acme/private@77aa001"],
    };
    expect(renderBacklink(site, [session(1, noted)], true, { keys: ["acme/app#7"] })).toMatch(
      /- Mends .*\n {2}- Commits: 5d41c0b$/,
    );
  });
  it("a record", () =>
    expect(
      renderSession(session(1, closed), {
        rules: limits,
        issues: ["acme/app#7"],
        ancestors: [],
        children: [],
        history: [],
        resume: { problem: "its transcript is gone" },
      }).join("\n"),
    ).toMatchFileSnapshot("expected/record.txt"));
  it("a review", () => {
    const more = {
      sensitive: ["sessledger.json"],
      backlinks: [
        { issue: "acme/app#7", allowed: true },
        { issue: "other/lib#1", allowed: false },
      ],
    };
    return expect(reviewOf(closed, more)).toMatchFileSnapshot("expected/review.md");
  });
  it("an audit", () => {
    const sessions = [
      session(1, open),
      session(2, { date: "2026-02-01", do_not_close: true, harness: "codex" }),
      session(3, { status: "unreviewed" }),
    ];
    const style = issueStyle(site, { shortId: (id) => id.slice(0, 8) });
    return expect(renderAudit(auditLedger(sessions, limits), style)).toMatchFileSnapshot("expected/audit.md");
  });
});

it("record text cannot mention, link, close or mark up", () => {
  const piece = fc.constantFrom(
    "@all",
    "fixes",
    "a/b#1",
    "#2",
    "GH-3",
    "`",
    "``",
    "<img>",
    "<!--",
    "[x](y)",
    "![x]",
    "**",
    "_",
    "\n",
    "\n\n# ",
    " ",
    "- ",
    "1.",
    "\\",
    "&#64;",
    "https://x.test",
    "www.x.test",
    ":+1:",
    "3f2a9c1e",
    "|",
    "$x$",
  );
  const nodes = (node) => [node, ...(node.children ?? []).flatMap(nodes)];
  const renderAll = (text) => {
    const record = {
      title: text,
      host: text,
      status: "complete",
      work_completed: [`w ${text}`],
      held_decisions: [{ id: text, title: text, options: [text] }],
      metadata: { closed_by: text, notes: text },
    };
    const quoted = { quote: text };
    const unattended = {
      recap: {
        prompts: [quoted],
        outcome: { ...quoted, from: "commits" },
        summary: quoted,
        stopped_on: { ...quoted, kind: "error" },
        tasks: [quoted],
        commits: [{ ...quoted, commit: text }],
      },
    };
    return [
      renderBacklink(site, [session(1, record)], true),
      reviewOf(record),
      reviewOf(unattended),
      renderAudit(auditLedger([session(1, record), session(2, unattended)], limits), issueStyle(site)),
    ].flatMap((body) => nodes(fromMarkdown(body)));
  };
  const structure = (all) =>
    all.map(({ type }) => type).filter((type) => !["text", "inlineCode"].includes(type));
  const harmless = structure(renderAll("plain"));
  fc.assert(
    fc.property(
      fc
        .array(piece, { minLength: 1 })
        .map((pieces) => pieces.join(""))
        .filter((text) => text.trim()),
      (text) => {
        const all = renderAll(text);
        expect(structure(all)).toEqual(harmless);
        for (const { value } of all.filter(({ type }) => type === "text")) {
          expect(value).not.toMatch(/@|#\d|gh-\d|:\/\/|www\.|3f2a9c1e|[<|$`]/i);
        }
      },
    ),
    { numRuns: 400 },
  );
});

describe("the audit", () => {
  const overdue = (fields) => auditLedger([session(1, fields)], limits).overdue;
  it.each([
    [{ last_activity_at: "2026-03-10T00:00:00Z", date: "2026-03-19" }, 1],
    [{ date: "2026-03-01", observations: [{ at: "2026-03-19T00:00:00Z" }] }, 0],
    [{ date: "2026-03-14" }, 0],
    [{}, 1],
    [{ date: "2026-03-01", review_after: "2026-03-21" }, 0],
    [{ date: "2026-03-01", review_after: "2026-03-20" }, 1],
    [{ date: "2026-03-01", status: "interrupted" }, 0],
    [{ date: "2026-03-01", status: "interrupted", do_not_close: true }, 1],
    [{ date: "2026-03-01", status: "aborted" }, 0],
  ])("counts %j as %i overdue", (fields, expected) => expect(overdue(fields)).toBe(expected));
});

it("owes every issue still when there are too many to list", () => {
  const owed = Array.from({ length: 5000 }, (_, n) => `acme/app#${n + 1}`);
  const mentions = new Map(owed.slice(0, -5).map((issue) => [issue, {}]));
  const state = compactState({ owed, blocked: [], moved: {} }, mentions);
  expect(JSON.stringify(state).length).toBeLessThan(10_000);
  expect(new Set(stillOwed(state, mentions))).toEqual(new Set(owed));
});
