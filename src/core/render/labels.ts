import { asList, asText, type JsonObject } from "../json/value.ts";
import { harnessOfRecord } from "../record/id.ts";
import { itemText } from "../record/items.ts";

const RESUME = new Map([
  ["claude", "claude --resume"],
  ["codex", "codex resume"],
  ["hermes", "hermes --resume"],
  ["opencode", "opencode --session"],
  ["gemini", "gemini --resume"],
]);

export function statusLabel(record: JsonObject): string {
  const status = asText(record.status) ?? "no status";
  return record.do_not_close === true ? `${status}, ONGOING` : status;
}

export function headline(record: JsonObject): string | undefined {
  const [work] = asList(record.work_completed);
  return asText(record.title) ?? asText(record.mission) ?? (work === undefined ? undefined : itemText(work));
}

/** A backslash goes outside the quotes too, because fish reads it inside them. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

/** A launch alias is one word that cannot be more than a command's name. */
export const isPlainAlias = (alias: string): boolean => /^[\w/~][\w.+/-]{0,199}$/.test(alias);

/** The command that resumes a session, to be typed on its host. */
export function resumeCommand(id: string, record: JsonObject, alias = ""): string | undefined {
  const resume = RESUME.get(harnessOfRecord({ harness: record.harness, session_id: id }) ?? "");
  const cwd = asText(record.cwd);
  // At a terminal a control character is a key, and no quoting makes it text.
  const enter = cwd && /^\/\P{Cc}{0,298}$/u.test(cwd) ? `cd ${shellWord(cwd)} && ` : "";
  return resume && `${enter}${isPlainAlias(alias) ? resume.replace(/^\w+/, alias) : resume} ${shellWord(id)}`;
}
