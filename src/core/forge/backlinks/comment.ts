import { asList, asText, compareText, forEachString, type Path, sameJson } from "../../base/json/value.ts";
import { atMost, oneLine } from "../../base/text.ts";
import { isProse } from "../../ledger/check/reference-rule.ts";
import { repoOfIssue } from "../../ledger/mentions.ts";
import { joined } from "../../record/session/item-text.ts";
import type { Session } from "../../record/session/session.ts";
import { blocksThatFit, fileLink, type LedgerSite, MAX_BODY, prose } from "../../text/forge-markdown.ts";
import { blankCode, issueKey, scanReferences } from "../../text/references/references.ts";
import type { BacklinkEntry } from "./entries.ts";

/** A comment stands in other people's repositories, so of `stored` it gets only the sentences that name the issue, and commits. */
type BacklinkedSession = Pick<
  Session,
  "id" | "path" | "statusLabel" | "day" | "title" | "work" | "stored" | "openSteps"
>;

/** Names the ledger, so that two ledgers each keep a comment of their own on one issue. */
export function backlinkMarker(ledgerRepo: string): string {
  return `<!-- sessledger:back-link ${ledgerRepo.toLowerCase()} -->`;
}

interface Context {
  /** The keys by which records name the issue. */
  keys?: string[];
  /** Entries of the present comment that stay as they are. */
  kept?: BacklinkEntry[];
}

/** Without `detailed` the comment carries only id, status, date and link. */
export function renderBacklink(
  site: LedgerSite,
  sessions: BacklinkedSession[],
  detailed: boolean,
  { keys = [], kept = [] }: Context = {},
): string {
  const marker = backlinkMarker(site.repo);
  const entries = [
    ...sessions.map((session) => ({
      id: session.id,
      day: session.day,
      text: entryText(site, session, detailed, keys),
    })),
    ...kept
      .filter(({ id }) => !sessions.some((session) => session.id === id))
      .map(({ id, day, facts, text }) => ({ id, day, text: detailed ? text : `- ${facts}` })),
  ];
  if (entries.length === 0) return `${marker}\nNo session in the ledger mentions this any more.`;
  const newestFirst = entries
    .toSorted((a, b) => compareText(b.day ?? "", a.day ?? "") || compareText(a.id, b.id))
    .map(({ text }) => text);
  return [
    marker,
    "**Agent sessions that mention this**",
    "",
    ...blocksThatFit(newestFirst, MAX_BODY - 500),
  ].join("\n");
}

function entryText(site: LedgerSite, session: BacklinkedSession, detailed: boolean, keys: string[]): string {
  const { id, path, title } = session;
  const facts = joined(" · ", fileLink(site, path, id), session.statusLabel, session.day);
  if (!detailed) return `- ${facts}`;
  const lines = detailLines(session, sentencesNaming(session, keys, new URL(site.server).host));
  const commits = commitsIn(session, keys);
  return [
    title === undefined ? `- ${facts}` : `- ${prose(title)}<br>${facts}`,
    ...atMost(
      5,
      lines.map((line) => `  - ${line}`),
      "  - ",
    ),
    ...(commits.length > 0 ? [`  - Commits: ${atMost(MAX_COMMITS, commits).join(", ")}`] : []),
  ].join("\n");
}

const MAX_COMMITS = 10;

/** Only those in the issue's own repository, whose readers can see them anyway. The forge makes a link of each. */
function commitsIn({ stored }: BacklinkedSession, keys: string[]): string[] {
  const repos = keys.map(repoOfIssue);
  return asList(stored.commits).flatMap((commit) => {
    const [, repo = "", hash = ""] = /^(\S+)@([0-9a-f]{7,40})$/.exec(asText(commit) ?? "") ?? [];
    return repos.includes(repo.toLowerCase()) ? hash : [];
  });
}

/** The work is told only where the whole session is about the issue: its title names it, or no sentence does. */
function detailLines({ title = "", work }: BacklinkedSession, sentences: Sentence[]): string[] {
  const beyondTitle = sentences.filter(({ text }) => !title.includes(text));
  const isAboutIt = sentences.length === 0 || beyondTitle.length < sentences.length;
  const otherWork = (isAboutIt ? work : [])
    .map(({ name }) => name)
    .filter((name) => name !== "" && name !== title && !beyondTitle.some(({ text }) => name.includes(text)));
  return [
    ...beyondTitle.map(({ label, text }) => joined(": ", label, prose(text, MAX_SENTENCE))),
    ...otherWork.map((name) => prose(name)),
  ];
}

const MAX_SENTENCE = 300;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf)\.)\s|\n/i;
const LABELS = new Map<Path[number] | undefined, string>([
  ["next", "Next"],
  ["decisions", "Decided"],
  ["failures", "Failed"],
  ["held_decisions", "Question"],
  ["agent_proposal", "Proposal"],
  ["earlier_proposals", "Proposal"],
]);

interface Sentence {
  /** Keeps a plan or a failure from being read as work that was done. */
  label?: string;
  text: string;
}

type SessionText = Pick<Session, "stored" | "openSteps">;

/** The sentences of a session that name an issue by one of its `keys`. A reference that stands alone is no sentence. */
function sentencesNaming(session: SessionText, keys: string[], forgeHost: string): Sentence[] {
  const namesIt = (text: string): boolean =>
    scanReferences(text, forgeHost).issues.some((issue) => keys.includes(issueKey(issue)));
  // A script without spaces glues its words to the reference.
  const isWord = (word: string): boolean =>
    /\p{L}/u.test(scanReferences(word, forgeHost).issues.length > 0 ? word.replace(/[!-~]/g, "") : word);
  const found = new Map<string, Sentence>();
  forEachString(session.stored, (text, path) => {
    if (!isProse(path) || !namesIt(text)) return;
    let start = 0;
    // Split with the code blanked, so that no sentence ends inside it and no reference in it counts.
    for (const blanked of blankCode(text).split(SENTENCE_END)) {
      const sentence = oneLine(text.slice(start, start + blanked.length));
      start += blanked.length + 1;
      if (!namesIt(blanked) || found.has(sentence)) continue;
      const words = sentence.split(" ");
      if (!words.some(isWord)) continue;
      found.set(sentence, { label: labelOf(session, path), text: around(words, words.findIndex(namesIt)) });
    }
  });
  return [...found.values()];
}

function labelOf({ stored, openSteps }: SessionText, [field, index]: Path): string | undefined {
  if (field !== "next_steps") return LABELS.get(field);
  const step = asList(stored.next_steps)[Number(index)];
  return openSteps.some(({ value }) => sameJson(value, step)) ? "Next" : "Step";
}

/** Drops the start of a sentence so long that the cut at its end would take the reference. */
function around(words: string[], reference: number): string {
  const isInReach = words.slice(0, reference + 1).join(" ").length < MAX_SENTENCE;
  return isInReach ? words.join(" ") : `…${words.slice(Math.max(0, reference - 12)).join(" ")}`;
}
