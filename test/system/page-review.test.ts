import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { SCREENS } from "../support/browser.js";
import {
  describeInBrowsers,
  eventually,
  exportOf,
  heading,
  heardToTheEnd,
  LOCAL_VOICE,
  press,
  session,
  texts,
  titles,
} from "../support/page.js";
import { DIST, start, uuid } from "../support/sandbox.js";

const DAY = 86_400_000;
const daysAgo = (days) => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);
const SPEECH = { speech: { voices: [LOCAL_VOICE] } };
const withRemote = (ledger) => {
  ledger.git("init", "-q");
  ledger.git("remote", "add", "origin", "git@github.com:acme/ledger.git");
};

describeInBrowsers("reviewing on the page", (visit) => {
  it("opens on what needs the reader and then the week, and reads both", async () => {
    const { url } = await exportOf([
      session(1, daysAgo(1), "held", "Retry uploads", {
        repo: "acme/app",
        held_decisions: [{ title: "How many?", options: ["Three", "Five"], recommendation: "five." }],
        work_completed: ["Uploads retry"],
        next_steps: ["Count them"],
      }),
      session(2, daysAgo(2), "complete", "Fix the login", {
        repo: "acme/app",
        recap: {
          reply: { quote: "See https://example.test/a" },
          commits: [{ commit: "acme/app@77aa001", quote: "Keep cookies" }],
        },
      }),
      session(3, daysAgo(30), "complete", "Long ago", { repo: "acme/app", outcome: "Old news" }),
    ]);
    const { page, problems } = await visit(url, { ...SCREENS.phone, ...SPEECH });
    expect(await texts(page, "h2")).toEqual(["Decisions and proposals 1", "The week", "Recent sessions"]);
    expect(await texts(page, ".repository :is(h3, h4, li)")).toEqual([
      "acme/app",
      "Left",
      "Step 1: Count them",
      "Done",
      "Uploads retry",
      "Keep cookies",
      "Shipped",
      "77aa001 Keep cookies",
    ]);
    expect(await page.locator(".week a:not([href^='#/'])").count()).toBe(0);
    expect(await heardToTheEnd(page)).toBe(
      "Decisions and proposals: 1. From Retry uploads. Decision H1. How many? Option A: Three. Option B: Five. Recommended. " +
        "The week: 2 sessions in 1 repository. acme/app: 2 sessions (1 held, 1 complete), 1 commit. " +
        "Left. Step 1: Count them. Done. Uploads retry. Keep cookies. Shipped. Keep cookies.",
    );
    await page.getByRole("link", { name: "2 sessions (" }).click();
    await titles(page).toEqual(["Retry uploads", "Fix the login"]);
    await page.evaluate("history.back()");
    await page.getByRole("link", { name: "77aa001 Keep cookies" }).click();
    await heading(page).toEqual(["Fix the login"]);
    expect(problems).toEqual([]);
  });

  it("opens the lines of a week that it has cut", async () => {
    const { url } = await exportOf(
      Array.from({ length: 90 }, (_, n) =>
        session(n, daysAgo(1), "complete", "Job", { repo: "acme/app", outcome: `Result ${n}` }),
      ),
    );
    const { page, problems } = await visit(url, SCREENS.phone);
    const shown = () => page.locator(".repository li").count();
    expect(await shown()).toBeLessThan(90);
    await page.getByRole("button", { name: "Show every line" }).click();
    await eventually(shown).toBe(90);
    expect(problems).toEqual([]);
  });

  it("says in an empty ledger what the page is for, and the next command", async () => {
    const { page } = await visit((await exportOf([], (ledger) => ledger.write("README.md", ""))).url);
    await heading(page).toEqual(["No sessions yet"]);
    expect(await page.textContent(".intro")).toContain("what your coding agents ask you");
    expect(await texts(page, ".command code")).toEqual(["sessledger import transcripts", "sessledger setup"]);
    await page.getByRole("link", { name: "Sessions" }).click();
    expect(await page.textContent(".results .empty")).toContain("The ledger has no sessions yet.");
  });

  it("shows the latest of a ledger that has only imported sessions, and the next commands", async () => {
    const fields = {
      metadata: { imported: true },
      recap: { reply: { quote: "## Done\n**All** of `it`:\n```sh\nls\n```" } },
    };
    const days = [1, 2, 3, 4, 5, 20];
    const { url } = await exportOf(
      days.map((n) => session(n, daysAgo(40 + n), "unreviewed", `Job ${n}`, fields)),
    );
    const { page } = await visit(url, SCREENS.phone);
    expect(await texts(page, "h2")).toEqual(["The last active week", "Recent sessions"]);
    expect(await page.textContent(".week .byline")).toContain("5 sessions");
    expect(await texts(page, ".row .title")).toEqual(["Job 1", "Job 2", "Job 3", "Job 4", "Job 5"]);
    expect(await texts(page, ".command code")).toEqual(["sessledger setup", "sessledger dismiss"]);
    await page.locator(".row").first().click();
    await eventually(() => texts(page, "blockquote :is(strong, code, pre)")).toEqual([
      "Done",
      "All",
      "it",
      "ls",
    ]);
  });

  it("links a question to its issue", async () => {
    const asks = { held_decisions: [{ title: "How many?", options: ["Three", "Five"] }] };
    const { url } = await exportOf([session(1, daysAgo(0), "held", "Uploads", asks)], withRemote);
    const { page } = await visit(url, SCREENS.phone);
    const link = new URL(await page.getByRole("link", { name: "Answer in its issue" }).getAttribute("href"));
    expect(link.origin + link.pathname).toBe("https://github.com/acme/ledger/issues");
    expect(link.searchParams.get("q")).toBe(`is:issue is:open "${uuid(1)}"`);
    expect(await texts(page, ".answer ol li")).toEqual(["Three", "Five"]);
  });

  it("shows all that a decision needs", async () => {
    const description = `${"A long story. ".repeat(100)}The end.`;
    const held_decisions = [
      { question: "Which store?", description, options: [{ label: "Disk", cost: "Slow" }] },
    ];
    const { page } = await visit(
      (await exportOf([session(1, daysAgo(0), "held", "Store", { held_decisions })])).url,
    );
    expect(await texts(page, ".need :is(h3, .detail, .option)")).toEqual([
      "Which store?",
      description,
      "DiskCost: Slow",
    ]);
  });

  it("makes a command that stores an answer as it was typed", async () => {
    const asking = session(1, daysAgo(0), "held", "Job", { version: "1.0.0", held_decisions: ["Ship?"] });
    const { url, box, ledger } = await exportOf([asking], (folder) => {
      folder.git("init", "-q");
      folder.commitAll();
    });
    const { page } = await visit(url);
    await page.getByLabel("Type an answer").fill("Yes.  It's #688, $HOME");
    // What a selection copies, where the page has no clipboard.
    const command = await page.locator(".need .command code").innerText();
    const cli = join(DIST, "cli.js");
    const script = `sessledger() { "$NODE" "$CLI" "$@" --ledger "$LEDGER"; }; ${command}`;
    const env = { ...box.env, NODE: process.execPath, CLI: cli, LEDGER: ledger.dir };
    expect(await start("sh", ["-c", script], { cwd: box.root, env })).toMatchObject({ status: 0 });
    expect(ledger.stored(uuid(1)).held_decisions[0].answer.text).toBe("Yes.  It's `#688`, $HOME");
  });

  it.each([
    ["America/Los_Angeles", "2026-03-02T18:00:00Z", ["3 days ago", "today", "yesterday", "today"]],
    ["America/Los_Angeles", "2026-03-03T03:00:00Z", ["3 days ago", "today", "yesterday", "today"]],
    ["Asia/Tokyo", "2026-03-02T18:00:00Z", ["3 days ago", "today", "yesterday", "today"]],
    ["UTC", "2026-03-03T03:00:00Z", ["4 days ago", "yesterday", "yesterday", "yesterday"]],
  ])("tells a question's age in %s at %s", async (timezoneId, now, ages) => {
    const asked = [
      { date: "2026-02-27" },
      { date: "2026-03-02" },
      { last_activity_at: "2026-03-02T05:00:00Z" },
      { last_activity_at: "2026-03-02T17:00:00Z" },
    ];
    const { url } = await exportOf(
      asked.map((when, n) =>
        session(n, undefined, "complete", "Job", { ...when, held_decisions: ["Ship?"] }),
      ),
    );
    const { page } = await visit(url, { timezoneId, now: Date.parse(now) });
    expect(await texts(page, ".need .byline > :last-child")).toEqual(ages);
  });

  it("says when it was made, and warns on every view once it is old", async () => {
    const { url } = await exportOf([session(1, daysAgo(0), "complete", "Job")]);
    const fresh = (await visit(url)).page;
    expect(await fresh.textContent("footer")).toMatch(/made by sessledger on \d+ \w+ \d{4}.*\d\d:\d\d/);
    expect(await fresh.getByRole("note").count()).toBe(0);
    const { page } = await visit(`${url}#/session/${uuid(1)}`, { now: Date.now() + 9 * DAY });
    expect(await page.getByRole("note").textContent()).toMatch(/made (?:9|10) days ago.*export html/);
  });

  describe("among a few sessions", () => {
    let url;
    beforeAll(async () => {
      ({ url } = await exportOf([
        session(1, "2026-03-01", "complete", "Long haul", {
          last_activity_at: "2026-03-04T10:00:00Z",
          cwd: "/srv/app",
          related: { issues: ["acme/app#68"] },
          work_completed: Array.from({ length: 25 }, (_, n) => ({
            title: `Piece ${n}`,
            why_so: `Reason ${n}`,
          })),
          failures: [{ attempt: "A cache" }],
          risk_notes: "Rate limits",
          names: ["twin"],
        }),
        session(2, "2026-03-03", "in_progress", "Watch", {
          do_not_close: true,
          related: { issues: ["acme/app#688"] },
          names: ["twin"],
        }),
        session(3, "2026-03-06", "complete", "Other", { repo: "acme/web" }),
      ]));
    });

    it("finds an issue by its URL or short name, and no other number", async () => {
      const { page } = await visit(`${url}#/sessions`);
      for (const [query, found] of [
        ["https://github.com/acme/app/issues/68", ["Long haul"]],
        ["app#688", ["Watch"]],
        ["app#68", ["Long haul"]],
      ]) {
        await page.getByRole("searchbox").fill(query);
        await titles(page).toEqual(found);
      }
      expect(page.url()).toBe(`${url}#/sessions?q=app%2368`);
    });

    it("finds a session on each of its days, and Back undoes a bar and then a run of typing", async () => {
      const { page } = await visit(`${url}#/sessions`, SCREENS.phone);
      await page.getByRole("searchbox").pressSequentially("haul");
      await titles(page).toEqual(["Long haul"]);
      await press(page, "Clear");
      await page.getByTitle("3 Mar 2026: 2 sessions").click();
      await titles(page).toEqual(["Long haul", "Watch"]);
      for (const found of [["Other", "Long haul", "Watch"], ["Long haul"], ["Other", "Long haul", "Watch"]]) {
        await page.evaluate("history.back()");
        await titles(page).toEqual(found);
      }
      expect(page.url()).toBe(`${url}#/sessions`);
    });

    it("takes filters in the address as list spells them, and says what is wrong with one", async () => {
      const { page, problems } = await visit(`${url}#/sessions?status=ongoing`);
      await titles(page).toEqual(["Watch"]);
      expect(await page.getByRole("combobox", { name: "Status" }).inputValue()).toBe("ongoing");
      await page.goto(`${url}#/sessions?status=Closed&from=2026-03-02&ref=app#68`);
      await titles(page).toEqual(["Long haul"]);
      await page.getByRole("button", { name: "Ref: app#68" }).click();
      await titles(page).toEqual(["Other", "Long haul"]);
      await page.getByLabel("Needs you").check();
      await eventually(() => texts(page, ".results .empty")).toEqual([
        expect.stringContaining("fewer filters"),
      ]);
      await page.goto(`${url}#/sessions?status=nonsense`);
      await eventually(() => texts(page, ".results .empty")).toEqual([
        expect.stringContaining("Write one of"),
      ]);
      expect(problems).toEqual([]);
    });

    it("opens a record by the start of its id, and asks which where a name is shared", async () => {
      const { page } = await visit(`${url}#/session/00000002`);
      await heading(page).toEqual(["Watch"]);
      await page.goto(`${url}#/session/twin`);
      await heading(page).toEqual(["Which session?"]);
      expect(await texts(page, ".row .title")).toEqual(["Watch", "Long haul"]);
    });

    it("has a record's resume command and issues on a phone's first screen, and reads unfamiliar keys", async () => {
      const { page } = await visit(`${url}#/session/${uuid(1)}`, { ...SCREENS.phone, ...SPEECH });
      for (const part of [
        page.getByText("claude --resume"),
        page.getByRole("link", { name: "acme/app#68" }).first(),
      ]) {
        const { y, height } = await part.boundingBox();
        // The three opening lines come first.
        expect(y + height).toBeLessThan((SCREENS.phone.viewport.height * 2) / 3);
      }
      expect(await heardToTheEnd(page)).toContain(
        "Piece 24. Why so: Reason 24. Failures. Attempt: A cache. Risk notes. Rate limits.",
      );
    });
  });
});
