import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { encode } from "../../core/base/json/decode.ts";
import { MAX_BYTES } from "../../core/base/json/parse.ts";
import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { checkInput, type Input, readInput } from "../../core/ledger/check/check-input.ts";
import { assumeRepo } from "../../core/ledger/check/reference-rule.ts";
import { requireSeatName, signJudging } from "../../core/live/watch/seat-judgments.ts";
import { type Closing, type Edited, editRecord, type Writer } from "../../core/record/edit/edit.ts";
import { applyPatch } from "../../core/record/edit/patch.ts";
import { knownRepo } from "../../core/record/facts/apply-facts.ts";
import { withQuotedAnswers } from "../../core/record/questions/answer.ts";
import { checkpointPatch, withStepStates } from "../../core/record/session/checkpoint.ts";
import { claimsOf, markClaims, type Verdict } from "../../core/wrap/claims.ts";
import { describeClaim } from "../../core/wrap/plan-text.ts";
import { attempt, isFolder, readUpTo } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readNamedFile } from "../../io/base/named-file.ts";
import { askGit } from "../../io/git/command.ts";
import { isThisMachine } from "../../io/machine/this-machine.ts";
import { mayBeInDatabase } from "../harness/databases.ts";
import { newDiskReader } from "../harness/disk-reader.ts";
import { findFiles } from "../harness/files.ts";
import { callerIfKnown, isSameSession } from "../ledger/caller.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { listenIfItWaits } from "../ledger/remote/waiting-list.ts";
import { assumedRepo, flag, sessionName, words } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import type { ReviewRoute } from "../ledger/write/review-target.ts";
import { type Written, writeRecord } from "../ledger/write/write-record.ts";
import { type Identified, identifySession } from "./identify-session.ts";

/** A JSON patch to the record: a file's name, the bytes of standard input, or the object itself. */
export const patchSource = z.union([
  words,
  z.custom<Uint8Array>((value) => value instanceof Uint8Array),
  z.record(z.string(), z.unknown()),
]);

/** What `record` and `close` both take. */
export const sharedFields = {
  session: z.optional(sessionName),
  from: z.optional(patchSource),
  transcript: z.optional(words),
  tmux: z.optional(words),
  harness: z.optional(words),
  /** The seat that signs the criteria and the judgment. */
  seat: z.optional(words),
  criteria: z.optional(words),
  judgment: z.optional(words),
  /** Judge a session that another seat judges, or close an ONGOING one. */
  force: flag,
  /** The patch's fields replace the stored ones. */
  replace: flag,
  assumeRepo: assumedRepo,
  dryRun: flag,
};

const recordRequest = z.strictObject({
  ...sharedFields,
  did: z.optional(z.array(words)),
  /** Commits and files that show the last of `did`. */
  evidence: z.optional(z.array(words)),
  next: z.optional(z.array(words)),
  /** A day, or days or weeks from now. */
  reviewAfter: z.optional(words),
  observe: z.optional(words),
  ongoing: flag,
  reopen: flag,
});

type RecordRequest = z.output<typeof recordRequest>;

export const recordSession = useCase(recordRequest, (ledger, request) =>
  writeSession(ledger, request, routeOf(request)),
);

/** The write of both `record` and `close`. */
export async function writeSession(
  ledger: Ledger,
  request: RecordRequest & { closing?: Closing; exit?: boolean; observedAs?: JsonObject },
  route: ReviewRoute | undefined,
): Promise<Outcome<Written>> {
  const { host } = ledger;
  const judging = { seat: request.seat && requireSeatName(request.seat), force: request.force };
  const input = readPatch(host, request);
  const plain = checkpointPatch(request, host.now());
  if (Object.keys(plain).length > 0) {
    if (request.replace) {
      throw new LedgerError("usage", "--replace would drop the work and the steps that are on record.", {
        hint: "Leave it out, or give the whole lists in --from.",
      });
    }
    input.patch = applyPatch(input.patch, plain);
  }
  const named = await identifySession(ledger, request, input);
  const identified = named.facts ? named : { ...named, ...(await factsOnThisMachine(host, named.id)) };
  const { id, facts, notices } = identified;
  if (request.exit) await (await import("../machine/exit-agent.ts")).refuseExitInDialog(host, id);
  const verdicts = await checkClaims(ledger, identified, input.patch);
  const doubts = verdicts.filter(({ verified, newer }) => !verified || newer.length > 0);

  const edit = (stored: JsonObject | undefined, writer: Writer): Edited => {
    const repo = input.patch.repo ?? knownRepo(stored ?? {}) ?? facts?.repo;
    const assume = (value: JsonObject): JsonObject =>
      assumeRepo(value, request.assumeRepo === true ? repo : request.assumeRepo);
    const signed = signJudging(
      stored,
      withQuotedAnswers(assume(withStepStates(input.patch, stored ?? {}, request))),
      judging,
    );
    const { patch } = signed;
    checkInput({ ...input, patch }, id, repo);
    const typed = assume({ "--observe": request.observe, "--notes": request.closing?.notes });
    checkInput({ file: "(argument)", text: "", patch: typed }, id, repo);
    const closing = request.closing && { ...request.closing, notes: asText(typed["--notes"]) };
    const edited = editRecord(
      stored && assume(stored),
      { ...request, ...identified, patch, closing, observe: asText(typed["--observe"]) },
      writer,
    );
    const record = verdicts.length > 0 ? markClaims(edited.record, verdicts) : edited.record;
    return { ...edited, record, notices: [...signed.notices, ...edited.notices] };
  };

  const { dryRun, closing } = request;
  const outcome = await writeRecord(ledger, {
    id,
    dryRun,
    verb: closing ? "close" : "record",
    route,
    named: identified.named,
    seenIn: facts && [facts.cwd],
    edit,
  });
  await listenIfItWaits(ledger, outcome.data);
  const claimed = doubts.map((verdict) => `On record as ${describeClaim(verdict)}`);
  return { ...outcome, notices: [...notices, ...outcome.notices, ...claimed] };
}

/** A write that has only facts goes to the session's review branch, if there is one. */
function routeOf(request: RecordRequest): ReviewRoute | undefined {
  const { from, did, next, reviewAfter, observe, ongoing, reopen, criteria, judgment } = request;
  return [from, did, next, reviewAfter, observe, criteria, judgment, ongoing, reopen].some(Boolean)
    ? undefined
    : "existing";
}

export function readPatch(
  host: Host,
  request: Pick<RecordRequest, "from" | "harness" | "criteria" | "judgment">,
): Input {
  const { from, harness } = request;
  let input: Input = { file: "(argument)", text: "", patch: {} };
  if (typeof from === "string") {
    input = readInput(
      from,
      readNamedFile(host, from, (path) => readUpTo(path, MAX_BYTES)),
    );
  } else if (from instanceof Uint8Array) input = readInput("(standard input)", from);
  else if (from) input = readInput("(request)", encode(JSON.stringify(from, null, 2)));
  for (const kind of ["criteria", "judgment"] as const) {
    if (request[kind]) {
      input.patch = applyPatch(input.patch, { links: { [kind]: [{ ref: request[kind] }] } });
    }
  }
  return harness ? { ...input, patch: { ...input.patch, harness: harness.toLowerCase() } } : input;
}

/** Checks the commits and files that a patch cites. Where the session's folder is not at hand, nothing is judged. */
async function checkClaims(ledger: Ledger, session: Identified, patch: JsonObject): Promise<Verdict[]> {
  const claims = claimsOf(patch, patch);
  const cwd = claims.length > 0 ? await folderOf(ledger, session, patch) : undefined;
  if (!cwd?.startsWith("/") || !attempt(() => isFolder(cwd))) return [];
  const host = { ...ledger.host, cwd };
  const root = await askGit({ host, root: cwd }, ["rev-parse", "--show-toplevel"]);
  return (await import("./ground.ts")).ground(host, root ? { root } : null, claims);
}

async function folderOf(
  { host, root }: Ledger,
  { id, facts }: Identified,
  patch: JsonObject,
): Promise<string | undefined> {
  // An agent may have left the folder that it started in.
  if (isSameSession(await callerIfKnown(host), id)) return host.cwd;
  const stored = readById(root, id);
  const isHere = isThisMachine(host, asText(patch.host) ?? stored?.host);
  return asText(facts?.cwd) ?? (isHere ? (asText(patch.cwd) ?? stored?.cwd) : undefined);
}

/** The facts of a session whose transcript is on this machine. For any other, no processes or panes are read. */
async function factsOnThisMachine(host: Host, id: string): Promise<Pick<Identified, "facts" | "notices">> {
  if (!mayBeInDatabase({ id }) && !findFiles(newDiskReader(host), id)) return { notices: [] };
  const [{ gatherFacts }, { surveyWhatAnswers }] = await Promise.all([
    import("../machine/session-facts.ts"),
    import("../machine/survey.ts"),
  ]);
  const { facts, trace, notices } = await gatherFacts(await surveyWhatAnswers(host), { id });
  return { facts: trace && facts, notices };
}
