import { digest } from "../base/digest.ts";
import { entriesOf, type JsonObject } from "../base/json/value.ts";
import type { Session } from "../record/session/session.ts";
import type { SessionSummary } from "../record/session/summary.ts";
import type { Draft } from "./draft.ts";
import { headOf, propertyText, updateFrontMatter } from "./front-matter.ts";
import { ended, endingOf, isBlank, spaced } from "./lines.ts";
import { mergeLines } from "./merge-lines.ts";
import { changeTo, type Page, type PageChange } from "./pages.ts";
import type { Records } from "./selection.ts";
import { findStamp, lineHash, lineHashesIn, type PageIdentity, type PageKind, renderStamp } from "./stamp.ts";

const valuesOf = ({ front }: Draft, { kind }: PageIdentity): JsonObject | undefined =>
  front && { ...front, sessledger: kind };

function memoryOf(draft: Draft, identity: PageIdentity): string {
  const properties = entriesOf(valuesOf(draft, identity) ?? {}).map(propertyText);
  return [...properties, ...draft.lines.filter((line) => !isBlank(line)), ...(draft.facts ?? [])]
    .map(lineHash)
    .join("");
}

export interface SessionPage {
  page: Page;
  kind: PageKind;
  draft: (session: Session) => Draft;
  /** All that the draft depends on besides the record. */
  inputs?: string;
}

/** `updatePage` for a page about one session. Its record is not even parsed when the stamp is what it would give. */
export function updateSessionPage(
  records: Records,
  summary: SessionSummary,
  { page, kind, draft, inputs }: SessionPage,
): PageChange | undefined {
  const identity = { kind, id: summary.id };
  let drafted: Draft | undefined;
  const draftOnce = (session: Session): Draft => (drafted ??= draft(session));
  const wanted = records.cached(
    summary,
    kind,
    (session) => digest(memoryOf(draftOnce(session), identity)),
    inputs,
  );
  const stamp = findStamp(page.text ?? "", identity);
  if (stamp && digest(stamp.memory) === wanted) return changeTo(page, page.text ?? "");
  const session = records.read(summary);
  return session && updatePage(page, identity, draftOnce(session));
}

/**
 * Brings a page up to date, and keeps what the user did to it. A page that lists other pages has no session id.
 * Its deleted lines come back, since it must be complete.
 */
export function updatePage(page: Page, identity: PageIdentity, draft: Draft): PageChange {
  const text = page.text ?? "";
  const ending = endingOf(text);
  const head = headOf(text);
  const rest = text.slice(head.length);
  const stamp = findStamp(rest, identity);
  const written = lineHashesIn(stamp);
  const values = valuesOf(draft, identity);
  const memory = memoryOf(draft, identity);
  const restore = identity.id === undefined;
  if (memory === stamp?.memory && !restore) return changeTo(page, text);

  const newHead = values
    ? updateFrontMatter(head, values, (property) => written.includes(lineHash(property)), ending)
    : head;
  if (typeof newHead !== "string") return { path: page.path, fault: page.fault ?? newHead.fault };
  const current = rest.slice(0, stamp?.start);
  const body = mergeLines({
    current,
    written,
    fresh: draft.lines,
    restore,
    ending,
    formerly: draft.formerly,
  });
  const above = newHead.endsWith("---") ? ended(newHead, ending) : newHead;
  const below = stamp ? rest.slice(stamp.end) : ending;
  const parted = stamp && body === current ? body : spaced(body, ending);
  return changeTo(page, above + parted + renderStamp(identity, memory) + below);
}
