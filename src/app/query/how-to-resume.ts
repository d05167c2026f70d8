import { asObject, asText, type JsonObject } from "../../core/json/value.ts";
import { harnessOfRecord, isLocalId } from "../../core/record/id.ts";
import { resumeCommand } from "../../core/render/labels.ts";
import type { Resume } from "../../core/render/record-text.ts";
import { attempt, isFolder, statOf } from "../../io/files.ts";
import { findTranscript } from "../../io/harness-files.ts";
import { type Host, isThisMachine } from "../../io/host.ts";

/** Only the machine that it ran on can tell whether a session still resumes. */
export function howToResume(host: Host, record: JsonObject): Resume {
  const [id, ranOn, cwd] = [asText(record.session_id) ?? "", asText(record.host) ?? null, asText(record.cwd)];
  const [harness, transcript] = [harnessOfRecord(record), asText(asObject(record.transcript).path)];
  const command = resumeCommand(id, record);
  const fails = (problem: string): Resume => ({ host: ranOn, command: null, problem });
  if (isLocalId(id)) return fails("its id was generated, so no harness knows it");
  if (!command) return fails(`no command is known to resume a session of ${harness ?? "an unknown harness"}`);
  if (ranOn && isThisMachine(host, ranOn)) {
    if (transcript && !attempt(() => statOf(transcript)) && !findTranscript(host, id)) {
      return fails(`its transcript is gone from ${transcript}`);
    }
    if (cwd?.startsWith("/") && !attempt(() => isFolder(cwd))) {
      return { host: ranOn, command, problem: `its folder, ${cwd}, is gone: make it again first` };
    }
  }
  return { host: ranOn, command, problem: null };
}
