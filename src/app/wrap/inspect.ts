import { basename } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";
import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { emptyTrace } from "../../core/harness/conversation/trace.ts";
import type { Input } from "../../core/ledger/check/check-input.ts";
import { combineFacts } from "../../core/record/facts/apply-facts.ts";
import { HOW_TO_FIND_ID, harnessOfRecord, idKey, isUuid, localId } from "../../core/record/id.ts";
import { attempt, isFolder } from "../../io/base/files.ts";
import { resolvePath } from "../../io/base/host.ts";
import { factsOfTrace } from "../harness/trace-facts.ts";
import { callerOf } from "../ledger/caller.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { surveyWhatAnswers } from "../machine/survey.ts";
import { type Identified, identifySession } from "../record/identify-session.ts";
import { showSession } from "../record/show-session.ts";
import { pendingLocalId } from "./local-id.ts";
import type { WrapRequest } from "./wrap-request.ts";

export interface Inspected extends Identified {
  /** Where relative paths start, and where git is asked. */
  folder: string;
  /** The session's own folder, when that is not here and `folder` is the caller's. */
  missingFolder?: string;
  compacted?: boolean;
}

export async function inspect(ledger: Ledger, request: WrapRequest, input: Input): Promise<Inspected> {
  const { host } = ledger;
  const { session } = request;
  // A caller that names a session need not be known itself.
  const caller = await callerOf(host).catch((error: unknown) =>
    session ? undefined : Promise.reject(error),
  );
  const generated = !session && !caller && !input.patch.session_id;
  if (generated && !request.localId) {
    throw new LedgerError("not-found", "Nothing shows which session this is: no harness has set an id.", {
      hint: `${HOW_TO_FIND_ID} If it has none, add --local-id.`,
    });
  }
  const named = generated
    ? (pendingLocalId(host) ?? localId(host.now(), basename(host.cwd)))
    : (session ?? caller?.id);
  const { id, ...identified } = await identifySession(ledger, { session: named }, input);
  const isCaller = idKey(caller?.id ?? "") === idKey(id);
  const stored: JsonObject = await showSession(ledger, { session: id }).then(
    ({ data }) => data.stored,
    () => ({}),
  );
  const survey = await surveyWhatAnswers(host);
  const harness =
    asText(stored.harness ?? input.patch.harness) ??
    [...survey.live, survey.bound.get(id), caller].find((one) => one && idKey(one.id) === idKey(id))?.harness;
  const { facts, trace, notices } = await gatherFacts(survey, {
    id,
    harness: harness ?? (isUuid(id) ? undefined : harnessOfRecord({ session_id: id })),
  });

  // An agent may have left the folder that it started in.
  const wanted = asText(input.patch.cwd) ?? (isCaller ? undefined : asText(stored.cwd ?? facts.cwd));
  const folder =
    wanted && attempt(() => isFolder(resolvePath(host, wanted))) ? resolvePath(host, wanted) : host.cwd;
  const missingFolder = wanted && folder !== resolvePath(host, wanted) ? wanted : undefined;
  const here = facts.cwd ? {} : await factsOfTrace(survey, { ...emptyTrace("", id), cwd: folder });
  const source = facts.source ?? (isCaller ? caller?.source : undefined);
  return {
    ...identified,
    id,
    named: generated ? undefined : identified.named,
    idSource: generated ? "generated" : identified.idSource,
    facts: { ...combineFacts(facts, here), harness: trace?.harness ?? harness, source },
    folder,
    missingFolder,
    compacted: trace?.compacted,
    notices,
  };
}
