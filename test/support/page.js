import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from "vitest";
import { installSpeech, launchChromium, launchFirefox, watchedPage } from "./browser.js";
import { describeWith, FOUND } from "./needs.js";
import { pathOf, sandbox, uuid } from "./sandbox.js";

export const session = (n, date, status, title, fields) => ({
  session_id: uuid(n),
  date,
  status,
  title,
  ...fields,
});
export const LOCAL_VOICE = { name: "local", lang: "en-GB", localService: true, default: false };

export async function exportOf(records, prepare = () => {}) {
  const box = sandbox();
  const ledger = box.ledger();
  for (const record of records) ledger.write(pathOf(record.session_id), record);
  prepare(ledger);
  const { data, notices } = await ledger.must(["export", "html", "site"]);
  return { ...data, notices, box, ledger, url: pathToFileURL(data.index).href };
}

/** A static host with the export under /ledger, until the test ends. `asked` gets each path that is requested. */
export async function serve(dir) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const path = /^\/ledger\/(index\.html|sessledger-data\/[\w.-]+)$/.exec(url)?.[1];
    response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
    if (path && !existsSync(join(dir, path))) response.writeHead(404).end();
    else response.end(path && readFileSync(join(dir, path)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/ledger/index.html`, asked };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const eventually = (read) => expect.poll(read, { timeout: 60_000 });
export const titles = (page) => eventually(() => texts(page, ".results[aria-busy=false] .row .title"));
export const heading = (page) => eventually(() => texts(page, "h1"));
export const said = (page) => page.evaluate("speech.said");

/** Presses Listen, and gives all that is said from then until the reading ends. */
export async function heardToTheEnd(page) {
  const before = (await said(page)).length;
  await press(page, "Listen");
  await eventually(async () => (await said(page)).length > before && page.locator(".player").isHidden()).toBe(
    true,
  );
  return (await said(page))
    .slice(before)
    .map(({ text }) => text)
    .join(" ");
}

const LAUNCHERS = {
  chromium: launchChromium,
  // Firefox takes its colour scheme only at the start. So its tests run in the dark, and Chromium's in the light.
  firefox: (box) =>
    launchFirefox(box, FOUND.firefox, { "layout.css.prefers-color-scheme.content-override": 0 }),
};

/** Runs a suite in each browser. It gets a function that opens an address in a new context, and the browser's name. */
export function describeInBrowsers(title, suite) {
  for (const [name, launch] of Object.entries(LAUNCHERS)) {
    describeWith([name], `${title} in ${name}`, () => {
      let browser;
      beforeAll(async () => {
        browser = await launch(sandbox());
      });
      afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
      afterAll(() => browser?.close());
      suite(async (url, { speech, now, ...options } = {}) => {
        const watched = await watchedPage(browser, options);
        if (speech) await installSpeech(watched.page, speech);
        if (now) await watched.page.addInitScript((time) => void (Date.now = () => time), now);
        await watched.page.goto(url);
        return watched;
      }, name);
    });
  }
}
