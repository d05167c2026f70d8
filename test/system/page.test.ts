import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { mapStrings } from "../../src/core/base/json/value.ts";
import { SCREENS } from "../support/browser.js";
import {
  describeInBrowsers,
  eventually,
  exportOf,
  heading,
  LOCAL_VOICE as LOCAL,
  press,
  said,
  serve,
  session,
  texts,
  titles,
} from "../support/page.js";
import { PROJECT, uuid } from "../support/sandbox.js";

const LONG_TEXT = Array.from({ length: 150 }, (_, n) => `Sentence ${n}.`).join(" ");
const RECORDS = [
  session(1, "2026-03-02", "held", "Retry uploads", {
    repo: "acme/app",
    cwd: "/srv/my app",
    held_decisions: [
      { id: "H1", title: "Alert the on-call?", options: ["It's urgent", "Never"] },
      { id: "H2", title: "Settled already?", answer: "Yes" },
    ],
    work_completed: [{ title: "Backoff for acme/app#7", description: LONG_TEXT, verified: false }],
  }),
  session(2, "2026-03-01", "complete", "Исправить загрузку", {
    host: "laptop",
    agent_proposal: { recommendation: "Use a queue" },
  }),
  session(3, "2026-03-04", "interrupted", "Driver", {
    harness: "codex",
    derived_from: uuid(1),
    outcome: "修复文件上传失败",
  }),
  session(4, "2026-03-05", "in_progress", "Café watch", {
    do_not_close: true,
    team: "ops",
    conflicts: [{ pointer: "/title", value: "Tea watch" }],
  }),
];
const ONLINE = { name: "online", lang: "en-GB", localService: false, default: true };

const scrollsSideways = (page) =>
  page.evaluate(`document.documentElement.scrollWidth > ${page.viewportSize().width}`);

describeInBrowsers("the page", (visit, browserName) => {
  let site;
  beforeAll(async () => {
    site = await exportOf(RECORDS, (ledger) => {
      ledger.git("init", "-q");
      ledger.git("remote", "add", "origin", "https://user:word@forge.example.test/acme/ledger.git");
      ledger.write("broken.json", "{");
    });
  });

  describe.each(Object.keys(SCREENS))("on a %s", (name) => {
    const screen = SCREENS[name];

    it("opens on what needs the reader, and turns an answer into a command", async () => {
      const { page, problems } = await visit(site.url, {
        ...screen,
        permissions: ["clipboard-read", "clipboard-write"],
      });
      expect(await texts(page, ".need h3")).toEqual([
        "Retry uploads",
        "Café watch",
        "Use a queue",
        "Alert the on-call?",
        "Two values for title",
        "Backoff for acme/app#7",
        "Driver",
      ]);
      expect(await texts(page, "[data-kind=question] .command code")).toEqual([
        `sessledger decide --wording 14m14e ${uuid(2)} proposal "…"`,
        `sessledger decide --wording 12gf8jb ${uuid(1)} H1 "…"`,
      ]);
      for (const summary of await page.getByText("Or at a terminal").all()) await summary.click();
      await press(page, "It's urgent");
      expect(await texts(page, ".command code")).toContain(
        `sessledger decide --wording 12gf8jb ${uuid(1)} H1 'It'\\''s urgent'`,
      );
      await page.getByLabel("Type an answer", { exact: true }).fill("Not yet");
      await press(page.locator("[data-kind=question]"), "Copy");
      await eventually(() => page.evaluate("navigator.clipboard.readText()")).toBe(
        `sessledger decide --wording 14m14e ${uuid(2)} proposal 'Not yet'`,
      );
      expect(await page.textContent("footer")).toContain("1 unreadable file");
      expect([await scrollsSideways(page), problems]).toEqual([false, []]);
    });

    it("searches and filters, and keeps both in the address", async () => {
      const { page, problems } = await visit(`${site.url}#/sessions`, screen);
      await titles(page).toEqual(["Café watch", "Driver", "Retry uploads", "Исправить загрузку"]);
      for (const [query, found] of [
        ["ЗАГРУЗ", ["Исправить загрузку"]],
        ["上传", ["Driver"]],
        ["cafe", ["Café watch"]],
        ["acme/app#7", ["Retry uploads"]],
        ["nowhere", []],
      ]) {
        await page.getByRole("searchbox").fill(query);
        await titles(page).toEqual(found);
      }
      if (name === "phone") await press(page, "Filters");
      for (const [label, value, found] of [
        ["Status", "ongoing", "Café watch"],
        ["Repo", "acme/app", "Retry uploads"],
        ["Host", "laptop", "Исправить загрузку"],
        ["Team", "ops", "Café watch"],
        ["Harness", "codex", "Driver"],
      ]) {
        await press(page, "Clear");
        await page.getByRole("combobox", { name: label }).selectOption(value);
        await titles(page).toEqual([found]);
      }
      await press(page, "Clear");
      await page.getByTitle("2 Mar 2026: 1 session, 1 held").click();
      await titles(page).toEqual(["Retry uploads"]);
      expect(page.url()).toBe(`${site.url}#/sessions?since=2026-03-02&until=2026-03-02`);
      expect(await scrollsSideways(page)).toBe(false);
      await page.reload();
      await titles(page).toEqual(["Retry uploads"]);
      expect(problems).toEqual([]);
    });

    it("links to a record, with its issues, its lineage both ways and its resume command", async () => {
      const { page } = await visit(`${site.url}#/session/${uuid(1)}`, screen);
      await heading(page).toEqual(["Retry uploads"]);
      const side = page.locator("aside");
      expect(await side.getByRole("link", { name: "acme/app#7" }).getAttribute("href")).toBe(
        "https://forge.example.test/acme/app/issues/7",
      );
      expect(await texts(page, "aside code")).toEqual([`cd '/srv/my app' && claude --resume ${uuid(1)}`]);
      expect(await page.textContent(".story")).toContain("Settled already?");
      await side.getByRole("link", { name: "Driver" }).click();
      await side.getByRole("link", { name: "Retry uploads" }).click();
      await heading(page).toEqual(["Retry uploads"]);
      await page.goto(`${site.url}#/session/${uuid(9)}`);
      await heading(page).toEqual(["No such session"]);
    });

    it("shows markup in every field as text, whatever the field's shape", async () => {
      const markup = `</script><!--<img src=//outside.test/a onerror=alert(1)>"'\\[a](javascript:alert(1))\u2028<b>`;
      const full = JSON.parse(readFileSync(join(PROJECT, "test/repo/formats/record-1.0.0.json"), "utf8"));
      const everyField = (shape) =>
        Object.fromEntries(Object.keys(full).map((field) => [field, shape(`${markup}/${field};`)]));
      const marked = mapStrings(full, (_, path) => `${markup}/${path.join("/")};`);
      const waiting = (item) => ({ ...item, answer: null });
      const records = [
        {
          ...marked,
          [markup]: { [markup]: "javascript:alert(1)" },
          links: { trace: [{ ref: "javascript:alert(1)" }] },
        },
        {
          ...marked,
          status: "interrupted",
          held_decisions: marked.held_decisions.map(waiting),
          agent_proposal: waiting(marked.agent_proposal),
        },
        everyField((text) => text),
        everyField((text) => [[text], null, 7]),
        everyField((text) => ({ ["__proto__"]: { title: [text] }, toString: 1 })),
      ].map((record, n) => ({ ...record, session_id: uuid(n) }));
      const hostile = await exportOf(records);
      expect([hostile.sessions, hostile.notices]).toEqual([records.length, []]);

      const { page, requests, problems } = await visit(hostile.url, screen);
      page.on("dialog", (dialog) => problems.push(dialog.message()));
      const inspect = async (route, ready) => {
        await page.goto(hostile.url + route);
        await page.locator(ready).first().waitFor({ state: "attached" });
        expect(await page.locator("img, b, main script, [onerror]").count()).toBe(0);
        expect(await page.locator("a:not([href^='#/'], [href^='https://github.com/'])").count()).toBe(0);
        expect(await scrollsSideways(page)).toBe(false);
        return (await texts(page, "main > div > :not(details)")).join("").replaceAll("\u2028", " ");
      };
      const shown = (path) => `${markup.replace("\u2028", " ")}/${path};`;
      expect(await inspect("#/", ".need")).toContain(shown("held_decisions/0/options/0"));
      expect(await inspect("#/sessions", ".results .row")).toContain(shown("title"));
      expect(await inspect(`#/session/${encodeURI(markup)}`, ".empty h1")).toContain("No such session");
      const onlyInJson = /^(?:version|id_source|title_source|title_digest|conflicts\/0\/(?:at|pointer))$/;
      for (const record of records) {
        const text = await inspect(`#/session/${record.session_id}`, `dd:has-text("${record.session_id}")`);
        const paths = Array.from(JSON.stringify(record).matchAll(/<b>\/([\w/]+);/g), ([, path]) => path);
        expect(paths.length).toBeGreaterThan(40);
        const isShown = (path) => text.includes(shown(path)) || text.includes(JSON.stringify(shown(path)));
        expect(paths.filter((path) => !isShown(path) && !onlyInJson.test(path))).toEqual([]);
        expect(await page.textContent("pre")).toContain(JSON.stringify(`${markup}/title_digest;`));
      }
      expect(requests.filter((url) => !url.startsWith(`${pathToFileURL(hostile.dir).href}/`))).toEqual([]);
      expect(problems).toEqual([]);
    });
  });

  it("asks a static host only for its own files, and its policy stops anything else", async () => {
    const { origin, asked } = await serve(site.dir);
    const { page, requests, problems } = await visit(`${origin}/ledger/index.html`);
    await heading(page).toEqual(["Needs you"]);
    expect(asked).toEqual(["/ledger/index.html"]);
    await page.getByRole("link", { name: "Sessions", exact: true }).click();
    await page.getByRole("searchbox").fill("backoff");
    await titles(page).toEqual(["Retry uploads"]);
    await page.locator(".row").click();
    await heading(page).toEqual(["Retry uploads"]);
    expect([requests, problems]).toEqual([asked.map((path) => origin + path), []]);

    await page.goto(site.url);
    const attempts = `Promise.allSettled([
        fetch("${origin}/stray", { mode: "no-cors" }),
        import("${origin}/stray.js"),
        Object.assign(new Image(), { src: "${origin}/stray.png" }).decode(),
        (async () => { document.body.innerHTML = "<p>"; })(),
      ]).then((all) => all.map(({ status }) => status))`;
    expect(await page.evaluate(attempts)).toEqual(Array(4).fill("rejected"));
    expect(asked.filter((path) => !path.startsWith("/ledger/"))).toEqual([]);
  });

  it("works by keyboard alone, and Back returns to the same place", async () => {
    const { page } = await visit(site.url);
    const keys = async (...names) => {
      for (const key of names) await page.keyboard.press(key);
    };
    await keys("/");
    await page.locator("[type=search]:focus").waitFor();
    await page.keyboard.type("driver");
    await titles(page).toEqual(["Driver"]);
    await keys("Tab", "Enter");
    await page.locator(".results .row").nth(3).waitFor();
    for (let tabs = 0; tabs < 20 && (await page.locator(".bar:focus").count()) === 0; tabs++) {
      await keys("Tab");
    }
    await keys("ArrowLeft", "Enter");
    await titles(page).toEqual(["Driver"]);
    await keys("Tab", "Enter");
    await eventually(() => texts(page, "h1:focus")).toEqual(["Driver"]);
    await page.goBack();
    await eventually(() => texts(page, ".row:focus .title")).toEqual(["Driver"]);
    expect(page.url()).toBe(`${site.url}#/sessions?since=2026-03-04&until=2026-03-04`);
  });

  const schemes = browserName === "firefox" ? ["dark"] : ["light", "dark"];
  it.each(schemes)("follows the system's %s scheme", async (colorScheme) => {
    const { page } = await visit(site.url, { colorScheme });
    const background = await page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(Number(/\d+/.exec(background)) < 128).toBe(colorScheme === "dark");
  });

  it("tells and reads an unattended session from its recap, with no link in a quote", async () => {
    const asks = "Merge acme/app#7, as https://example.test/plan says?";
    const recap = { prompts: [{ quote: "Tidy <b>up</b>" }], stopped_on: { kind: "question", quote: asks } };
    const { url } = await exportOf([session(1, "2026-03-01", "unreviewed", "Tidying", { recap })]);
    const { page, problems } = await visit(url, { speech: { voices: [LOCAL] } });
    expect(await texts(page, "h1")).toEqual(["Nothing on record needs you"]);
    expect(await texts(page, ".need blockquote")).toEqual([asks]);
    await page.getByRole("link", { name: "Tidying", exact: true }).click();
    await heading(page).toEqual(["Tidying"]);
    expect(await texts(page, ".story h2")).toEqual(["From the conversation"]);
    expect(await texts(page, ".story blockquote")).toEqual(["Tidy <b>up</b>", asks]);
    expect(await page.locator("blockquote *").count()).toBe(0);
    await press(page, "Listen");
    await eventually(async () => (await said(page)).at(-1)?.text).toContain("Stopped on a question: Merge");
    expect(problems).toEqual([]);
  });

  it("loads a large ledger in parts, and says when a part is missing", async () => {
    const many = await exportOf(
      Array.from({ length: 300 }, (_, n) =>
        session(n, "2026-03-01", "complete", `Job n${n}x`, { held_decisions: [`Question ${n}?`] }),
      ),
    );
    const { url, asked: requests } = await serve(many.dir);
    const { page } = await visit(url, { speech: { voices: [LOCAL] } });
    expect([requests.length, await page.locator(".need").count()]).toEqual([1, 10]);

    renameSync(many.dir, `${many.dir}-away`);
    await press(page, "Show more (290 left)");
    expect(await page.getByRole("alert").textContent()).toContain("Reload the page");
    renameSync(`${many.dir}-away`, many.dir);
    await press(page, "Show more (290 left)");
    await eventually(() => page.locator(".need").count()).toBe(40);
    await press(page, "Listen");
    const heard = async () => (await said(page)).map(({ text }) => text).join();
    await eventually(heard).toContain("Question 39?,And 260 more.");
    expect(await heard()).not.toContain("Question 40?");

    requests.length = 0;
    await page.goto(`${url}#/sessions?q=n217x`);
    await page.getByRole("link", { name: "Job n217x" }).click();
    await heading(page).toEqual(["Job n217x"]);
    expect(requests.map((path) => /(\w+)-\w+\.js$/.exec(path)[1])).toEqual(["catalogue", "words", "records"]);
  });

  describe("Listen", () => {
    const speaking = (page) => eventually(() => page.evaluate("speech.isSpeaking()"));

    it("reads a long record to its end, in a local voice", async () => {
      const { page } = await visit(`${site.url}#/session/${uuid(1)}`, {
        speech: { voices: [ONLINE, LOCAL] },
      });
      await press(page, "Listen");
      await eventually(async () => (await said(page)).at(-1)?.text).toContain(
        "Settled already? Answer: Yes.",
      );
      const all = await said(page);
      const whole = all.map(({ text }) => text).join(" ");
      expect(whole).toMatch(
        /^Retry uploads\. Held\. Did: Backoff for acme\/app number 7 \(unverified\)\. Left: Alert the on-call\? Decision H1\. Alert the on-call\? Option 1: It's urgent\./,
      );
      expect(whole).toContain(LONG_TEXT);
      expect(all.filter(({ text, voice }) => text.length > 160 || voice !== "local")).toEqual([]);
      await page.getByRole("button", { name: "Listen" }).waitFor();
    });

    it("skips, and stops by button, by Escape and on leaving the view", async () => {
      const { page } = await visit(site.url, {
        ...SCREENS.phone,
        speech: { voices: [LOCAL], endsByItself: false },
      });
      await press(page, "Listen");
      await speaking(page).toBe(true);
      await press(page, "Skip");
      await eventually(() => page.textContent(".player p")).toBe(
        "Retry uploads. Open, with no activity since 2026-03-02.",
      );
      await page.locator(".player").getByText("Stop").click();
      await speaking(page).toBe(false);
      for (const stop of [
        () => press(page, "Stop"),
        () => page.keyboard.press("Escape"),
        () => page.getByRole("link", { name: "Sessions", exact: true }).click(),
      ]) {
        await press(page, "Listen");
        await speaking(page).toBe(true);
        await stop();
        await speaking(page).toBe(false);
      }
      expect(await said(page)).toHaveLength(5);
    });

    it("asks before an online voice gets any text, and reports a failing engine", async () => {
      const { page } = await visit(site.url, { speech: { voices: [ONLINE], endsByItself: false } });
      await press(page, "Listen");
      expect(await page.getByRole("alert").textContent()).toContain("only online voices");
      expect(await said(page)).toEqual([]);
      await press(page, "Listen anyway");
      await speaking(page).toBe(true);
      await page.evaluate("speech.fail('network')");
      expect(await page.getByRole("alert").textContent()).toContain("stopped speaking (network)");
    });

    it("says when the browser has no voice", async () => {
      const { page } = await visit(site.url, { speech: { voices: [] } });
      await press(page, "Listen");
      expect(await page.getByRole("alert").textContent()).toContain("has no voice");
    });
  });
});
