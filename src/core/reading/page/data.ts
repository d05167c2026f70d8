import { digest } from "../../base/digest.ts";
import type { CatalogueEntry } from "../../ledger/catalogue/entry.ts";
import type { NeedRules } from "../../record/session/needs.ts";
import type { MaskedRecord } from "../../record/session/stored.ts";
import type { SessionSummary } from "../../record/session/summary.ts";
import type { ReportPeriod, RepositoryReport } from "../report/model.ts";

// What the export writes and the browser reads.

export const DATA_FOLDER = "sessledger-data";
export const dataPath = (name: string): string => `${DATA_FOLDER}/${name}`;
export const DATA_FILE_NAME = /^[a-z]+-[0-9a-f]{12}\.js$/;
export const FRONT_ELEMENT = "front";
export const SCRIPT_POLICY = "sessledger";

/** The kinds of need, as `needsOf` defines them. What is overdue comes before what may have arisen today. */
const NEED_KINDS = ["overdue", "question", "conflict"] as const;
/** After the needs come things that are worth a look, and ask for nothing. */
export const CARD_KINDS = [...NEED_KINDS, "unfinished", "unverified", "interrupted", "ongoing"] as const;
export type CardKind = (typeof CARD_KINDS)[number];

export const isNeed = ({ kind }: { kind: CardKind }): boolean => NEED_KINDS.some((one) => one === kind);

export interface SessionLink {
  id: string;
  /** Absent when the session is not on the page. */
  title?: string;
}

export interface CardQuestion {
  /** What `decide` calls it. */
  name: string;
  /** Who should answer. */
  from?: string;
  /** A hash of the question's wording. The `decide` command passes it on, since the page may be older than the record. */
  fingerprint: string;
  options: { label: string; text: string; detail?: string; recommended?: boolean }[];
  /** Where the forge shows its issue, if it gets one. */
  issueUrl?: string;
}

/** One thing that waits for the reader, or is worth a look. */
export interface Card {
  kind: CardKind;
  session: SessionLink;
  /** The session's last activity. */
  since?: number;
  /** Its repository, or else its project. */
  place?: string;
  host?: string;
  text?: string;
  details: string[];
  question?: CardQuestion;
  /** Words of the conversation, which are shown with no links. */
  quote?: string;
  /** The quote is a tool call, which is not read aloud. */
  quotesToolCall?: boolean;
  command?: string;
}

/** A list whose start is inside index.html. */
export interface SplitList<Item> {
  total: number;
  first: Item[];
  /** The data file with those after `first`. */
  rest?: string;
}

export interface CardGroup extends SplitList<Card> {
  kind: CardKind;
}

/** The week's report, without its part on what waits: the cards show that. */
export interface Week extends ReportPeriod {
  /** Such as "140 sessions in 3 repositories". */
  tally: string;
  /** No session was active in the seven days up to the export, so this is the last week that had one. */
  isPast: boolean;
  repositories: SplitList<RepositoryReport>;
  /** The data file that has the same repositories with no line cut. Absent where none was. */
  uncut?: string;
}

/** All that the first screen needs. It is inside index.html, and names the data files. */
export interface IndexData {
  /** `now` is when the page was made. */
  rules: NeedRules;
  name: string;
  forge: string;
  sessions: number;
  unreadable: number;
  /** How many sessions ended with nobody saying what they left. */
  unreviewed: number;
  imported: number;
  inbox: CardGroup[];
  week?: Week;
  recent: PageEntry[];
  catalogue: string;
  records: string[];
  words: WordFile[];
}

/** A session in the list of all. Its `path` is its place in that list, by which the index of words knows it. */
export interface PageEntry extends CatalogueEntry {
  issues?: string[];
}

/** One session, as its own view loads it. What depends on the time, the policy or a harness is worked out already. */
export interface PageRecord extends MaskedRecord {
  cards: Card[];
  /** The day until which its needs are put off, if that had not come at the export. */
  putOffUntil?: string;
  resume?: string;
  issues: string[];
  parent?: SessionLink;
  children: SessionLink[];
}

/** The index of words is in order. A file holds the words from its key up to the next file's. */
export interface WordFile {
  key: string;
  name: string;
}

/** Gives the list in a data file. */
export type LoadList = <Item>(name: string) => Promise<Item[]>;

export function bucketOf(key: string, buckets: number): number {
  return Number.parseInt(digest(key), 36) % buckets;
}

/** A link needs some text, so a session with no title goes by its id. */
export const linkText = ({ id, title }: SessionSummary): string => title ?? id;

export const linkTo = (session: SessionSummary): SessionLink => ({
  id: session.id,
  title: linkText(session),
});
