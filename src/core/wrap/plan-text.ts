import { count, oneLine } from "../base/text.ts";
import type { Action } from "./actions.ts";
import type { Verdict } from "./claims.ts";
import type { PlanStep, Push, WorkState, WrapPlan } from "./plan.ts";

const EDITS = { memory: "Edit memory", skill: "Edit the skill", edit: "Edit" };
const GIT = { leave: "Leave the work repository as it is", commit: "Commit", push: "Commit and PUSH" };

export function describeAction(action: Action): string {
  switch (action.type) {
    case "decision":
      return `Persist the decision "${action.title}" in ${action.path ?? action.home ?? "the record"}`;
    case "defer":
      return `Defer "${action.title}" ${action.home ? `to ${action.path ?? action.home}` : "(no home: marked skipped)"}`;
    case "delete":
      return `Delete ${action.path} (a copy is kept)`;
    case "promote":
      return `Promote ${action.path} to ${action.to}`;
    case "git":
      return action.action === "leave" ? GIT.leave : `${GIT[action.action]}: "${action.message}"`;
    default:
      return `${EDITS[action.type]} ${action.path}${action.content === undefined ? "" : ", replacing all that it holds"}`;
  }
}

/** For text that goes into a file or a commit as it is. What could steer a terminal is spelt out, so that it is not approved unseen. */
export function spellControls(text: string): string {
  return text.replace(
    /[^\P{Cc}\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}

function pushLines({ remote, url, branch, commits }: Push): string[] {
  const along = commits.length > 0 ? `, with ${count(commits.length, "earlier commit")}:` : "";
  return [
    oneLine(`to ${branch} on ${remote} (${url})${along}`),
    ...commits.map((commit) => `  ${oneLine(commit)}`),
  ];
}

/** Every line that would be written and every file of a commit is shown: approval of a part is no approval. */
function stepLines({ number, action, files = [], removed, push, done, problem }: PlanStep): string[] {
  const removals = new Set(removed);
  const signed = (sign: string, text: string | undefined): string[] =>
    text
      ?.trimEnd()
      .split(/\r?\n/)
      .map((line) => `${sign} ${spellControls(line)}`) ?? [];
  const edit: {
    why?: string;
    append?: string;
    content?: string;
    replace?: string;
    with?: string;
    type: string;
  } = action;
  const details = [
    ...(edit.why ? [oneLine(edit.why)] : []),
    ...signed("-", edit.replace),
    ...signed("+", edit.append ?? edit.content ?? edit.with),
    ...files.map((path) => `${spellControls(path)}${removals.has(path) ? " (removed)" : ""}`),
    ...(push ? pushLines(push) : []),
    ...(done ? ["Done by an earlier run, and not repeated."] : []),
    ...(problem ? [`WOULD FAIL: ${oneLine(problem)}`] : []),
  ];
  return [`  ${number}. ${oneLine(describeAction(action))}`, ...details.map((line) => `       ${line}`)];
}

export function describeClaim({ text, verified, detail, newer }: Verdict): string {
  const later = newer.length > 0 ? `; newer: ${newer.join(", ")}` : "";
  return oneLine(`${verified ? "verified" : "UNVERIFIED"} ${text}${detail ? ` (${detail})` : ""}${later}`);
}

export function describeWork(git: WorkState | null): string {
  if (!git) return "not a git work tree";
  return `${git.branch ?? "a detached head"} at ${git.head?.slice(0, 7) ?? "no commit"}, ${count(git.changes.length, "uncommitted change")}`;
}

export function renderPlan({ session, done, claims, steps, next }: WrapPlan): string[] {
  const cited = new Set(done.flatMap(({ evidence }) => evidence));
  const evidenceLine = (text: string): string => {
    const verdict = claims.find((claim) => claim.text === text);
    return `      ${verdict ? describeClaim(verdict) : `not checked: ${oneLine(text)}`}`;
  };
  return [
    oneLine(
      `Wrap ${session.session_id} (${[session.harness, session.source].filter(Boolean).join(", ") || "harness unknown"})`,
    ),
    `  ${oneLine(`${session.project} in ${session.cwd}: ${describeWork(session.git)}`)}`,
    "",
    "Done",
    ...done.flatMap(({ title, evidence }) => [
      `  - ${oneLine(title)}`,
      ...(evidence.length > 0 ? evidence.map(evidenceLine) : ["      no evidence given"]),
    ]),
    ...(done.length === 0 ? ["  Nothing is recorded."] : []),
    ...claims.filter(({ text }) => !cited.has(text)).map((claim) => `  - ${describeClaim(claim)}`),
    "",
    "Actions",
    ...steps.flatMap(stepLines),
    "",
    `First action of the next session: ${oneLine(next ?? "none was given")}`,
  ];
}
