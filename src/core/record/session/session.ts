import { asObject, asText, entriesOf, type Json } from "../../base/json/value.ts";
import { hasWrittenTitle } from "../facts/apply-facts.ts";
import { isAnswered, waitingProposal } from "../questions/decisions.ts";
import { type Harvest, toHarvest } from "./harvest.ts";
import {
  entriesIn,
  type FreeField,
  type Item,
  inWords,
  toFreeField,
  toItems,
  unverifiedClaims,
  wordsIfAny,
} from "./item.ts";
import { answeredQuestions, type Question, waitingQuestions } from "./question.ts";
import { leftOffIn, type Passage, type Recap, retell, toRecap } from "./retelling.ts";
import { stepsOf } from "./steps.ts";
import type { Field, MaskedRecord, StoredFields } from "./stored.ts";
import { type SessionSummary, summariseMasked } from "./summary.ts";
import { toWrap, type Wrap } from "./wrap.ts";

/** The typed, masked, read-only view of a record, which every renderer takes. Its text is not yet escaped. */
export interface Session extends SessionSummary {
  /** The masked record, for JSON output, search, and views that show any shape. */
  readonly stored: StoredFields;
  /** Whether a person or an agent wrote anything. A derived title and a mined harvest are the tool's work. */
  readonly hasWrittenWords: boolean;
  readonly mission?: string;
  readonly summary?: string;
  readonly outcome?: string;
  readonly closingNotes?: string;
  readonly timesAsWritten: {
    readonly started?: string;
    readonly lastActivity?: string;
    readonly closed?: string;
  };
  readonly source?: string;
  readonly transcriptPath?: string;
  readonly tags: readonly string[];
  readonly apps: readonly Item[];
  readonly relatedIssues: readonly string[];
  readonly work: readonly Item[];
  readonly decisions: readonly Item[];
  readonly failures: readonly Item[];
  /** Done and open ones. */
  readonly steps: readonly Item[];
  readonly openSteps: readonly Item[];
  readonly context: readonly Item[];
  readonly artifacts: readonly Item[];
  readonly commits: readonly Item[];
  readonly files: readonly Item[];
  readonly observations: readonly Item[];
  readonly waiting: readonly Question[];
  /** Held decisions, then the proposals from the oldest to the present one. */
  readonly answered: readonly Question[];
  /** What `agent_proposal` holds when it recommends nothing, and so asks nothing. */
  readonly unaskedProposal: FreeField;
  readonly unverifiedClaims: readonly string[];
  readonly published: FreeField;
  readonly installation: FreeField;
  readonly testing: FreeField;
  /** Only the kinds that have a link. */
  readonly links: readonly { readonly kind: string; readonly items: readonly Item[] }[];
  readonly harvest: Harvest;
  readonly wrap: Wrap;
  readonly recap: Recap;
  /** The parts of the recap that views tell, after any written words. */
  readonly retelling: readonly Passage[];
}

const WRITTEN_FIELDS: Field[] = [
  "mission",
  "summary",
  "outcome",
  "work_completed",
  "published",
  "installation_status",
  "testing",
  "held_decisions",
  "decisions",
  "artifacts",
  "next_steps",
  "next",
  "failures",
  "context_needed",
  "agent_proposal",
  "earlier_proposals",
  "links",
  "observations",
];

/** For a record that is masked already, as the page's are. Anything read from a file goes through `toSession`. */
export function sessionFromMasked(masked: MaskedRecord): Session {
  const { record } = masked;
  const { closed_at, notes } = asObject(record.metadata);
  const steps = stepsOf(record);
  const recap = toRecap(record.recap);
  const harvest = toHarvest(record);
  const { agent_proposal: proposal } = record;
  const isQuestion = isAnswered(proposal) || waitingProposal(record) !== undefined;
  // Not a spread: V8 adds this many keys to a spread copy slowly enough to show in an export of thousands.
  return Object.assign(summariseMasked(masked), {
    stored: record,
    hasWrittenWords:
      hasWrittenTitle(record) ||
      (!harvest.mined && harvest.moments.length > 0) ||
      [notes, ...WRITTEN_FIELDS.map((field) => record[field])].some((value) => wordsIfAny(value)),
    mission: wordsIfAny(record.mission),
    summary: wordsIfAny(record.summary),
    outcome: wordsIfAny(record.outcome),
    closingNotes: wordsIfAny(notes),
    timesAsWritten: {
      started: wordsIfAny(record.started_at),
      lastActivity: wordsIfAny(record.last_activity_at),
      closed: wordsIfAny(closed_at),
    },
    source: wordsIfAny(record.source),
    transcriptPath: asText(record.transcript) ?? asText(asObject(record.transcript).path),
    tags: entriesIn(record.tags).map(inWords),
    apps: toItems(record.apps),
    relatedIssues: entriesIn(asObject(record.related).issues).map(inWords),
    work: toItems(record.work_completed),
    decisions: toItems(record.decisions),
    failures: toItems(record.failures),
    steps,
    openSteps: steps.filter(({ done }) => !done),
    context: toItems(record.context_needed),
    artifacts: toItems(record.artifacts),
    commits: toItems(record.commits),
    files: toItems(record.files_touched),
    observations: toItems(record.observations),
    waiting: waitingQuestions(record),
    answered: answeredQuestions(record),
    unaskedProposal: toFreeField(isQuestion ? null : proposal),
    unverifiedClaims: unverifiedClaims(record),
    published: toFreeField(record.published),
    installation: toFreeField(record.installation_status),
    testing: toFreeField(record.testing),
    links: linksOf(record.links),
    harvest,
    wrap: toWrap(record.wrap),
    recap,
    retelling: retell(record, recap),
    leftOff: leftOffIn(record),
  });
}

function linksOf(links: Json | undefined): Session["links"] {
  const byKind = entriesOf(asObject(links));
  const entries: [string, Json][] = byKind.length > 0 ? byKind : [["other", links ?? null]];
  return entries
    .map(([kind, value]) => ({ kind, items: toItems(value) }))
    .filter(({ items }) => items.length > 0);
}
