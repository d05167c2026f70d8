import { type Finding, isError } from "../../base/finding.ts";
import { atMost, count, shorten } from "../../base/text.ts";
import type { Preview } from "../../ledger/mentions.ts";
import { closeReply, decideReply, snoozeReply } from "../../questions/comments/commands.ts";
import { optionMark } from "../../questions/question-issue.ts";
import { detailText, joined } from "../../record/session/item-text.ts";
import {
  isPutOff,
  type Need,
  type NeedRules,
  needsEvenIfPutOff,
  needsOf,
} from "../../record/session/needs.ts";
import type { Question } from "../../record/session/question.ts";
import { FROM_CONVERSATION } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import { findingItem } from "../../text/findings/finding-text.ts";
import {
  blocksThatFit,
  code,
  fileLink,
  type LedgerSite,
  prose,
  quietIssueLink,
  section,
} from "../../text/forge-markdown.ts";
import { answerChanges, renderSessionChange, type SessionChange } from "./session-change.ts";

export const REVIEW_MARKER = "<!-- sessledger:review -->";

export interface Review {
  /** Findings in the files that the pull request changes. */
  findings: Finding[];
  /** Errors in the files that it leaves alone. */
  inherited: Finding[];
  /** Changed files that decide how the ledger is judged, or what git shows of it. */
  sensitive: string[];
  sessions: SessionChange[];
  backlinks: Preview[];
  rules: NeedRules;
}

/** Written for a phone: what needs the reviewer comes first, in short lists and no tables. */
export function renderReview(
  site: LedgerSite,
  { findings, inherited, sensitive, sessions, backlinks, rules }: Review,
): string {
  const errors = findings.filter(isError);
  const present = sessions.flatMap(({ after }) => after ?? []);
  const where = ({ id, path }: Pick<Session, "id" | "path">): string =>
    sessions.length > 1 ? ` (${fileLink(site, path, id)})` : "";
  const itemsOf = (some: Finding[]): string[] => some.map((finding) => findingItem(site, finding));
  const needs = [
    ...sensitive.map((path) =>
      isGitControlFile(path)
        ? `- **Changes what git sees:** ${code(path)}. It can hide or alter records, in this diff and in every clone. Read that change yourself.`
        : `- **Changes the rules:** ${code(path)}. This review used the base branch's. Read that change yourself.`,
    ),
    ...sessions.flatMap((change) => answerChanges(change).map((text) => `- ${text}${where(change)}`)),
    ...itemsOf(errors),
    ...present.flatMap((session) =>
      needsOf(session, rules).map((need) => needItem(need, session, where(session))),
    ),
  ];
  const cautions = present.flatMap((session) =>
    cautionsOf(session, rules).map((text) => `- ${text}${where(session)}`),
  );
  const links = backlinks.map(
    ({ issue, allowed }) =>
      `- ${quietIssueLink(site, issue)}${allowed ? "" : " (skipped: not in `backlinks.repos`)"}`,
  );
  const isAllKnown = present.every(
    ({ hasWrittenWords, leftOff, waiting }) =>
      hasWrittenWords && !leftOff?.unfinished && waiting.length === 0,
  );
  const allClear = isAllKnown ? "Nothing needs a decision." : "No recorded question is due.";
  const outcome =
    errors.length > 0 ? `**Check failed:** ${count(errors.length, "error")}.` : "**Check passed.**";
  return [
    REVIEW_MARKER,
    `${outcome} ${count(sessions.length, "session")} changed.${needs.length > 0 ? "" : ` ${allClear}`}`,
    ...section("Needs you", blocksThatFit(needs, 18_000)),
    ...section("Worth a look", blocksThatFit(cautions, 4000)),
    ...section(
      "What changed",
      blocksThatFit(
        sessions.map((session) => renderSessionChange(site, session)),
        20_000,
      ),
    ),
    ...section("Merging will back-link", blocksThatFit(links, 6000)),
    ...section("Warnings", blocksThatFit(itemsOf(findings.filter((one) => !isError(one))), 4000)),
    ...section("Already on the base branch", blocksThatFit(itemsOf(inherited), 4000)),
  ].join("\n");
}

function needItem(need: Need<Question>, { id, ongoing }: Session, where: string): string {
  if (need.kind === "conflict") {
    return `- **Conflict:** ${need.text}${where} · ${code(`sessledger settle ${id}`)}`;
  }
  if (need.kind === "overdue") {
    return `- **Overdue:** ${need.text}${where} · ${code(closeReply(id, ongoing))} · ${code(snoozeReply(id))}`;
  }
  const { kind, name, from, text, details, options } = need.question;
  const label = kind === "proposal" ? "Proposal" : joined(" ", "Decide", name, from && `(${from})`);
  const more = atMost(
    6,
    details.map((detail) => prose(detailText(detail), 400)),
    "",
  );
  const choices = options.map(
    (option) =>
      `  ${optionMark(option.label)} ${prose(joined(" · ", option.text, ...option.details.map(detailText)), 300)}`,
  );
  return [
    [`- **${prose(label, 80)}:** ${prose(text, 400)}${where}`, ...more].join("<br>"),
    ...atMost(10, choices, "  - "),
    `  - Reply ${code(decideReply(shorten(name, 80), id))}`,
  ].join("\n");
}

/** What a reviewer should know, though it asks for no decision now. */
function cautionsOf(session: Session, rules: NeedRules): string[] {
  const putOff = isPutOff(session, rules.now) ? needsEvenIfPutOff(session, rules) : [];
  return [
    ...putOff.map(({ text }) => `**Put off until ${session.reviewAfter}:** ${prose(text)}`),
    ...(session.leftOff?.unfinished ? [`**${FROM_CONVERSATION}:** ${session.leftOff.state}`] : []),
    ...(session.wrap.failed ? [`**A wrap failed:** ${prose(session.wrap.failed)}`] : []),
    ...session.unverifiedClaims.map((claim) => `**Unverified:** ${prose(claim)}`),
  ];
}

/** The forge's workflows and its list of who must approve. */
const OF_THE_FORGE = /^(?:\.(?:github|gitea|forgejo)(?:\/|$)|(?:docs\/)?CODEOWNERS$)/i;
/** Any case, since a disk that ignores case gives git these files under any spelling. */
const OF_GIT = /(?:^|\/)\.(?:gitattributes|gitignore|gitmodules|lfsconfig|mailmap)$/i;

const isGitControlFile = (path: string): boolean => OF_GIT.test(path);

/** Whether a file decides how the ledger in the folder `prefix` is judged, or what git shows of it. */
export function isSensitive(path: string, prefix: string, ruleFiles: string[]): boolean {
  if (OF_THE_FORGE.test(path) || ruleFiles.some((file) => file.toLowerCase() === path.toLowerCase())) {
    return true;
  }
  // git's files bear on their own folder and all below it.
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return isGitControlFile(path) && (folder.startsWith(prefix) || prefix.startsWith(folder));
}
