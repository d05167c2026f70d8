import { asList, asText, type JsonObject } from "../json/value.ts";
import { isUuid } from "../record/id.ts";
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

export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The command that resumes a session, to be typed on its host. */
export function resumeCommand(id: string, record: JsonObject): string | undefined {
  // Inventories name no harness, and their UUIDs are Claude Code's.
  const byForm = isUuid(id)
    ? "claude"
    : id.startsWith("ses_")
      ? "opencode"
      : /^\d{8}_/.test(id)
        ? "hermes"
        : "";
  const resume = RESUME.get(asText(record.harness) ?? byForm);
  const cwd = asText(record.cwd);
  const enter = cwd?.startsWith("/") && cwd.length < 300 ? `cd ${shellWord(cwd)} && ` : "";
  return resume && `${enter}${resume} ${id}`;
}
