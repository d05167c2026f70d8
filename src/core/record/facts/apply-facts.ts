import { earlier, later, timeOf } from "../../base/dates.ts";
import { digest } from "../../base/digest.ts";
import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { lastSegment } from "../../base/paths.ts";
import { applyPatch } from "../edit/patch.ts";

/** Where a session began does not change, so these are filled in once. */
const ORIGIN = ["harness", "source", "project", "cwd", "repo", "branch", "derived_from"];
const LISTS = ["files_touched", "commits"];
const LABELS = ["tmux_session_name", "claude_session_name"];
const TIMES = ["date", "started_at", "last_activity_at"];

/** The fields that the tool observes. Every other field is meaning, which a person or agent wrote. */
export const FACT_FIELDS = new Set([
  ...ORIGIN,
  ...LISTS,
  ...LABELS,
  ...TIMES,
  "repo_host",
  "names",
  "team",
  "host",
  "id_source",
  "transcript",
  "restrictions",
  "recap",
  "version",
  "title_source",
  "title_digest",
]);

/** Facts that a person or agent may also state, and whose earlier value is kept nowhere else. */
export const WRITABLE_FACTS = new Set(["team", "repo", "project", "branch", "cwd", "source", "derived_from"]);

// Facts must never push a record past its size limit.
const MAX_LIST_CHARACTERS = 80_000;

/** A derived title that has been edited in the file is written too, though its `title_source` still stands. */
export function hasWrittenTitle({ title, title_source, title_digest }: JsonObject): boolean {
  const text = asText(title);
  return text !== undefined && (!title_source || (title_digest != null && title_digest !== digest(text)));
}

/** Adds what the tool observed. Facts never overwrite meaning. */
export function applyFacts(record: JsonObject, facts: JsonObject): { record: JsonObject; notices: string[] } {
  const notices: string[] = [];
  const next = applyPatch(
    record,
    Object.fromEntries(
      [...LABELS, "names", "team", "transcript", "related"].map((field) => [field, facts[field]]),
    ),
  );
  for (const field of ORIGIN) next[field] = asText(record[field]) ?? facts[field] ?? record[field];
  Object.assign(next, withBetterRepo(record, facts));
  if (facts.repo_host && next.repo === facts.repo) next.repo_host = facts.repo_host;
  // The work has moved to another branch. A branch that the transcript never showed was written by somebody.
  if (asList(facts.branches_seen).includes(record.branch ?? null)) next.branch = facts.branch;
  // A work tree's name was taken for the project before its repository was known.
  if (facts.project && facts.cwd === record.cwd && record.project === lastSegment(asText(record.cwd) ?? "")) {
    next.project = facts.project;
  }
  // Restrictions belong to the latest launch, so an empty list clears them.
  if (facts.restrictions) {
    next.restrictions = asList(facts.restrictions).length > 0 ? facts.restrictions : undefined;
  }
  next.recap = laterRecap(record.recap, facts.recap);
  next.published = withPackages(record.published, asList(asObject(facts.published).packages));
  next.date = earlier(record.date, facts.date);
  next.started_at = earlier(record.started_at, facts.started_at);
  next.last_activity_at = later(record.last_activity_at, facts.last_activity_at);
  // A session can span files, and a later file's first prompt is not the session's.
  const isLaterPrompt =
    facts.title_source === "prompt" &&
    record.title &&
    next.started_at !== facts.started_at &&
    asObject(record.transcript).path !== asObject(facts.transcript).path &&
    record.transcript;
  if (facts.title && facts.title_source && !hasWrittenTitle(record) && !isLaterPrompt) {
    next.title = facts.title;
    next.title_source = facts.title_source;
    next.title_digest = digest(asText(facts.title) ?? "");
  }
  if (facts.amended && Array.isArray(record.commits)) {
    const amended = new Set(asList(facts.amended).map(listKey));
    next.commits = record.commits.filter((item) => !amended.has(listKey(item)));
  }
  for (const field of LISTS.filter((name) => asList(facts[name]).length > 0)) {
    const { list, leftOut } = extend(asList(next[field]), asList(facts[field]));
    next[field] = list;
    if (leftOut > 0) notices.push(`${field} is full: ${leftOut} more were left out.`);
  }
  return { record: next, notices };
}

/** The record's repository, unless the tool has only guessed it. No back-link may rest on a guess. */
export const knownRepo = ({ repo, metadata }: JsonObject): Json | undefined =>
  repo === asObject(metadata).guessed_repo ? undefined : repo;

/** A guess fills a gap, and gives way to a later guess or to proof. What somebody wrote over it stays. */
function withBetterRepo(record: JsonObject, { repo, guessed_repo }: JsonObject): JsonObject {
  if (asText(knownRepo(record)) || !(repo ?? guessed_repo)) return {};
  const metadata = { ...asObject(record.metadata), guessed_repo: repo ? undefined : guessed_repo };
  return { repo: repo ?? guessed_repo, metadata: record.metadata || !repo ? metadata : undefined };
}

/** The time of the latest prompt or reply in a recap. */
function reachOf(recap: Json | undefined): number {
  const { prompts, reply } = asObject(recap);
  return Math.max(0, ...[...asList(prompts), reply].map((said) => timeOf(asObject(said).at) ?? 0));
}

/** A recap is one reading of a conversation, and is replaced whole by a reading that goes as far or further. */
export function laterRecap(stored: Json | undefined, incoming: Json | undefined): Json | undefined {
  return incoming != null && reachOf(incoming) >= reachOf(stored) ? incoming : stored;
}

/** A `published` of another shape is somebody's words, and stays as it is. */
function withPackages(published: Json | undefined, found: Json[]): Json | undefined {
  const { packages = [] } = asObject(published);
  if (found.length === 0 || (published != null && !isObject(published)) || !Array.isArray(packages ?? [])) {
    return published;
  }
  const written = asList(packages).map((item) => JSON.stringify(item));
  const isNew = (item: Json): boolean => {
    const { name, version } = asObject(item);
    return !written.some((text) =>
      [name, version].every((part) =>
        new RegExp(`(?<![\\w.-])${(asText(part) ?? "").replace(/\W/g, "\\$&")}(?![\\w.-])`).test(text),
      ),
    );
  };
  return { ...asObject(published), packages: [...asList(packages), ...found.filter(isNew)] };
}

/** Joins two readings of one session. The first wins where they differ, and spans and lists add up. */
export function combineFacts(first: JsonObject, second: JsonObject): JsonObject {
  const titled =
    first.title && (first.title_source !== "prompt" || (second.title_source ?? "prompt") === "prompt")
      ? first
      : second;
  return {
    ...applyPatch(second, first),
    recap: first.recap ?? second.recap,
    title: titled.title,
    title_source: titled.title_source,
    date: earlier(first.date, second.date),
    started_at: earlier(first.started_at, second.started_at),
    last_activity_at: later(first.last_activity_at, second.last_activity_at),
  };
}

/** git lengthens a short hash as a repository grows, so a commit goes by its first seven digits. */
const listKey = (item: Json): Json =>
  asObject(item).path ??
  /^(?:[\w.-]+\/[\w.-]+@)?([0-9a-f]{7})[0-9a-f]*$/.exec(asText(item) ?? "")?.[1] ??
  item;

function extend(old: Json[], found: Json[]): { list: Json[]; leftOut: number } {
  // A hash that was stored before its repository was known gives way to the full form.
  const qualified = new Map(
    found.filter((item) => asText(item)?.includes("@")).map((item) => [listKey(item), item]),
  );
  const list = old.map(
    (item) => (/^[0-9a-f]+$/.test(asText(item) ?? "") && qualified.get(listKey(item))) || item,
  );
  const known = new Set(list.map(listKey));
  let room = MAX_LIST_CHARACTERS - JSON.stringify(list).length;
  let leftOut = 0;
  for (const item of found.filter((one) => !known.has(listKey(one)))) {
    room -= JSON.stringify(item).length + 1;
    if (room < 0) leftOut++;
    else list.push(item);
  }
  return { list, leftOut };
}

/** Keeps a label that has been replaced, so that the session can still be found by it. */
export function keepFormerNames(before: JsonObject, after: JsonObject): JsonObject {
  const former = LABELS.flatMap((field) =>
    before[field] === after[field] ? [] : (asText(before[field]) ?? []),
  );
  return former.length > 0 ? applyPatch(after, { names: [...new Set(former)] }) : after;
}
