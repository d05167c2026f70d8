// A session whose conversation holds words that must stay out, and ways to look for those words.
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { claudeLines, jsonl, second } from "./transcripts.js";

/** Plain words, which no masking rule knows for a secret. */
export const SAID = "plumtart";

export const asAgent = (id) => ({ env: { CLAUDE_CODE_SESSION_ID: id } });

export const exclude = (box, ...folders) =>
  box.write("home/.config/sessledger/config.json", { exclude: folders });

/** Leaves what a session that has ended leaves: a transcript, and the lines of our hooks. A null `cwd` is in neither. */
export function converse(box, id, cwd = "/srv/app", { said = SAID, state = "home/.local/state" } = {}) {
  const lines = claudeLines(cwd ?? undefined, id);
  const prompt = `Log in with ${said}`;
  const path = box.write(
    lines.path,
    jsonl([
      lines.prompt(prompt),
      lines.reply(`Logged in with ${said}`, { timestamp: second(1), uuid: "first" }),
    ]),
  );
  box.write(`${state}/sessledger/baseline.json`, { at: "2020-01-01T00:00:00Z" });
  const line = (event, more) => ({
    at: new Date().toISOString(),
    event,
    agent: "claude",
    session_id: id,
    host: hostname(),
    role: "interactive",
    cwd: cwd ?? undefined,
    transcript_path: path,
    argv: ["claude", "--permission-mode", "plan", prompt],
    ...more,
  });
  appendFileSync(
    box.at(`${state}/sessledger/terminal_bindings.jsonl`),
    jsonl([line("session.start", { source: "startup", title: prompt }), line("session.end")]),
  );
  return { path, lines };
}

/** The backups that some notices name. */
export const backupsIn = (notices) =>
  notices.flatMap((notice) => /is kept in (\S+)$/.exec(notice)?.[1] ?? []);

export function filesIn(folder) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return paths
    .map((path) => join(folder, path))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Where `words` stand: in any object or file of these repositories, or in any file under these folders. */
export function placesOf(words, repositories, folders = []) {
  const files = [...repositories.map(({ dir }) => dir), ...folders].flatMap(filesIn);
  return [
    ...repositories
      .filter((one) => one.everyObject().includes(words))
      .map(({ dir }) => `an object of ${dir}`),
    ...files.filter((path) => readFileSync(path).includes(words)),
  ];
}
