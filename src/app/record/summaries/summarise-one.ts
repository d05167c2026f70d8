import { utc } from "../../../core/base/dates.ts";
import { LedgerError } from "../../../core/base/errors.ts";
import { abridge } from "../../../core/harness/conversation/abridge.ts";
import type { TranscriptEntry } from "../../../core/harness/conversation/event.ts";
import { POLICY_FILE } from "../../../core/record/format/layout.ts";
import { isWithoutWords } from "../../../core/record/removal.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { summaryPrompt, type TitleAndOutcome } from "../../../core/record/summaries/model-exchange.ts";
import { isThisMachine } from "../../../io/machine/this-machine.ts";
import { type Ledger, noRecord } from "../../ledger/ledger.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { WHY_KEPT_OUT } from "../../ledger/write/gate.ts";
import { writeRecord } from "../../ledger/write/write-record.ts";
import { entriesOfSession } from "../../machine/session-entries.ts";
import type { Survey } from "../../machine/survey.ts";
import { askModel, type Summariser } from "./ask-model.ts";
import { noteTry } from "./tries.ts";

/** All that is settled before a model is asked. */
export interface SummaryPlan {
  id: string;
  summariser: Summariser;
  prompt: string;
  /** Taken before the transcript is read, so that a prompt that comes while the model works counts as later. */
  at: string;
  /** Every folder that the transcript names. */
  folders: string[];
}

/** Throws for a session whose conversation may not, or cannot, go to a model. Writes nothing. */
export async function planSummary(
  ledger: Ledger,
  survey: Survey,
  { id, host: ranOn, harness, transcriptPath }: Session,
  summariser: Summariser,
): Promise<SummaryPlan> {
  const at = utc(ledger.host.now());
  const isHere = isThisMachine(ledger.host, ranOn);
  const entries = await entriesOfSession(
    survey,
    { id, harness, path: isHere ? transcriptPath : undefined },
    "all",
  );
  const folders = new Set<string>();
  const conversation = abridge(notingFolders(entries ?? [], folders));
  if (conversation.length === 0) {
    throw new LedgerError("not-found", "This machine has no conversation of it.", {
      hint: isHere ? "Its transcript may have expired." : `It ran on ${ranOn}, so ask there.`,
    });
  }
  const plan = { id, summariser, at, folders: [...folders], prompt: summaryPrompt(conversation) };
  // A rehearsal of the write: what the gate would not store is not sent either.
  await storeSummary(ledger, plan, { title: "A title", outcome: "An outcome" }, { dryRun: true });
  return plan;
}

function* notingFolders(
  entries: Iterable<TranscriptEntry>,
  folders: Set<string>,
): Generator<TranscriptEntry> {
  for (const entry of entries) {
    for (const event of entry.events) {
      if (event.kind !== "meta") continue;
      for (const folder of [event.cwd, event.projectFolder]) if (folder) folders.add(folder);
    }
    yield entry;
  }
}

/** Asks the model and stores its answer. The caller holds the summaries' lock. */
export async function carryOutSummary(
  ledger: Ledger,
  plan: SummaryPlan,
  timeoutSeconds?: number,
): Promise<{ summary: TitleAndOutcome; notices: string[] }> {
  noteTry(ledger.host, plan.id);
  const summary = await askModel(ledger.host, plan.summariser, plan.prompt, timeoutSeconds);
  return { summary, notices: await storeSummary(ledger, plan, summary, { dryRun: false }) };
}

export async function policyKeepsWords({ root }: Ledger): Promise<boolean> {
  const { policy, keepsNoWords } = await rulebookOnDisk(root);
  return policy.recap === "words" && !keepsNoWords;
}

async function storeSummary(
  ledger: Ledger,
  { id, summariser, at, folders }: SummaryPlan,
  { title, outcome }: TitleAndOutcome,
  { dryRun }: { dryRun: boolean },
): Promise<string[]> {
  const refusal = (
    message: string,
    hint = "No model summarises such a session. Write its outcome yourself.",
  ) => new LedgerError("not-applied", message, { hint });
  if (!(await policyKeepsWords(ledger))) {
    throw refusal(
      `The ledger keeps no words of a conversation, since ${POLICY_FILE} does not set recap to "words".`,
      "`sessledger init --recap words` changes that.",
    );
  }
  const model_summary = { by: summariser.name, at, title: { quote: title }, outcome: { quote: outcome } };
  const { data, notices } = await writeRecord(ledger, {
    id,
    verb: "record",
    route: "existing",
    // Also when a person names the session: that lifts neither a removal nor an exclusion here.
    automatic: true,
    seenIn: folders,
    dryRun,
    edit(stored) {
      if (!stored) throw noRecord(ledger.root, id);
      return { record: { ...stored, model_summary }, notices: [] };
    },
  });
  if (data.keptOut) throw refusal(WHY_KEPT_OUT[data.keptOut]);
  if (isWithoutWords(data.record)) throw refusal("It is kept without words.");
  return notices;
}
