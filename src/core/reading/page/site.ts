import { dayOf } from "../../base/dates.ts";
import { groupBy } from "../../base/group.ts";
import { compareText } from "../../base/json/value.ts";
import { toEntry } from "../../ledger/catalogue/entry.ts";
import { readReferences } from "../../ledger/check/reference-rule.ts";
import { idKey } from "../../record/id.ts";
import { isPutOff, type NeedRules, needsSince } from "../../record/session/needs.ts";
import { resumeCommand } from "../../record/session/resume-command.ts";
import type { Session } from "../../record/session/session.ts";
import { issueKey } from "../../text/references/references.ts";
import { buildReport } from "../report/build.ts";
import { fitReport } from "../report/fit.ts";
import { isCut, type Report, totalInWords } from "../report/model.ts";
import { chooseSessions, latestDay, weekUpTo } from "../report/period.ts";
import { type CardRules, cardsOf, clipCard, isImported } from "./cards.ts";
import {
  bucketOf,
  CARD_KINDS,
  type CardGroup,
  dataPath,
  type IndexData,
  isNeed,
  linkTo,
  type PageEntry,
  type PageRecord,
  type SplitList,
} from "./data.ts";
import { type Assets, INDEX_FILE, renderDataFile, renderIndex, type Sha256 } from "./files.ts";
import { indexWords } from "./search-index.ts";

const SESSIONS_A_FILE = 64;
const FIRST_QUESTIONS = 10;
const FIRST_OTHER_CARDS = 3;
const FIRST_REPOSITORIES = 5;
const RECENT_SESSIONS = 5;
const INBOX_TEXT = 500;

interface SiteInput extends Pick<IndexData, "name" | "forge" | "unreadable"> {
  sessions: Session[];
  rules: CardRules;
}

interface Site {
  /** Text by path. index.html comes last, so that written in this order it never names a missing file. */
  files: Map<string, string>;
  inbox: CardGroup[];
}

/** Makes a data file, and gives its name. */
type WriteDataFile = (kind: string, value: unknown[]) => string;

export function buildSite({ sessions, rules, ...ledger }: SiteInput, assets: Assets, sha256: Sha256): Site {
  const files = new Map<string, string>();
  // Named by content, so that no cache can mix two exports.
  const store: WriteDataFile = (kind, value) => {
    const text = renderDataFile(value);
    const name = `${kind}-${sha256(text, "hex").slice(0, 12)}.js`;
    files.set(dataPath(name), text);
    return name;
  };
  const oldestFirst = sessions.toSorted(
    (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || compareText(a.id, b.id),
  );
  const records = toPageRecords(oldestFirst, rules, new URL(ledger.forge).host);
  const listed = records.map(toPageEntry);
  const week = latestWeek(oldestFirst, rules);
  const fitted = week ? fitReport(week).repositories : [];
  const front: IndexData = {
    rules: { now: rules.now, staleDays: rules.staleDays },
    ...ledger,
    sessions: records.length,
    unreviewed: sessions.filter(({ status }) => status === "unreviewed").length,
    imported: sessions.filter(isImported).length,
    inbox: inboxOf(records, store),
    week: week && {
      since: week.since,
      until: week.until,
      tally: totalInWords(week),
      isPast: week.until < dayOf(rules.now),
      repositories: split(fitted, FIRST_REPOSITORIES, (rest) => store("week", rest)),
      uncut: fitted.some(isCut) ? store("week", week.repositories) : undefined,
    },
    recent: listed.toSorted((a, b) => (needsSince(b) ?? 0) - (needsSince(a) ?? 0)).slice(0, RECENT_SESSIONS),
    catalogue: store("catalogue", listed),
    records: inBuckets(records).map((part) => store("records", part)),
    words: indexWords(records.map(({ record }) => record)).map(({ key, postings }) => ({
      key,
      name: store("words", postings),
    })),
  };
  return { files: files.set(INDEX_FILE, renderIndex(front, assets, sha256)), inbox: front.inbox };
}

function inBuckets(records: PageRecord[]): PageRecord[][] {
  // A power of two, so that a growing ledger seldom moves its records.
  const length = 2 ** Math.ceil(Math.log2(Math.max(1, records.length / SESSIONS_A_FILE)));
  const buckets = Array.from({ length }, (): PageRecord[] => []);
  for (const record of records) buckets[bucketOf(idKey(record.id), length)]?.push(record);
  return buckets;
}

function split<Item>(all: Item[], first: number, store: (rest: Item[]) => string): SplitList<Item> {
  const rest = all.length > first ? store(all.slice(first)) : undefined;
  return { total: all.length, first: all.slice(0, first), rest };
}

function inboxOf(records: PageRecord[], store: WriteDataFile): CardGroup[] {
  const cards = records
    .flatMap((record) => record.cards.filter((card) => !(record.putOffUntil && isNeed(card))))
    // A question stays whole, since it is answered from its card.
    .map((card) => (card.question ? card : clipCard(card, INBOX_TEXT)))
    .sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  return CARD_KINDS.map((kind) => {
    const ofKind = cards.filter((card) => card.kind === kind);
    // What has waited longest is the most urgent need. Of the rest, the latest is the most use.
    const ordered = isNeed({ kind }) ? ofKind : ofKind.toReversed();
    const first = kind === "question" ? FIRST_QUESTIONS : FIRST_OTHER_CARDS;
    return { kind, ...split(ordered, first, (rest) => store("inbox", rest)) };
  });
}

/** Each session with its cards, its issues and its lineage among `sessions`. */
function toPageRecords(sessions: Session[], rules: CardRules, forgeHost: string): PageRecord[] {
  const byId = new Map(sessions.map((session) => [idKey(session.id), session]));
  const byParent = groupBy(sessions, ({ derivedFrom }) => derivedFrom && idKey(derivedFrom));
  return sessions.map((session) => {
    const { id, path, stored, derivedFrom } = session;
    const parent = byId.get(idKey(derivedFrom ?? ""));
    return {
      id,
      path,
      record: stored,
      cards: cardsOf(session, rules),
      putOffUntil: isPutOff(session, rules.now) ? session.reviewAfter : undefined,
      resume: resumeCommand(session),
      issues: readReferences(stored, forgeHost).issues,
      parent: parent ? linkTo(parent) : derivedFrom === undefined ? undefined : { id: derivedFrom },
      children: (byParent.get(idKey(id)) ?? []).map(linkTo),
    };
  });
}

/** The catalogue's own entry. A phone loads one for every session, so text that no filter reads is left out. */
function toPageEntry(record: PageRecord, row: number): PageEntry {
  const entry = toEntry(record);
  return {
    ...entry,
    path: String(row),
    cwd: undefined,
    restrictions: [],
    closingReason: undefined,
    leftOff: undefined,
    waiting: entry.waiting.map(({ kind, name }) => ({ kind, name, text: "", options: [] })),
    stepsLeft: entry.stepsLeft?.map(({ number }) => ({ number, title: "" })),
    issues: record.issues.length > 0 ? record.issues.map(issueKey) : undefined,
  };
}

/** The report of the last seven days or, if those had no session, of the last week that had one. */
function latestWeek(sessions: Session[], rules: NeedRules): Report | undefined {
  const today = dayOf(rules.now);
  const reportUpTo = (until: string): Report => {
    const period = weekUpTo(until);
    return buildReport({ period, rules, ...chooseSessions(sessions, period), waiting: [] });
  };
  const thisWeek = reportUpTo(today);
  if (thisWeek.repositories.length > 0) return thisWeek;
  const latest = latestDay(sessions.filter(({ day = "" }) => day <= today));
  return latest === undefined ? undefined : reportUpTo(latest);
}
