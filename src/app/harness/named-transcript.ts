import { basename } from "node:path";
import { LedgerError, messageOf, systemCode } from "../../core/base/errors.ts";
import type { JsonObject } from "../../core/base/json/value.ts";
import type { Trace } from "../../core/harness/conversation/trace.ts";
import { LINE_HARNESSES, type Transcript } from "../../core/harness/read-transcript.ts";
import { cleanId, idKey, isUuid } from "../../core/record/id.ts";
import { ambiguous } from "../../core/record/session/match.ts";
import { statOf } from "../../io/base/files.ts";
import { readNamedFile } from "../../io/base/named-file.ts";
import type { DiskReader } from "./disk-reader.ts";
import { flawsOf, readFile, subagentsOf, whyUnreadable } from "./files.ts";
import { factsOfTrace } from "./trace-facts.ts";

const WHAT_TO_GIVE = `Give a transcript as its harness wrote it: ${LINE_HARNESSES.map(({ store }) => store.example).join(" or ")}.`;

/** Reads the session that `--transcript FILE` names. `expectedId` chooses among the sessions of a file that holds several. */
export async function namedTranscript(
  reader: DiskReader,
  given: string,
  expectedId?: string,
): Promise<{ id: string; facts: JsonObject; notices: string[] }> {
  const { path, transcript } = readNamedFile(reader.host, given, (file) => {
    try {
      return { path: file, transcript: readFile(reader, file) };
    } catch (error) {
      if (systemCode(error) !== "EBADMSG") throw error;
      throw new LedgerError("not-found", `${given} holds no session: ${messageOf(error)}.`, {
        hint: WHAT_TO_GIVE,
      });
    }
  });
  const trace = chooseTrace(given, path, transcript, expectedId);
  const parent = trace.subagentOnly
    ? transcript.harness?.store.parentFile?.(reader.disk, path, trace.id)
    : undefined;
  if (parent && parent !== path && statOf(parent)) {
    const found = await namedTranscript(reader, parent, trace.id);
    const notice = `${given} is a subagent's transcript, so its session was read from ${parent}.`;
    return { ...found, notices: [notice, ...found.notices] };
  }
  const notices = flawsOf(given, transcript);
  const facts = await factsOfTrace(reader, trace, {
    path,
    subagents: subagentsOf(reader, trace, path, notices),
  });
  return { id: cleanId(trace.id), facts, notices };
}

function chooseTrace(
  given: string,
  path: string,
  transcript: Transcript,
  expectedId: string | undefined,
): Trace {
  const traces = transcript.traces.filter(({ id }) => isUuid(cleanId(id)));
  const withId = (id: string): Trace | undefined =>
    traces.find((trace) => idKey(cleanId(trace.id)) === idKey(id));
  const chosen =
    traces.length === 1 ? traces[0] : (withId(expectedId ?? "") ?? withId(basename(path, ".jsonl")));
  if (chosen) return chosen;
  if (traces.length > 1) {
    throw ambiguous(
      given,
      traces.map(({ id }) => ({ id, record: {} })),
    );
  }
  const why =
    whyUnreadable(path, transcript) ??
    (transcript.objects > 0 ? "no line names a session id" : "it is empty");
  throw new LedgerError("not-found", `${given} holds no session: ${why}.`, { hint: WHAT_TO_GIVE });
}
