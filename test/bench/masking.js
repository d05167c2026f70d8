// Counts the secrets that masking catches and the harmless texts that it changes, and prints Markdown tables.
// Usage: node test/bench/masking.js [FOLDER] [--show]
// FOLDER holds transcripts (*.jsonl, at any depth). --show lists what was masked in them, unmasked, to be judged.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { PROJECT, seeded } from "../support/sandbox.js";
import { fill, HARMLESS_FORMS, leaks, QUOTED_SECRET_FORMS, SECRET_FORMS } from "./secret-forms.js";

const FILLS = 1000;
const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "./mask.ts"; export * from "./find.ts"; export * from "./quoted.ts";',
    resolveDir: join(PROJECT, "src/core/text/secrets"),
  },
  bundle: true,
  platform: "node",
  format: "esm",
  write: false,
});
const { maskRecord, maskQuote, findSecrets, quotedSecrets } = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
);

const next = seeded(1);
const masked = (value) => JSON.stringify(maskRecord({ value }).record.value);
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function table(groups, heading, isWrong) {
  row("Kind", "Forms", "Right in every fill", heading);
  row("---", "---", "---", "---");
  for (const [kind, forms] of Object.entries(groups)) {
    const wrong = forms.map(
      (form) => Array.from({ length: FILLS }, () => fill(form, next)).filter(isWrong).length,
    );
    const total = wrong.reduce((sum, one) => sum + one);
    row(kind, forms.length, wrong.filter((one) => one === 0).length, `${total} of ${forms.length * FILLS}`);
  }
  console.log();
}

table(SECRET_FORMS, "Fills missed", ({ value, parts }) => leaks(masked(value), parts));
table(QUOTED_SECRET_FORMS, "Fills missed", ({ value, parts }) => leaks(maskQuote(value), parts));
table(HARMLESS_FORMS, "Fills changed", ({ value }) => masked(value) !== JSON.stringify(value));

/** The text of a user's or an assistant's message, in Claude Code's and Codex's shapes. Tool calls are left out. */
function messagesIn(line) {
  let item;
  try {
    item = JSON.parse(line);
  } catch {
    return [];
  }
  const { role, content } = item?.message ?? item?.payload ?? item ?? {};
  if (role !== "user" && role !== "assistant") return [];
  const texts = Array.isArray(content) ? content.map((block) => block?.text) : [content];
  return texts.filter((text) => typeof text === "string" && text.trim()).map((text) => [text, role]);
}

const folder = process.argv.slice(2).find((arg) => arg !== "--show");
if (folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  const roles = new Map(
    files.flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").flatMap(messagesIn)),
  );
  row(`${files.length} transcripts`, "Distinct texts", "Characters", "Changed", "Planted secrets missed");
  row("---", "---", "---", "---", "---");
  for (const [label, role] of Object.entries({ Prompts: "user", Replies: "assistant" })) {
    const texts = [...roles.keys()].filter((text) => roles.get(text) === role);
    const changed = texts.filter((text) => maskQuote(text) !== text);
    // Each form is put into real text, on a line of its own after the first.
    const forms = Object.values(SECRET_FORMS)
      .flat()
      .filter((form) => typeof form === "string");
    const missed = forms.filter((form, at) => {
      const { value, parts } = fill(form, next);
      return leaks(maskQuote((texts[at % texts.length] ?? "").replace(/\n|$/, () => `\n${value}\n`)), parts);
    });
    row(label, texts.length, texts.join("").length, changed.length, `${missed.length} of ${forms.length}`);
    for (const text of process.argv.includes("--show") ? changed : []) {
      for (const { kind, start, end } of [...findSecrets(text), ...quotedSecrets(text)]) {
        console.error(`${kind}: ${JSON.stringify(text.slice(Math.max(0, start - 40), end))}`);
      }
    }
  }
}
