import { checkInput, type Input, readInput, refuseInput } from "../core/check/check-input.ts";
import { orphanProblem } from "../core/check/identity-rules.ts";
import { assumeRepo } from "../core/check/reference-rule.ts";
import { LedgerError } from "../core/errors.ts";
import { MAX_BYTES } from "../core/json/parse.ts";
import { asText, type JsonObject } from "../core/json/value.ts";
import { type Closing, type Edit, type Edited, editRecord, type Writer } from "../core/record/edit.ts";
import { cleanId, idKey, isSessionId, isUuid } from "../core/record/id.ts";
import { readUpTo } from "../io/files.ts";
import type { Host } from "../io/host.ts";
import { readNamedFile } from "./named-file.ts";
import type { Outcome } from "./outcome.ts";
import { resolveSession } from "./resolve-session.ts";
import type { ReviewRoute } from "./review/target.ts";
import type { TranscriptFacts } from "./transcript-facts.ts";
import { type Written, writeRecord } from "./write-record.ts";

export interface RecordRequest extends Pick<Edit, "observe" | "ongoing" | "reopen" | "replace"> {
  root: string;
  session?: string;
  /** A file's name, or the bytes of standard input. */
  from?: string | Uint8Array;
  transcript?: string;
  harness?: string;
  /** A repository, or true for the record's own. */
  assumeRepo?: string | boolean;
  closing?: Closing;
  pullRequest?: boolean;
  dryRun?: boolean;
}

/** `record` and `close`. */
export async function recordSession(host: Host, request: RecordRequest): Promise<Outcome<Written>> {
  const input = readPatch(host, request);
  const { id, transcript } = await identify(host, request, input);
  const facts = transcript?.facts;
  const idSource = transcript ? "transcript" : "given";

  const edit = (stored: JsonObject | undefined, writer: Writer): Edited => {
    const repo = input.patch.repo ?? stored?.repo ?? facts?.repo;
    const assume = (value: JsonObject): JsonObject =>
      assumeRepo(value, request.assumeRepo === true ? repo : request.assumeRepo);
    const patch = assume(input.patch);
    checkInput({ ...input, patch }, id, repo);
    const typed = assume({ "--observe": request.observe, "--notes": request.closing?.notes });
    checkInput({ file: "(argument)", text: "", patch: typed }, id, repo);
    const closing = request.closing && { ...request.closing, notes: asText(typed["--notes"]) };
    return editRecord(
      stored && assume(stored),
      { ...request, id, idSource, facts, patch, closing, observe: asText(typed["--observe"]) },
      writer,
    );
  };

  const { root, dryRun, closing } = request;
  const outcome = await writeRecord(host, {
    root,
    id,
    dryRun,
    verb: closing ? "close" : "record",
    route: routeOf(request),
    edit,
  });
  return { ...outcome, notices: [...(transcript?.notices ?? []), ...outcome.notices] };
}

function routeOf({
  closing,
  pullRequest,
  from,
  observe,
  ongoing,
  reopen,
}: RecordRequest): ReviewRoute | undefined {
  if (closing) return pullRequest === undefined ? "existing" : pullRequest ? "open" : "never";
  return from === undefined && observe === undefined && !ongoing && !reopen ? "existing" : undefined;
}

function readPatch(host: Host, { from, harness }: RecordRequest): Input {
  let input: Input = { file: "(argument)", text: "", patch: {} };
  if (typeof from === "string") {
    input = readInput(
      from,
      readNamedFile(host, from, (path) => readUpTo(path, MAX_BYTES)),
    );
  } else if (from) input = readInput("(standard input)", from);
  return harness ? { ...input, patch: { ...input.patch, harness: harness.toLowerCase() } } : input;
}

/** Takes the id from every source that has one. They must agree, and the caller's own is never assumed. */
async function identify(
  host: Host,
  request: RecordRequest,
  input: Input,
): Promise<{ id: string; transcript?: TranscriptFacts }> {
  const { session, root } = request;
  const { session_id: inPatch, harness } = input.patch;
  const claims = new Map<string, string>();
  if (inPatch != null && inPatch !== "") claims.set(input.file, await idInPatch(host, root, input));
  const wholeId = session !== undefined && isUuid(cleanId(session)) ? cleanId(session) : undefined;
  let transcript: TranscriptFacts | undefined;
  if (request.transcript !== undefined) {
    const { transcriptFacts } = await import("./transcript-facts.ts");
    transcript = await transcriptFacts(host, request.transcript, wholeId ?? claims.get(input.file));
    claims.set(request.transcript, transcript.id);
  }
  if (session !== undefined) {
    const agreeing = [...claims.values()].find(
      (id) => session.length >= 8 && idKey(id).startsWith(idKey(session)),
    );
    claims.set("the argument", wholeId ?? agreeing ?? (await resolveSession(host, root, session, harness)));
  }
  const [id] = claims.values();
  if (id === undefined) throw refuseInput(input, [orphanProblem(undefined)]);
  if ([...claims.values()].every((other) => idKey(other) === idKey(id))) return { id, transcript };
  const said = [...claims].map(([source, value]) => `${source} says ${value}`).join(", and ");
  throw new LedgerError("usage", `The session ids disagree: ${said}. Nothing was written.`, {
    hint: "Leave out the one that is wrong.",
  });
}

async function idInPatch(host: Host, root: string, input: Input): Promise<string> {
  const { session_id: id, harness } = input.patch;
  if (isSessionId(id, harness)) return id;
  // A free-form id needs no harness in the patch once its record names one.
  const known = isSessionId(id, "other")
    ? await resolveSession(host, root, id).catch(() => undefined)
    : undefined;
  if (known !== undefined && idKey(known) === idKey(asText(id) ?? "")) return known;
  throw refuseInput(input, [orphanProblem(id)]);
}
