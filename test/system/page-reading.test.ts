import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, it } from "vitest";
import { SCREENS } from "../support/browser.js";
import {
  describeInBrowsers,
  eventually,
  exportOf,
  heading,
  heardToTheEnd,
  LOCAL_VOICE,
  press,
  said,
  session,
  texts,
  titles,
} from "../support/page.js";
import { pathOf, uuid } from "../support/sandbox.js";

const TODAY = new Date().toISOString().slice(0, 10);
const PHONE = { ...SCREENS.phone, speech: { voices: [LOCAL_VOICE] } };
const HASH = "5d41c0b7".padEnd(40, "e");
const long = (start, end) => `${start}\n\n${"It goes on for a while. ".repeat(30)}\n\n${end}`;

const RECORDS = [
  session(1, "2026-03-01", "unreviewed", "Make the uploads retry when the store is slow to answer", {
    commits: [HASH.slice(0, 7)],
    recap: {
      prompts: [
        { quote: long("## Plan\n\nRetry in `/srv/app/src/upload.js`.", "Mind the quota.") },
        { quote: long("Now add jitter.", "Keep it small.") },
      ],
      reply: { quote: long(`**Backoff** is in, as ${HASH}.`, "The zebra test passes.") },
      stopped_on: { kind: "permission", quote: "Bash git commit -m \"$(cat <<'EOF'\nAdd jitter\nEOF\n)\"" },
    },
  }),
  session(2, "2026-03-02", "held", "Rotate keys", { next_steps: [{ title: "Old", done: true }, "Tell ops"] }),
  session(3, TODAY, "complete", "Tidy logs", {
    held_decisions: ["Keep a week?"],
    work_completed: Array.from({ length: 32 }, (_, n) => `Piece ${n}`),
  }),
];

describeInBrowsers("reading on a phone", (visit) => {
  let url;
  beforeAll(async () => {
    ({ url } = await exportOf(RECORDS));
  });

  it("opens a long record on asked, did and left, and unfolds a line or a quote", async () => {
    const { page, problems } = await visit(`${url}#/session/${uuid(1)}`, PHONE);
    await eventually(() => texts(page, ".opening dt")).toEqual(["Asked", "Did", "Left"]);
    expect(await texts(page, ".opening dd")).toEqual([
      expect.stringMatching(/^Plan\. Retry in .*… More$/),
      expect.stringMatching(/Backoff is in.*… More$/),
      expect.stringContaining("Stopped at a permission prompt"),
    ]);
    const { y, height } = await page.locator(".opening").boundingBox();
    // A phone's own bars take about a fifth of its screen.
    expect(y + height).toBeLessThan(SCREENS.phone.viewport.height * 0.8);
    for (const [part, end] of [
      [page.locator(".opening"), "Mind the quota."],
      [page.locator("blockquote", { hasText: "Now add jitter" }), "Keep it small."],
    ]) {
      expect(await part.innerText()).not.toContain(end);
      await press(part, "More");
      expect(await part.innerText()).toContain(end);
      await press(part, "Less");
      expect(await part.innerText()).not.toContain(end);
    }
    expect(problems).toEqual([]);
  });

  it("puts what is overdue before a question of today", async () => {
    const { page } = await visit(url, PHONE);
    expect(await texts(page, ".first .need h3")).toEqual(["Rotate keys", "Keep a week?"]);
  });

  it("lists open steps under their session", async () => {
    const { page, problems } = await visit(`${url}#/sessions?steps`, PHONE);
    await eventually(() => texts(page, ".row :is(.title, .notes)")).toEqual([
      "Rotate keys",
      "Step 2: Tell ops",
    ]);
    expect(problems).toEqual([]);
  });

  it("shows what matched, and finds a commit by its whole hash or its address", async () => {
    const other = "77aa001".padEnd(40, "f");
    const site = await exportOf([
      ...RECORDS,
      session(4, TODAY, "complete", "Login", { commits: ["77aa001"] }),
    ]);
    const { page, problems } = await visit(`${site.url}#/sessions?q=zebra+upload`, PHONE);
    await eventually(() => texts(page, ".row mark")).toEqual(["uploads", "zebra"]);
    expect(await page.textContent(".notes")).toMatch(/^From the conversation: ….*The zebra test passes\.$/);
    for (const typed of [other, `acme/app@${other}`, `https://github.com/acme/app/commit/${other}`]) {
      await page.getByRole("searchbox").fill(typed);
      await titles(page).toEqual(["Login"]);
      await eventually(() => texts(page, ".results :is(.notes, .detail)")).toEqual(["Commits: 77aa001"]);
    }
    expect(problems).toEqual([]);
  });

  it.each([
    [
      "a visit to a result and more typing",
      async (page) => {
        await page.locator(".row").click();
        await heading(page).toEqual(["Rotate keys"]);
        await page.evaluate("history.back()");
        await page.getByRole("searchbox").fill("rotate nowhere");
      },
    ],
    ["another search", (page) => sleep(1100).then(() => page.getByRole("searchbox").fill("tidy"))],
    ["emptying the field", (page) => sleep(1100).then(() => page.getByRole("searchbox").fill(""))],
    [
      "typing a day",
      async (page) => {
        await press(page, "Filters");
        await page.getByLabel("Since").fill("2026-03-01");
      },
    ],
  ])("goes Back to a search after %s", async (_, goOn) => {
    const { page, problems } = await visit(`${url}#/sessions`, PHONE);
    await page.getByRole("searchbox").pressSequentially("rotate");
    await titles(page).toEqual(["Rotate keys"]);
    await goOn(page);
    await page.evaluate("history.back()");
    await eventually(() => page.evaluate("location.hash")).toBe("#/sessions?q=rotate");
    await eventually(() => page.getByRole("searchbox").inputValue()).toBe("rotate");
    await titles(page).toEqual(["Rotate keys"]);
    expect(problems).toEqual([]);
  });

  it("offers a reload in a tab left open over an export, and blames the folder only if that fails", async () => {
    const site = await exportOf([session(1, TODAY, "complete", "Before")]);
    const { page } = await visit(site.url, PHONE);
    site.ledger.write(pathOf(uuid(1)), session(1, TODAY, "complete", "After"));
    await site.ledger.must(["export", "html", "site"]);
    await page.locator(".row").click();
    expect(await page.getByRole("alert").textContent()).toMatch(/^A newer export(?!.*folder)/);
    await press(page, "Reload");
    await page.getByRole("heading", { name: "After" }).waitFor();

    rmSync(join(site.dir, "sessledger-data"), { recursive: true });
    await page.getByRole("link", { name: "Sessions", exact: true }).click();
    await press(page, "Reload");
    await page.getByText("even after a reload. Keep that folder beside index.html").waitFor();
  });

  it("reads a record without its marks, paths, hashes and commands, and a quote only as far as it shows", async () => {
    const { page } = await visit(`${url}#/session/${uuid(1)}`, PHONE);
    const folded = await heardToTheEnd(page);
    expect(folded).toContain("Asked: Plan. Retry in upload.js.");
    expect(folded).toContain("Left: Stopped at a permission prompt.");
    expect(folded).not.toMatch(/[#*`/]|5d41|EOF|git commit|quota|Keep it small|zebra/);
    await press(page.locator(".opening"), "More");
    await press(page.locator("blockquote", { hasText: "Now add jitter" }), "More");
    expect(await heardToTheEnd(page)).toMatch(/Mind the quota\..*Keep it small\.(?!.*zebra)/);
  });

  it("reads a long list only as far as it shows", async () => {
    const { page } = await visit(`${url}#/session/${uuid(3)}`, PHONE);
    expect(await heardToTheEnd(page)).toMatch(/Piece 29\. And 2 more\.$/);
    await press(page, "Show more (2 left)");
    expect(await heardToTheEnd(page)).toMatch(/Piece 30\. Piece 31\.$/);
  });

  it("changes the voice for a sentence in another script, and not for one word", async () => {
    const outcome = "The search finds ёлка now. Всё работает.";
    const site = await exportOf([session(1, TODAY, "complete", "Search", { outcome })]);
    const voices = [LOCAL_VOICE, { ...LOCAL_VOICE, name: "russian", lang: "ru-RU" }];
    const { page } = await visit(`${site.url}#/session/${uuid(1)}`, { speech: { voices } });
    await heardToTheEnd(page);
    expect((await said(page)).slice(1)).toEqual([
      { text: "Did: The search finds ёлка now.", voice: "local" },
      { text: "Всё работает.", voice: "russian" },
    ]);
  });
});
