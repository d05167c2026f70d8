import { join } from "node:path";
import { dayOf, timeOf, utc } from "../../../core/base/dates.ts";
import { MAX_BYTES } from "../../../core/base/json/parse.ts";
import { paneLabel } from "../../../core/harness/terminal/pane.ts";
import { turnUsedLedger } from "../../../core/questions/waits/in-pane.ts";
import { MAX_REQUEST, toDecision } from "../../../core/questions/waits/to-decision.ts";
import { holdDecision } from "../../../core/record/edit/patch-questions.ts";
import { forwardedWaits } from "../../../core/record/session/question.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { isClosed, isOpen } from "../../../core/record/status.ts";
import { writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { askGit } from "../../../io/git/command.ts";
import { obeyed } from "../../config/reach.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { expectAnswer } from "../../ledger/remote/waiting-list.ts";
import { waitsFolder } from "./held-dialogs.ts";
import { canBeWoken, lastKeyAt, type OpenPrompt } from "./standing.ts";
import { readProgress, saveProgress, type Visit, writeWithFacts } from "./wait-writes.ts";

/** Less than this does not tell a wait from a harness that is between two steps. */
const SHORTEST_GRACE_MS = 3000;
/** The time of the last key is noted only once in this long. */
const KEY_TIME_GRAIN_MS = 8000;
/** What is kept of a request once a record is half full. */
const ROOM_WHEN_FULL = 500;

/** There while a session may have a wait to settle, also after it has ended. */
export const forwardedSign = (host: Host, id: string): string => join(waitsFolder(host, id), "forwarded");

/** Whether a wait's id is that of a prompt. One whose hook has gone is known by the first part alone. */
export const isAbout = (waitId: string, { id }: OpenPrompt): boolean =>
  waitId === id || waitId.startsWith(`${id}-`);

/** When the session's prompt is to be forwarded. Undefined where it never is. */
export function dueAt(
  { survey, standing }: Visit,
  session: Session | undefined,
  graceMs: number,
): number | undefined {
  const { id, prompt, agent, entries, turn } = standing;
  if (!prompt || isClosed(session?.status)) return undefined;
  // An agent that has used `ask` often repeats its question in words.
  if (prompt.kind === "choice" && session?.waiting.some(({ wait }) => !wait) && turnUsedLedger(entries)) {
    return undefined;
  }

  const keyAt = lastKeyAt(standing);
  const earlier = forwardedWaits(session?.stored ?? {});
  const isRepeat = earlier.some(({ wait }) => {
    const goesOn = !prompt.isDialog && readProgress(survey.host, id, wait)?.goesOnAfter === (turn.key ?? "");
    // Two prompts can share an id, as those of one script do, and so does one that is met again after a resume.
    const wasLeftAtPane = (wait.answeredInPane || wait.withdrawnAs) && keyAt > (timeOf(wait.at) ?? Infinity);
    return (goesOn || isAbout(wait.id, prompt)) && !wasLeftAtPane;
  });
  if (isRepeat) return undefined;

  const began = Math.max(prompt.since, agent?.startedAt ?? 0);
  if (keyAt > began) return keyAt + KEY_TIME_GRAIN_MS + graceMs;
  // An owner who has just asked something back has the phone in hand.
  const isInTalk = earlier.some(({ askedBack }) => (timeOf(askedBack.at(-1)?.reply?.at) ?? 0) >= began);
  // A time from a wrong clock must not put it off.
  return Math.min(began, survey.at) + (isInTalk ? 0 : Math.max(graceMs, SHORTEST_GRACE_MS));
}

/** Makes a question of the session's prompt. */
export async function forwardWait(visit: Visit, prompt: OpenPrompt): Promise<void> {
  const { ledger, survey, standing } = visit;
  const { host } = ledger;
  const { id, pane } = standing;
  const forwarding = {
    at: utc(host.now()),
    number: (await waitsToday(ledger)) + 1,
    pane: pane && paneLabel(pane),
    paneOnly: prompt.isDialog ? !prompt.held : !canBeWoken(survey, standing),
    obeysApprovals: obeyed(host).includes("approvals"),
  };
  writeAtomically(forwardedSign(host, id), ledger.root, { durable: false });
  saveProgress(host, id, { id: prompt.id, at: forwarding.at }, { since: prompt.since });
  const { commit } = await writeWithFacts(visit, "wait", (record, { decisionsElsewhere = [] }) => {
    const room = JSON.stringify(record).length > MAX_BYTES / 2 ? ROOM_WHEN_FULL : MAX_REQUEST;
    const [held] = holdDecision(record, toDecision(prompt, { ...forwarding, room }), decisionsElsewhere);
    return isOpen(held.status) ? { ...held, status: "held" } : held;
  });
  if (commit && !forwarding.paneOnly && ledger.delivery !== "offline") expectAnswer(ledger, id);
}

/** Of all machines, as far as this clone has heard. */
async function waitsToday(ledger: Ledger): Promise<number> {
  const repo = await ledger.repository();
  const since = `--since=${dayOf(ledger.host.now())}T00:00:00Z`;
  return Number(
    (repo && (await askGit(repo, ["rev-list", "--count", since, "--grep=^wait [^ ]*$", "HEAD", "--"]))) ?? 0,
  );
}
