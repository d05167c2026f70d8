import fc from "fast-check";
import { expect, it } from "vitest";
import { seeded, uuid } from "../support/sandbox.js";
import { viewsOf } from "../support/views.js";

const WORDS = [
  "retry",
  "retries",
  "re",
  "upload",
  "Café",
  "a",
  "ёлка",
  "文件上传失败",
  "上传",
  "🚀",
  "68",
  "zebra",
];
const ISSUES = [
  "acme/app#68",
  "acme/app#688",
  "Other/App#68",
  "https://forge.example.test/acme/app/issues/68",
];
const random = seeded(20);
const pick = (choices) => choices[random(choices.length)];
const maybe = (value) => (random(3) === 0 ? value : undefined);
const text = (length) => Array.from({ length }, () => pick(WORDS)).join(" ");
const day = () => `2026-03-${10 + random(10)}`;

const RECORDS = Array.from({ length: 130 }, (_, n) => ({
  session_id: uuid(n),
  status: pick(["held", "in_progress", "interrupted", "unreviewed", "complete", "aborted"]),
  do_not_close: maybe(true),
  title: text(2),
  // Enough other words for the index to fill several files.
  outcome: `${text(random(6))} ${Array.from({ length: 200 }, () => random(36 ** 4).toString(36)).join(" ")}`,
  date: pick([day(), day(), undefined]),
  last_activity_at: maybe(`${day()}T10:00:00Z`),
  review_after: maybe("2999-01-01"),
  repo: pick(["acme/app", "Acme/Web", undefined]),
  project: pick(["app", "notes"]),
  host: pick(["laptop.local", "box"]),
  harness: maybe("codex"),
  team: maybe("ops"),
  names: maybe(["build"]),
  related: maybe({ issues: [pick(ISSUES)] }),
  commits: maybe([pick(["acme/app@5d41c0b", "acme/app@5d41fff"])]),
  held_decisions: maybe([text(3)]),
  next_steps: maybe([text(3)]),
  published: maybe({ packages: [{ name: pick(["left-pad", "retry"]) }] }),
  metadata: maybe({ closed_by: "owner", closed_at: `${day()}T11:00:00Z` }),
}));

const FILTERS = Object.entries({
  status: ["ongoing", "open", "Closed", "held,unreviewed", "in progress"],
  repo: ["acme/app", "web", "notes", "git@github.com:acme/web.git"],
  project: ["app"],
  host: ["laptop", "BOX"],
  harness: ["claude", "codex"],
  team: ["ops"],
  name: ["build"],
  ref: [...ISSUES, "app#68"],
  commit: ["5d41", "5d41c0b777"],
  "closed-by": ["owner"],
  date: ["2026-03-14"],
  since: ["2026-03-13", "9999d"],
  until: ["16 March 2026"],
  held: [""],
  steps: [""],
  published: ["", "pad"],
  closed: [""],
}).flatMap(([name, values]) => values.map((value) => [name, value]));
const TYPED = [...WORDS, ...ISSUES, "r", "ret", "cafe", "传", "传失", "z", "1", "k9", "app#68", "nowhere"];

it("finds on the page the sessions that list finds, in the same order", async () => {
  const { box, ledger, page } = viewsOf(RECORDS);
  ledger.git("init", "-q");
  ledger.commitAll();
  const { front, find } = await page();
  expect(front.words.length).toBeGreaterThan(2);
  let answered = 0;
  const agree = async (filters, words) => {
    const flags = filters.map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`));
    const { status, stdout, stderr } = await box.command([
      "list",
      ...words,
      ...flags,
      "--ledger",
      ledger.dir,
    ]);
    const listed = [...new Set(stdout.match(/^[0-9a-f-]{36}/gm))];
    const found = await find(new URLSearchParams([...filters, ["q", words.join(" ")]]).toString());
    expect(status).toBe(0);
    expect(found.sessions.map(({ id }) => id)).toEqual(listed);
    expect(found.notices).toEqual(stderr.match(/No session has every.*/g) ?? []);
    if (listed.length > 0) answered++;
  };
  for (const filter of FILTERS) await agree([filter], []);
  expect(answered).toBe(FILTERS.length);
  for (const word of TYPED) await agree([], [word]);
  // `--date` excludes the other two days, and a bare `--published` would take back an earlier value.
  const together = FILTERS.filter(([name, value]) => name !== "date" && value !== "pad");
  const some = (choices) => fc.array(fc.constantFrom(...choices), { maxLength: 3 });
  await fc.assert(fc.asyncProperty(some(together), some(TYPED), agree), { numRuns: 40 });
});
