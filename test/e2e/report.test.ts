import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { buildReport } from "../../src/core/reading/report/build.ts";
import { fitReport } from "../../src/core/reading/report/fit.ts";
import { weekUpTo } from "../../src/core/reading/report/period.ts";
import { reportMarkdown, reportText } from "../../src/core/reading/report/render.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { madeUpToken, pathOf, sandbox, uuid } from "../support/sandbox.js";

const session = (n, date, status, title, fields) => ({
  session_id: uuid(n),
  date,
  status,
  title,
  repo: "acme/app",
  ...fields,
});
const WEEK = ["--until", "2026-03-08"];
const RECORDS = [
  session(1, "2026-03-02", "complete", "Retry uploads", {
    work_completed: ["Uploads retry three times", { title: "Also behind the proxy", verified: false }],
    commits: ["acme/app@5d41c0b"],
    published: {
      packages: [{ registry: "npm", name: "@acme/retry", version: "1.2.0" }],
      issues: ["acme/app#9"],
    },
    decisions: [{ title: "No jitter" }],
    next_steps: [{ title: "Count retries", done: true }, "Show them"],
  }),
  session(2, "2026-03-08", "unreviewed", "Fix the login", {
    repo: "Acme/App",
    commits: ["acme/app@77aa001"],
    recap: {
      reply: {
        quote: "Perfect!\n## Done\n\n- **Cookies** now last a week.\n```js\nmaxAge: 7\n```\nDeploy it?",
      },
      outcome: { from: "commits", quote: "Keep cookies for a week" },
      pull_requests: [
        { ref: "acme/app#12", role: "updated", quote: "Longer logins" },
        { ref: "acme/app#3", role: "read" },
      ],
      stopped_on: { kind: "question", quote: "Deploy it?" },
      commits: [{ commit: "acme/app@77aa001", quote: "Keep cookies for a week" }],
    },
  }),
  session(3, "2026-02-01", "complete", "Alerts", {
    work_completed: ["Before the period"],
    held_decisions: [
      { title: "Page at night?", answer: { text: "Never", at: "2026-03-03T08:00:00Z" } },
      { title: "Answered long ago?", answer: { text: "Yes", at: "2026-02-02T08:00:00Z" } },
      "Which channel?",
    ],
  }),
  session(4, "2026-02-20", "interrupted", "Spans the week", {
    repo: undefined,
    project: "notes",
    last_activity_at: "2026-03-20T08:00:00Z",
    files_touched: ["a.md", "b.md"],
  }),
  session(5, "2026-01-05", "held", "Forgotten", { repo: "acme/old" }),
  session(6, "2026-03-09", "held", "After the period", { held_decisions: ["Too late?"] }),
  session(7, "2026-03-04", "aborted", "Try a queue", {
    repo: undefined,
    outcome: "Too slow",
    recap: { stopped_on: { kind: "error" } },
  }),
];

function ledgerOf(records) {
  const box = sandbox();
  const ledger = box.ledger();
  ledger.write("README.md", "");
  for (const record of records) ledger.write(pathOf(record.session_id), record);
  const printed = (...args) =>
    box.command(["report", ...args, "--ledger", ledger.dir], { env: { COLUMNS: "80" } });
  return { ledger, printed };
}

describe("report", () => {
  const { ledger, printed } = ledgerOf(RECORDS);

  it("tells a week by repository, as text and as Markdown", async () => {
    await expect((await printed(...WEEK)).stdout).toMatchFileSnapshot("../core/expected/report.txt");
    const { stdout } = await printed(...WEEK, "--markdown");
    await expect(stdout).toMatchFileSnapshot("../core/expected/report.md");
    expect((await ledger.must(["report", ...WEEK, "--markdown"])).text).toBe(stdout);
  });

  it("takes list's filters, and says in JSON where each line comes from", async () => {
    const { data } = await ledger.must(["report", ...WEEK, "--status", "unreviewed"]);
    const line = { session_id: uuid(2), about: "Fix the login", source: "conversation" };
    expect(data).toMatchObject({
      since: "2026-03-02",
      until: "2026-03-08",
      sessions: 1,
      repositories: [
        {
          name: "Acme/App",
          statuses: { unreviewed: 1 },
          commits: 1,
          waits: { total: 0, lines: [] },
          done: {
            total: 1,
            lines: [{ session_id: uuid(2), source: "conversation", text: "Keep cookies for a week" }],
          },
          pull_requests: {
            total: 2,
            lines: [{ ref: "acme/app#12", text: "Updated #12 Longer logins" }, { text: "Read #3" }],
          },
          left: { total: 1, lines: [{ ...line, text: "Stopped on a question: Deploy it?" }] },
        },
      ],
    });
  });

  it("covers the last seven days by default, and masks secrets", async () => {
    const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
    const recent = ledgerOf(
      [0, 5, 8].map((days) => session(days, ago(days), "complete", "", { outcome: madeUpToken() })),
    );
    const { stdout } = await recent.printed();
    expect(stdout).toContain("2 sessions in 1 repository");
    expect(stdout).toContain("[masked github-token]");
  });

  it("gives a repository room in proportion to its sessions, up to a limit, and says how to open the rest", async () => {
    const busy = ledgerOf(
      Array.from({ length: 140 }, (_, n) => ({
        ...RECORDS[n % 3],
        session_id: uuid(n),
        date: "2026-03-04",
        title: "長い題名".repeat(30),
        decisions: [`A${"長い決定".repeat(30)}`],
      })),
    );
    const [, block, notes] = (await busy.printed(...WEEK)).stdout.split("\n\n");
    expect(notes).toContain("--all tells everything");
    expect((await busy.printed(...WEEK, "--all")).stdout).not.toMatch(/\d of \d/);
    const rows = block.split("\n");
    expect(rows).toHaveLength(69);
    expect(Math.max(...rows.map((row) => stringWidth(row)))).toBe(80);
    expect(rows.filter((row) => /^ {2}\w.* \(\d+ of \d+\)$/.test(row))).toHaveLength(5);
    const doneIn = async (...flags) =>
      (await busy.ledger.must(["report", ...WEEK, ...flags])).data.repositories[0].done;
    expect((await doneIn()).lines).toHaveLength(187);
    expect(await doneIn("--limit", "30")).toMatchObject({ total: 187, lines: { length: 30 } });
  });

  it("tells the sessions of one branch together, the larger thread first, and marks edits with no commit", async () => {
    const on = (n, branch, quote, more) =>
      session(n, "2026-03-04", "unreviewed", `Job ${n}`, {
        branch,
        commits: more ? [] : [`acme/app@${n}23456a`],
        recap: { outcome: { from: "commits", quote }, ...more },
      });
    const week = ledgerOf([
      on(1, "main", "Try a cache", { uncommitted: true }),
      on(2, "tax", "Add tax"),
      on(3, "round", "Round lines"),
      on(4, "round", "Round totals"),
    ]);
    expect((await week.printed(...WEEK)).stdout).toContain(`  Done
    ▸ round: 2 sessions, 2 commits
      00000003  ~ Round lines
      00000004  ~ Round totals
    ▸ Single sessions
      00000002  ~ Add tax
      00000001  ~ Try a cache (no commit seen)
`);
  });

  it("says what to try for an empty period, an empty ledger and a filter that matches nothing", async () => {
    expect(await printed("--date", "2025-06-01")).toEqual({
      status: 0,
      stdout: "2025-06-01: no session\n",
      stderr:
        "note: No session was active in the period, 2025-06-01. The latest was on 2026-03-20: try --until 2026-03-20 alone.\n",
    });
    expect((await printed("--repo", "nowhere")).stderr).toMatch(/No session matches.*fewer filters/);
    expect((await ledgerOf([]).printed()).stderr).toMatch(/no sessions yet.*sessledger import/);
    expect((await printed("--since", "2026-03-09", ...WEEK)).stderr).toContain("after its end");
    expect((await printed("--since", "soon")).status).toBe(2);
  });
});

describe("record text in a report", () => {
  const reportOf = (record) => {
    const active = [toSession({ id: uuid(1), record })];
    const input = {
      period: weekUpTo("2026-03-08"),
      rules: { now: 0, staleDays: 7 },
      active,
      earlier: [],
      waiting: active,
      continued: new Set(),
    };
    return fitReport(buildReport(input));
  };
  const nodesIn = (node) => [node.type, ...(node.children ?? []).flatMap(nodesIn)];
  const shapeOf = (text) => {
    const words = `${text}x`;
    const report = reportOf({
      title: words,
      project: words,
      status: words,
      outcome: words,
      decisions: [words],
      next_steps: [words],
      held_decisions: [words],
      published: { issues: [words] },
      recap: {
        pull_requests: [{ ref: "acme/app#1", role: "opened", quote: words }],
        stopped_on: { kind: "question", quote: words },
        commits: [{ commit: "77aa001", quote: words }],
      },
    });
    const rows = reportText(report, (id) => id);
    expect(rows.join("")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    const markup = nodesIn(fromMarkdown(reportMarkdown(report, (id) => id).join("\n")));
    return { rows: rows.length, markup: markup.filter((type) => type !== "text" && type !== "inlineCode") };
  };

  it("adds no line, heading, link or HTML", () => {
    const pieces = [
      "\n",
      "\n\n# ",
      "[a](b)",
      "![a](b)",
      "<img>",
      "<!--",
      "*",
      "_",
      "`",
      "\\",
      "1. ",
      "> ",
      " ",
      "a",
      "\u001b[2J",
      "\u202e",
    ];
    const plain = shapeOf("");
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
        expect(shapeOf(parts.join(""))).toEqual(plain);
      }),
    );
  });

  it("comes from fields of any shape", () => {
    const fields = fc.constantFrom(
      "work_completed",
      "published",
      "commits",
      "recap",
      "wrap",
      "decisions",
      "held_decisions",
      "repo",
    );
    fc.assert(
      fc.property(fc.dictionary(fields, fc.jsonValue()), (record) => {
        expect(reportText(reportOf(record), (id) => id).join("\n")).not.toMatch(/\[object|undefined/);
      }),
    );
  });
});
