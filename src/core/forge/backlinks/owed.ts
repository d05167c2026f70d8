import * as z from "zod/mini";
import { canonical } from "../../base/json/value.ts";
import { sessionOfFile } from "../../ledger/check/from-checked.ts";
import type { Mention } from "../../ledger/mentions.ts";
import type { LedgerSite } from "../../text/forge-markdown.ts";
import { renderBacklink } from "./comment.ts";

export const FAULTS = [
  "locked",
  "missing",
  "gone",
  "forbidden",
  "no-token",
  "bad-token",
  "moved-away",
  "failed",
] as const;
export type Fault = (typeof FAULTS)[number];

const key = z.string().check(z.regex(/^[\w-]+\/[\w.-]+#\d+$/));

/** What one run of the Action leaves for the next. */
export const linkStateModel = z.object({
  /** The commit up to which every change is either posted, or listed below. */
  commit: z.string().check(z.regex(/^[0-9a-f]{40}$/)),
  run: z.number(),
  owed: z.array(key),
  /** When `owed` overflows: every mentioned issue from this key on is owed too. */
  owedFrom: z.optional(key),
  /** Issues on which the comment was refused, with the one tried longest ago first. */
  blocked: z.array(z.tuple([key, z.enum(FAULTS)])),
  moved: z.record(key, key),
  /** Issues whose comment keeps the entry of an invalid record. They are looked at again when such a record changes. */
  kept: z.optional(z.array(key)),
  /** The comments were written without words from conversations. */
  withheld: z.optional(z.boolean()),
  /** The mentioned repositories that the last daily run found public, and whose comments it trimmed. */
  publicRepos: z.optional(z.array(z.string())),
});

export type LinkState = z.infer<typeof linkStateModel>;

/** The issues whose comment differs between two states of the ledger. */
export function changedIssues(
  site: LedgerSite,
  before: Map<string, Mention>,
  after: Map<string, Mention>,
): string[] {
  const commentOn = (mention: Mention | undefined): string =>
    renderBacklink(site, mention?.sessions.map(sessionOfFile) ?? [], true, { keys: mention?.keys });
  return [...new Set([...after.keys(), ...before.keys()])].filter((issue) => {
    const [old, now] = [before.get(issue)?.sessions ?? [], after.get(issue)?.sessions ?? []];
    if (old.length === now.length && now.every((file, at) => file === old[at])) return false;
    return commentOn(before.get(issue)) !== commentOn(after.get(issue));
  });
}

export function stillOwed({ owed, owedFrom }: LinkState, mentions: Map<string, Mention>): string[] {
  return [
    ...owed,
    ...[...mentions.keys()].filter((issue) => owedFrom !== undefined && issue >= owedFrom).sort(),
  ];
}

function asManyAsFit<Item>(room: number, items: Item[]): Item[] {
  let used = 0;
  return items.filter((item) => (used += JSON.stringify(item).length + 1) <= room);
}

/** Makes the state fit in an issue's body. What does not fit stays owed through `owedFrom`. */
export function compactState(state: LinkState, mentions: Map<string, Mention>): LinkState {
  const blocked = asManyAsFit(6000, state.blocked);
  const kept = state.kept && asManyAsFit(2000, state.kept);
  const all = [
    ...new Set([
      ...state.owed,
      ...(state.kept?.slice(kept?.length) ?? []),
      ...state.blocked.slice(blocked.length).map(([issue]) => issue),
    ]),
  ].sort();
  // An issue that is no longer mentioned could not be found again, so it is listed first.
  const ordered = [
    ...all.filter((issue) => !mentions.has(issue)),
    ...all.filter((issue) => mentions.has(issue)),
  ];
  const owed = asManyAsFit(8000, ordered);
  const owedFrom = ordered.slice(owed.length).find((issue) => mentions.has(issue));
  const moved = Object.fromEntries(asManyAsFit(3000, Object.entries(state.moved)));
  const publicRepos = state.publicRepos && asManyAsFit(2000, state.publicRepos);
  return { ...state, owed, owedFrom, blocked, moved, kept, publicRepos };
}

/** The run number and the order of `blocked` do not count, so that a run with no news need not edit the tracking issue. */
export function isSameState(a: LinkState, b: LinkState): boolean {
  const essence = (state: LinkState): string =>
    canonical({ ...state, run: 0, blocked: state.blocked.map(String).sort() });
  return essence(a) === essence(b);
}
