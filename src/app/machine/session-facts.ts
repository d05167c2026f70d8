import { join } from "node:path";
import { messageOf, systemCode } from "../../core/base/errors.ts";
import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { emptyTrace, type Trace } from "../../core/harness/conversation/trace.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import { bindingFacts } from "../../core/machine/bound-sessions.ts";
import { argvOf, keptFlags } from "../../core/machine/launch.ts";
import { liveSession } from "../../core/machine/machine.ts";
import { presenceOf } from "../../core/machine/observed-status.ts";
import { combineFacts } from "../../core/record/facts/apply-facts.ts";
import { cleanId, idKey } from "../../core/record/id.ts";
import { SESSION_STARTS_FILE, sessionDataRoot } from "../../io/base/binding-files.ts";
import { mayBeInDatabase, readMessages, rootTraceOf, whyNotRead } from "../harness/databases.ts";
import { flawsOf, readFile, subagentsOf, whyUnreadable } from "../harness/files.ts";
import { factsOfTrace, withDay } from "../harness/trace-facts.ts";
import { transcriptsOf } from "./session-entries.ts";
import type { Survey } from "./survey.ts";

interface GatheredFacts {
  facts: JsonObject;
  /** Absent when the session has no transcript, or none yet. */
  trace?: Trace;
  notices: string[];
}

interface Conversation {
  trace: Trace;
  path: string;
  subagents: Trace[];
}

/** All that this machine knows of a session: from its transcript, its binding lines, its harness and its pane. */
export async function gatherFacts(
  survey: Survey,
  { id, harness: given, pane }: { id: string; harness?: string; pane?: Pane },
): Promise<GatheredFacts> {
  const [bound, live, notices] = [survey.sessions.get(id), liveSession(survey, id), [] as string[]];
  const fromBindings = bound ? withDay(bindingFacts(bound)) : {};
  const read = await readConversation(survey, { id, harness: given }, notices);
  const harness = read?.trace.harness ?? given ?? live?.harness ?? bound?.harness ?? "";
  const cwd = read?.trace.cwd ?? startingFolder(survey, id) ?? asText(fromBindings.cwd) ?? live?.cwd;
  const own = await factsOfTrace(
    survey,
    { ...(read?.trace ?? emptyTrace(harness, id)), cwd },
    { ...read, presence: presenceOf(survey, id, bound) },
  );
  const argv = argvOf(survey, id);
  // A harness may list the title that it made among a session's former names.
  const formerNames = live?.formerNames?.filter((name) => name !== read?.trace.titles.generated);
  const labels = {
    claude_session_name: live?.name,
    names: formerNames?.length ? formerNames : undefined,
    tmux_session_name: pane && nameOf(pane, fromBindings),
    team: fromBindings.team ?? pane?.team,
    restrictions: argv && keptFlags(harness, argv).restrictions,
  };
  return { facts: combineFacts(labels, combineFacts(own, fromBindings)), trace: read?.trace, notices };
}

/** Grouped tmux sessions give one pane several names. The one in the binding lines is preferred. */
function nameOf({ sessions }: Pane, known: JsonObject): string | undefined {
  return sessions.find((name) => name === known.tmux_session_name) ?? sessions[0];
}

/** What cannot be read is named in `notices`. */
async function readConversation(
  survey: Survey,
  session: { id: string; harness?: string },
  notices: string[],
): Promise<Conversation | undefined> {
  const { id } = session;
  if (mayBeInDatabase(session)) {
    const listed = await survey.listed();
    notices.push(...survey.problems);
    const own = listed.find(({ trace }) => trace.id === id);
    const beside = new Map(
      listed.filter(({ path }) => path === own?.path).map(({ trace }) => [trace.id, trace]),
    );
    const children = [...beside.values()].filter(
      (trace) => trace.subagentOf && rootTraceOf(beside, trace).id === id,
    );
    const [trace, ...subagents] = own
      ? await readMessages(own, [own.trace, ...children]).catch((error: unknown) => {
          notices.push(`${own.path} ${whyNotRead(own.harness, error)}`);
          return [];
        })
      : [];
    return own && trace && { trace, path: own.path, subagents };
  }
  const paths = transcriptsOf(survey, session);
  const traces = new Map<string, Trace>();
  for (const path of paths) {
    try {
      const transcript = readFile(survey, path, traces);
      const why = transcript.traces.length === 0 && whyUnreadable(path, transcript);
      notices.push(...(why ? [`${path} cannot be read: ${why}.`] : flawsOf(path, transcript)));
    } catch (error) {
      if (!systemCode(error)) throw error;
      notices.push(`${path} cannot be read: ${messageOf(error)}.`);
    }
  }
  // Just after /clear a hook can still name the old file, whose facts are another session's.
  const [path, trace] = [paths[0], [...traces.values()].find((one) => idKey(cleanId(one.id)) === idKey(id))];
  return path && trace ? { trace, path, subagents: subagentsOf(survey, trace, path, notices) } : undefined;
}

function startingFolder({ host, disk }: Survey, id: string): string | undefined {
  const [first] = disk.jsonLines(join(sessionDataRoot(host), id, SESSION_STARTS_FILE));
  return asText(first?.cwd);
}
