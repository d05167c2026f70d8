import { argvOf, keptFlags, leftOutProblem, profileFlags } from "../../core/machine/launch.ts";
import type { Resume } from "../../core/reading/session-text.ts";
import { isLocalId } from "../../core/record/id.ts";
import { resumeCommand } from "../../core/record/session/resume-command.ts";
import type { Session } from "../../core/record/session/session.ts";
import { harnessOf } from "../../core/record/session/summary.ts";
import { attempt, isFolder, statOf } from "../../io/base/files.ts";
import { type Host } from "../../io/base/host.ts";
import { isThisMachine } from "../../io/machine/this-machine.ts";
import { findFiles } from "../harness/files.ts";
import { surveyWhatAnswers } from "./survey.ts";

/** Only the machine that it ran on can tell whether a session still resumes. */
export async function howToResume(host: Host, session: Session): Promise<Resume> {
  const { id, host: ranOn = null, cwd, transcriptPath: transcript } = session;
  const harness = harnessOf(session);
  const fails = (problem: string): Resume => ({ host: ranOn, command: null, problem });
  if (isLocalId(id)) return fails("its id was generated, so no harness knows it");
  const survey = ranOn && isThisMachine(host, ranOn) ? await surveyWhatAnswers(host) : undefined;
  const argv = survey && argvOf(survey, id);
  const kept = argv ? keptFlags(harness ?? "", argv) : profileFlags(harness, transcript);
  const command = resumeCommand(session, kept);
  if (!command) return fails(`no command is known to resume a session of ${harness ?? "an unknown harness"}`);
  if (survey && transcript && !attempt(() => statOf(transcript)) && !findFiles(survey, id)) {
    return fails(`its transcript is gone from ${transcript}`);
  }
  if (survey && cwd?.startsWith("/") && !attempt(() => isFolder(cwd))) {
    return { host: ranOn, command, problem: `its folder, ${cwd}, is gone: make it again first` };
  }
  return { host: ranOn, command, problem: leftOutProblem(kept?.leftOut) ?? null };
}
