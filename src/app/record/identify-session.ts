import { LedgerError } from "../../core/base/errors.ts";
import { asText } from "../../core/base/json/value.ts";
import { isUuid } from "../../core/base/uuid.ts";
import { type Input, refuseInput } from "../../core/ledger/check/check-input.ts";
import { orphanProblem } from "../../core/ledger/check/identity-rules.ts";
import type { Edit } from "../../core/record/edit/edit.ts";
import { combineFacts } from "../../core/record/facts/apply-facts.ts";
import { cleanId, idKey, isSessionId } from "../../core/record/id.ts";
import type { Host } from "../../io/base/host.ts";
import { newDiskReader } from "../harness/disk-reader.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { WriteOrigin } from "../ledger/write/gate.ts";
import { resolveSession } from "./resolve-session.ts";

interface IdSources {
  session?: string;
  transcript?: string;
  tmux?: string;
}

/** The session, the evidence for its id, and the facts that came with that evidence. */
export interface Identified
  extends Pick<Edit, "id" | "idSource" | "facts" | "lifecycle">,
    Pick<WriteOrigin, "named"> {
  notices: string[];
}

/** Takes the id from every source that has one. They must agree, and the caller's own is never assumed. */
export async function identifySession(ledger: Ledger, sources: IdSources, input: Input): Promise<Identified> {
  const { host } = ledger;
  const { session } = sources;
  const { session_id: inPatch, harness } = input.patch;
  const claims = new Map<string, string>();
  if (inPatch != null && inPatch !== "") claims.set(input.file, await idInPatch(ledger, input));
  const wholeId = session !== undefined && isUuid(cleanId(session)) ? cleanId(session) : undefined;
  let found: Omit<Identified, "id"> = { idSource: "given", notices: [] };
  if (sources.tmux !== undefined) {
    const inPane = await sessionInTmux(host, sources.tmux);
    claims.set(`tmux "${sources.tmux}"`, inPane.id);
    found = inPane;
  }
  if (sources.transcript !== undefined) {
    const { namedTranscript } = await import("../harness/named-transcript.ts");
    const { id, facts, notices } = await namedTranscript(
      newDiskReader(host),
      sources.transcript,
      wholeId ?? [...claims.values()][0],
    );
    claims.set(sources.transcript, id);
    found = found.facts
      ? { ...found, facts: combineFacts(facts, found.facts) }
      : { idSource: "transcript", facts, notices };
  }
  if (session !== undefined) {
    const agreeing = [...claims.values()].find(
      (id) => session.length >= 8 && idKey(id).startsWith(idKey(session)),
    );
    claims.set("the argument", wholeId ?? agreeing ?? (await resolveSession(ledger, session, { harness })));
  }
  const [id] = claims.values();
  if (id === undefined) throw refuseInput(input, [orphanProblem(undefined)]);
  if ([...claims.values()].every((other) => idKey(other) === idKey(id))) {
    const givesId = claims.has(input.file) || idKey(cleanId(session ?? "")) === idKey(id);
    return { ...found, id, named: givesId ? "id" : session === "." ? undefined : "label" };
  }
  const said = [...claims].map(([source, value]) => `${source} says ${value}`).join(", and ");
  throw new LedgerError("usage", `The session ids disagree: ${said}. Nothing was written.`, {
    hint: "Leave out the one that is wrong.",
  });
}

async function idInPatch(ledger: Ledger, input: Input): Promise<string> {
  const { session_id: id, harness } = input.patch;
  if (isSessionId(id, harness)) return id;
  // A free-form id needs no harness in the patch once its record names one.
  const known = isSessionId(id, "other")
    ? await resolveSession(ledger, id).catch(() => undefined)
    : undefined;
  if (known !== undefined && idKey(known) === idKey(asText(id) ?? "")) return known;
  throw refuseInput(input, [orphanProblem(id)]);
}

/** What `--tmux NAME` stands for. The code that reads panes is loaded only here, since most writes need none. */
async function sessionInTmux(host: Host, name: string): Promise<Identified> {
  const [{ findOccupant }, { gatherFacts }, { surveyWithPanes }] = await Promise.all([
    import("../machine/find-occupant.ts"),
    import("../machine/session-facts.ts"),
    import("../machine/survey.ts"),
  ]);
  const survey = await surveyWithPanes(host);
  const occupant = await findOccupant(survey, name);
  const { facts, notices } = await gatherFacts(survey, occupant);
  return {
    id: occupant.id,
    idSource: occupant.evidence,
    facts,
    notices,
    lifecycle: occupant.agent && { status: "in_progress" },
  };
}
