import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { count, oneLine, shorten } from "../../base/text.ts";
import { claimIn, mainSubjects } from "../../text/gist.ts";
import { isClosed } from "../status.ts";
import { modelSummaryOf } from "./model-summary.ts";
import type { StoredFields } from "./stored.ts";

// Reads a stored recap, and picks the parts that the views show. Each view does its own layout and escaping.

const STOP_KINDS = ["question", "permission", "error", "interruption"] as const;

/** A newer release may write a kind that this one does not know. */
type StopKind = (typeof STOP_KINDS)[number] | "other";

/** What the tool took from the conversation. Every text is a quote, and a ledger that keeps only facts has none. */
export interface Recap {
  /** The main result in one line. `from` is pull-request, commits, plan or reply. */
  readonly outcome?: { readonly quote: string; readonly from: string };
  readonly firstPrompt?: string;
  /** Absent when there was only one. */
  readonly lastPrompt?: string;
  /** Absent once a later prompt has outdated it. */
  readonly summary?: string;
  readonly reply?: string;
  /** What nobody followed up. */
  readonly stoppedOn?: { readonly kind: StopKind; readonly quote?: string };
  /** The agent's own last task list. */
  readonly tasks: readonly { readonly quote?: string; readonly done: boolean }[];
  readonly commits: readonly { readonly commit: string; readonly subject?: string }[];
  readonly pullRequests: readonly { readonly ref: string; readonly role: string; readonly title?: string }[];
  /** Edits came after the last commit. */
  readonly uncommitted: boolean;
  readonly turns?: number;
  readonly models: readonly string[];
}

/** A hand edit may have left plain text in place of `{quote}`. */
function quoteIn(value: Json | undefined): string | undefined {
  return (asText(value) ?? asText(asObject(value).quote))?.trim() || undefined;
}

const isEntry = (value: Json | undefined): boolean => isObject(value) || quoteIn(value) !== undefined;

/** Reads a stored recap, and ignores any part that has an unexpected shape. */
export function toRecap(recap: Json | undefined): Recap {
  const { prompts, summary, reply, stopped_on, tasks, commits, pull_requests, uncommitted, usage } =
    asObject(recap);
  const timeIn = (said: Json | undefined): number | undefined => timeOf(asObject(said).at);
  const isOutdated = (timeIn(summary) ?? Infinity) < (timeIn(asList(prompts).at(-1)) ?? 0);
  const { turns, models } = asObject(usage);
  const [firstPrompt, ...laterPrompts] = asList(prompts).map(quoteIn);
  const kind = STOP_KINDS.find((one) => one === asObject(stopped_on).kind) ?? "other";
  return {
    outcome: outcomeIn(asObject(recap)),
    firstPrompt,
    lastPrompt: laterPrompts.at(-1),
    summary: isOutdated ? undefined : quoteIn(summary),
    reply: quoteIn(reply),
    stoppedOn: isEntry(stopped_on) ? { kind, quote: quoteIn(stopped_on) } : undefined,
    tasks: asList(tasks)
      .filter(isEntry)
      .map((task) => ({ quote: quoteIn(task), done: asObject(task).done === true })),
    commits: asList(commits).flatMap((entry) => {
      const commit = asText(asObject(entry).commit);
      return commit ? { commit, subject: quoteIn(entry) } : [];
    }),
    pullRequests: asList(pull_requests).flatMap((entry) => {
      const [ref, role] = [asText(asObject(entry).ref), asText(asObject(entry).role)];
      return ref && role ? { ref, role, title: quoteIn(entry) } : [];
    }),
    uncommitted: uncommitted === true,
    turns: typeof turns === "number" && turns > 0 ? turns : undefined,
    models: asList(models).flatMap((model) => asText(model) ?? []),
  };
}

/** A recap whose transcript has expired may have no outcome stored. Its commits or its last reply then give one. */
function outcomeIn({ outcome, commits, reply, stopped_on }: JsonObject): Recap["outcome"] {
  const stored = quoteIn(outcome);
  if (stored) return { quote: stored, from: asText(asObject(outcome).from) ?? "reply" };
  const subjects = mainSubjects(asList(commits).flatMap((entry) => quoteIn(asObject(entry)) ?? []));
  if (subjects) return { quote: subjects, from: "commits" };
  const claim = stopped_on ? undefined : claimIn(quoteIn(reply) ?? "");
  return claim ? { quote: claim, from: "reply" } : undefined;
}

/** Marks everything that no person or agent wrote for the record. */
export const FROM_CONVERSATION = "From the conversation";
export const FROM_MODEL = "In a model's words";

const STOPS: Record<StopKind, string> = {
  question: "Stopped on a question",
  permission: "Stopped at a permission prompt",
  error: "Stopped on an error",
  interruption: "Interrupted",
  other: "Stopped short",
};
const MAX_SHORT_QUOTE = 160;

/** One part of the story. Its label is the tool's words, and still says something where no quote was kept. */
export interface Passage {
  readonly topic: "asked" | "did" | "left";
  readonly label: string;
  readonly quote?: string;
  /** Tasks or commits, each a quote. */
  readonly items: readonly string[];
}

/** How a session left off, in one line. */
export interface LeftOff {
  /** The tool's words, such as "Stopped on a question; 2 open tasks". */
  readonly state: string;
  readonly quote?: string;
  /** It stopped short or has open tasks. Otherwise the conversation does not say what is left. */
  readonly unfinished: boolean;
}

/** Until a session is closed, it may have gone on after its words were written, so the recap still adds to them. */
function isToldInWriting({ status, work_completed, summary }: StoredFields): boolean {
  return isClosed(status) && (asList(work_completed).length > 0 || asText(summary) !== undefined);
}

/** What was asked, what was done and what was left, as far as nobody has written that. */
export function retell(record: StoredFields, recap: Recap): Passage[] {
  if (isToldInWriting(record)) return [];
  const { stoppedOn, commits } = recap;
  const said = (topic: Passage["topic"], label: string, quote: string | undefined): Passage[] =>
    quote ? [{ topic, label, quote, items: [] }] : [];
  const tasks = (topic: Passage["topic"], done: boolean, noun: string): Passage[] => {
    const some = recap.tasks.filter((task) => task.done === done);
    const items = some.flatMap(({ quote }) => quote ?? []);
    return some.length > 0 ? [{ topic, label: count(some.length, noun), items }] : [];
  };
  const pulls = recap.pullRequests.map(
    ({ ref, role, title }) => `${role} ${ref}${title ? `: ${title}` : ""}`,
  );
  const committed = commits.map(({ commit, subject }) => (subject ? `${subject} (${commit})` : commit));
  return [
    ...said("asked", "Asked", asText(record.mission) ? undefined : recap.firstPrompt),
    ...said("asked", "Last asked", recap.lastPrompt),
    ...said("did", FROM_MODEL, modelSummaryOf(record)?.outcome),
    // A short reply that is all outcome is told once.
    ...said("did", "Outcome", recap.outcome?.quote === recap.reply ? undefined : recap.outcome?.quote),
    ...said("did", "Summary", recap.summary),
    // A short reply that is one question is told once, as what the session stopped on.
    ...said("did", "Last reply", recap.reply === stoppedOn?.quote ? undefined : recap.reply),
    ...tasks("did", true, "finished task"),
    ...(commits.length > 0
      ? [{ topic: "did" as const, label: count(commits.length, "commit"), items: committed }]
      : []),
    ...(pulls.length > 0
      ? [{ topic: "did" as const, label: count(pulls.length, "pull request"), items: pulls }]
      : []),
    ...(stoppedOn
      ? [{ topic: "left" as const, label: STOPS[stoppedOn.kind], quote: stoppedOn.quote, items: [] }]
      : []),
    ...tasks("left", false, "open task"),
  ];
}

export function leftOffIn(record: StoredFields): LeftOff | undefined {
  const { stopped_on, tasks, reply } = asObject(record.recap);
  const recap = { ...toRecap({ stopped_on, tasks }), reply: quoteIn(reply) };
  const left = retell(record, recap).filter(({ topic }) => topic === "left");
  const short = (quote: string | undefined): string | undefined =>
    quote && shorten(oneLine(quote), MAX_SHORT_QUOTE);
  const [first] = left;
  if (first) {
    const state = left.map(({ label }) => label).join("; ");
    return { state, quote: short(first.quote ?? first.items[0]), unfinished: true };
  }
  const hasReply = recap.reply !== undefined && !isToldInWriting(record);
  return hasReply ? { state: "Last reply", quote: short(recap.reply), unfinished: false } : undefined;
}

/** A passage on one line, not yet escaped. A long quote keeps its end, which is where a reply says what is left. */
export function passageLine({ label, quote, items }: Passage, length: number): string {
  const text = oneLine(quote ?? items.join("; "));
  if (text.length <= length) return text ? `${label}: ${text}` : label;
  if (quote === undefined) return `${label}: ${shorten(text, length)}`;
  // Only whole words, so that no number or pair of surrogates is cut.
  const end = text.slice(-Math.floor(length / 3)).replace(/^\S*/, "");
  return `${label}: ${shorten(text, length - end.length)}${end}`;
}
