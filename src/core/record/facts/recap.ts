import { utc } from "../../base/dates.ts";
import { encode } from "../../base/json/decode.ts";
import { type JsonObject, unlessEmpty } from "../../base/json/value.ts";
import { oneLine } from "../../base/text.ts";
import { activityOf, reportedKind, type Signals } from "../../harness/conversation/activity.ts";
import { finishedTurns, isSubstantial, type Said } from "../../harness/conversation/story.ts";
import type { CommitAttempt, Trace } from "../../harness/conversation/trace.ts";
import { claimIn, mainSubjects } from "../../text/gist.ts";
import { excerpt, startAndEnd } from "../../text/secrets/excerpt.ts";

/** Below the 8 KB that a recap may have, since it is indented in its file and a mask can be longer than its secret. */
const MAX_BYTES = 7600;
const LENGTHS = { prompt: 600, reply: 2000, summary: 1500, stop: 500, task: 160, subject: 120, outcome: 200 };
const MAX_ITEMS = 20;
const MAX_MODELS = 5;
/** Where a recap is too large, all its quotes and lists shrink alike. */
const SCALES = [1, 0.7, 0.5, 0.3, 0.15, 0.05];

/** The registry entry and screen of a running session. Undefined for one that does not run. */
export type Presence = Signals | undefined;

interface RecapSources {
  subagents: Trace[];
  commits: { commit: string; branch?: string; subject?: string }[];
  /** As `owner/repo#n`, each once. */
  pullRequests: { ref: string; role: string; title?: string }[];
  presence: Presence;
}

/** What nobody has followed up: the wait that the session is in or was left in, or a turn that was cut off. */
function stopOf(
  { turn, story }: Trace,
  { presence, subagents }: RecapSources,
): (Said & { kind: string }) | undefined {
  const activity = activityOf(turn, { ...presence, subagents: subagents.map((one) => one.subagentTurn) });
  if (activity.state === "waiting") {
    return { kind: reportedKind(activity), text: activity.summary, time: activity.since || undefined };
  }
  const wasCutOff = turn.outcome === "interrupted" || (activity.state === "busy" && !presence);
  if (story.endsOnPlan) return undefined;
  const { text = story.doing ?? "", time = turn.since } = turn.calls?.[0] ?? {};
  return wasCutOff ? { kind: "interruption", text, time } : undefined;
}

/** The main result in one line. What was shipped comes before what was said. */
function outcomeOf(
  { story, titles }: Trace,
  { commits, pullRequests }: RecapSources,
): [from?: string, text?: string] {
  const { firstTurn, busiestTurn } = finishedTurns(story);
  const subjects = commits.flatMap(({ subject }) => subject ?? []);
  // The words are masked before a sentence is picked, since a secret is recognised by what stands around it.
  const claim = (reply?: string) => () => reply && claimIn(excerpt(reply, LENGTHS.reply));
  const sources: [string, () => string | undefined][] = [
    ["pull-request", () => pullRequests.find(({ role, title }) => role === "opened" && title)?.title],
    ["commits", () => mainSubjects(subjects)],
    ["plan", () => busiestTurn && titles.plan],
    ["reply", claim((busiestTurn ?? firstTurn)?.reply)],
    ["commits", () => subjects[0]],
  ];
  for (const [from, read] of sources) {
    const text = read();
    if (text) return [from, text];
  }
  return [];
}

/** A commit that git made quietly, in a folder that has gone, is known only by its command's success. */
function isUncommitted({ lastEdit, commitAttempts }: Trace, { subagents }: RecapSources): boolean {
  const attempts = [...commitAttempts, ...subagents.flatMap((one) => one.commitAttempts)];
  const mayHaveCommitted = ({ ok, printed, to = Infinity }: CommitAttempt): boolean =>
    (ok || printed.length > 0) && to >= (lastEdit?.time ?? 0);
  return lastEdit !== undefined && !attempts.some(mayHaveCommitted);
}

/** The story of a conversation, in its own words and in a fixed size. */
export function recapOf(trace: Trace, parts: RecapSources): JsonObject | undefined {
  if (!trace.used) return undefined;
  for (const scale of SCALES) {
    const recap = atScale(trace, parts, scale);
    if (encode(JSON.stringify(recap, null, 4)).length <= MAX_BYTES) return recap;
  }
  return undefined;
}

function atScale(trace: Trace, parts: RecapSources, scale: number): JsonObject {
  const { subagents, commits, pullRequests } = parts;
  const { firstPrompt, lastPrompt, reply, substantialReply, tasks = [] } = trace.story;
  const size = (length: number): number => Math.ceil(length * scale);
  const quoted = (said: Said | undefined, length: number, cut = startAndEnd): JsonObject | undefined =>
    said && {
      at: said.time === undefined ? undefined : utc(said.time),
      quote: cut(said.text, size(length)) || undefined,
    };
  const summary = trace.story.summary ?? (reply && !isSubstantial(reply) ? substantialReply : undefined);
  const stop = stopOf(trace, parts);
  const prompts = lastPrompt?.text !== firstPrompt?.text ? [firstPrompt, lastPrompt] : [firstPrompt];
  // When not all tasks fit, open ones are kept before finished ones.
  const shownTasks = new Set(
    tasks.toSorted((a, b) => Number(a.done) - Number(b.done)).slice(0, size(MAX_ITEMS)),
  );
  const all = [trace, ...subagents].map(({ usage }) => usage);
  const total = (side: "input" | "output"): number | undefined =>
    all.reduce((sum, one) => sum + one[side], 0) || undefined;
  const [from, outcome] = outcomeOf(trace, parts);
  return {
    outcome: outcome ? { quote: excerpt(oneLine(outcome), size(LENGTHS.outcome)), from } : undefined,
    prompts: unlessEmpty(
      prompts.map((one) => quoted(one, LENGTHS.prompt)).filter((one) => one !== undefined),
    ),
    reply: quoted(reply, LENGTHS.reply),
    summary: quoted(summary, LENGTHS.summary),
    stopped_on: stop && { ...quoted(stop, LENGTHS.stop), kind: stop.kind },
    tasks: unlessEmpty(
      tasks
        .filter((task) => shownTasks.has(task))
        .map(({ text, done }) => ({ quote: excerpt(text, size(LENGTHS.task)), done })),
    ),
    commits: unlessEmpty(
      commits.slice(-size(MAX_ITEMS)).map(({ commit, branch, subject }) => ({
        commit,
        branch: branch && excerpt(branch, 100),
        quote: subject ? excerpt(subject, size(LENGTHS.subject)) : undefined,
      })),
    ),
    pull_requests: unlessEmpty(
      pullRequests.slice(0, size(MAX_ITEMS)).map(({ ref, role, title }) => ({
        ref,
        role,
        quote: title && excerpt(oneLine(title), size(LENGTHS.subject)),
      })),
    ),
    uncommitted: isUncommitted(trace, parts) || undefined,
    usage: {
      // A model's name is the one text here that the reference rule reads.
      models: unlessEmpty(
        [...new Set(all.flatMap(({ models }) => [...models]))].filter(isPlainName).slice(0, MAX_MODELS),
      ),
      turns: trace.prompts.person + trace.prompts.program + trace.prompts.script,
      input_tokens: total("input"),
      output_tokens: total("output"),
    },
  };
}

const isPlainName = (name: string): boolean => /^[\w.:@/[\]-]{1,80}$/.test(name) && !/gh-\d/i.test(name);
