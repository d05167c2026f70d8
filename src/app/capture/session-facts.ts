import { join } from "node:path";
import { LedgerError } from "../../core/errors.ts";
import { asObject, asText, type JsonObject } from "../../core/json/value.ts";
import { combineFacts } from "../../core/record/facts.ts";
import { idKey } from "../../core/record/id.ts";
import { bindingFacts } from "../../core/terminal/bound-sessions.ts";
import type { Pane } from "../../core/terminal/pane.ts";
import { emptyTrace, type Trace } from "../../core/transcript/harness.ts";
import { sessionDataRoot } from "../../io/binding-files.ts";
import { attempt, statOf } from "../../io/files.ts";
import { findTranscript } from "../../io/harness-files.ts";
import { readLines } from "../../io/lines.ts";
import { factsOfTrace, type TranscriptFacts, transcriptFacts } from "../transcript-facts.ts";
import type { Survey } from "./survey.ts";

export interface Gathered {
  facts: JsonObject;
  /** Absent when the session has no transcript, or none yet. */
  trace?: Trace;
  notices: string[];
}

/** All that this machine knows of a session: from its transcript, its binding lines, the registry and its pane. */
export async function gatherFacts(
  survey: Survey,
  { id, harness, pane }: { id: string; harness: string; pane?: Pane },
): Promise<Gathered> {
  const { host } = survey;
  const bound = survey.sessions.get(idKey(id));
  const live = survey.live.find((one) => idKey(one.id) === idKey(id));
  const fromBindings = bound ? bindingFacts(bound) : {};
  const read = await readOwnTranscript(survey, id, harness);
  const cwd = read?.trace.cwd ?? startingFolder(survey, id) ?? asText(fromBindings.cwd) ?? live?.cwd;
  const place = read?.trace.cwd
    ? read.facts
    : combineFacts(read?.facts ?? {}, await factsOfTrace(host, { ...emptyTrace(harness, id), cwd }, {}));
  const labels = {
    claude_session_name: live?.name,
    names: live?.formerNames?.length ? live.formerNames : undefined,
    tmux_session_name: pane && nameOf(pane, fromBindings),
    team: fromBindings.team ?? pane?.team,
  };
  return {
    facts: combineFacts(labels, combineFacts(place, fromBindings)),
    trace: read?.trace,
    notices: read?.notices ?? [],
  };
}

/** Among a group's names for one pane, the one that is on record stays. */
function nameOf({ sessions }: Pane, known: JsonObject): string | undefined {
  return sessions.find((name) => name === known.tmux_session_name) ?? sessions[0];
}

async function readOwnTranscript(
  { host, sessions, hermes, problems }: Survey,
  id: string,
  harness: string,
): Promise<TranscriptFacts | undefined> {
  if (harness === "hermes") {
    const found = (await hermes()).find(({ trace }) => trace.id === id);
    return (
      found && {
        id,
        notices: problems,
        trace: found.trace,
        facts: await factsOfTrace(host, found.trace, found),
      }
    );
  }
  const named = sessions.get(idKey(id))?.transcriptPath;
  const path = named && statOf(named) ? named : findTranscript(host, id);
  try {
    const read = path === undefined ? undefined : await transcriptFacts(host, path, id);
    // Just after /clear a hook can still name the old file, whose facts are another session's.
    return read && idKey(read.id) === idKey(id) ? read : undefined;
  } catch (error) {
    if (error instanceof LedgerError) return undefined;
    throw error;
  }
}

function startingFolder({ host }: Survey, id: string): string | undefined {
  return attempt(() => {
    const [first] = readLines(join(sessionDataRoot(host), id, "_claude_session_starts.jsonl"));
    return asText(asObject(JSON.parse(first ?? "")).cwd);
  });
}
