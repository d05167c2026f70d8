import { digest } from "../../../core/base/digest.ts";
import type { JsonObject } from "../../../core/base/json/value.ts";
import type { HookCall } from "../../../core/machine/hook-call.ts";
import { renderBrief } from "../../../core/questions/brief/brief.ts";
import {
  type News,
  newsThatFits,
  renderNews,
  renderReminder,
  WAKE_PROMPT,
} from "../../../core/questions/brief/news.ts";
import { expectsAnswer } from "../../../core/questions/brief/pace.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { isClosed } from "../../../core/record/status.ts";
import { attempt, isFolder, statOf } from "../../../io/base/files.ts";
import { tryLock } from "../../../io/machine/lock.ts";
import { exclusionTest, loadPrivateWords, privacySettings } from "../../config/user-config.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import { isLedger } from "../../ledger/location.ts";
import {
  CANNOT_REACH,
  expectAnswer,
  keepExpecting,
  type LedgerAddress,
  lastPoll,
} from "../../ledger/remote/waiting-list.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { sessionsOfFolder } from "../../machine/folder-sessions.ts";
import { brokenLoopNotice } from "../../machine/health/broken-loop.ts";
import { inboxOf, RECHECK_MARK, recordMark } from "../answers/inbox.ts";
import { briefedKeys, reasonsToWake, untoldNews, wakesAgent } from "../answers/untold.ts";
import { otherSessionsToBrief, ownAndClearedSessions, placesOf } from "./sessions-to-brief.ts";
import { readShortlists } from "./shortlists.ts";

/** How long a brief waits for another process: the one that makes its cache, or the sweep after a clear. */
const PATIENCE_MS = 1200;

/** A reminder stays in the agent's context, so it is repeated only when that may have been a long time ago. */
const REMIND_AFTER_MS = 4 * 60 * 60_000;

/** Text for the agent. Nothing counts as told until `heard` is called, so a hook that dies loses nothing. */
interface AgentMessage {
  text?: string;
  heard?: () => void;
}

const FAULTY_SETTINGS =
  "Nothing is recorded on this machine until its sessledger config is mended. `sessledger doctor` says how.";

/** What a hook tells its agent: the brief if one is owed, and else whatever is new in the session's own record. */
export async function prepareMessage(
  address: LedgerAddress,
  call: HookCall,
  owesBrief: boolean,
): Promise<AgentMessage> {
  const { host, root } = address;
  const { id, kind } = call;
  // A faulty setting stops recording and the brief. The session's own answers still come.
  attempt(() => loadPrivateWords(host));
  const briefing = owesBrief ? await gatherBriefing(address, call) : undefined;
  const [mark, session] = [recordMark(root, id), readById(root, id)];
  const listens = session !== undefined && expectsAnswer(session, host.now());
  // The wait counts from the question, or from a resume. A prompt only restarts a listener that has died or is cut off.
  if (listens) (kind === "start" ? expectAnswer : keepExpecting)(address, id);

  const inbox = inboxOf(host, id);
  const briefWith = (news: News[]) =>
    briefing && briefing !== "late" ? renderBrief({ ...briefing, news }) : undefined;
  if (kind === "start") {
    const untold = session ? await untoldNews(host, session) : [];
    const brief = briefWith(untold);
    inbox.write("briefed");
    return {
      text: brief?.text,
      heard() {
        // It goes to the model with the next prompt. If the agent is left before one, the next start says it again.
        inbox.write("briefed", brief?.told.map(({ key }) => key).join("\n"));
        inbox.saveMark(briefing === "late" ? "" : listens || untold.length > 0 ? RECHECK_MARK : mark);
      },
    };
  }

  const brief = briefWith([])?.text;
  const release = tryLock(host, inbox.lock("telling"));
  // Another hook is telling the news at this moment.
  if (!release) return { text: brief };
  const briefed = briefedKeys(host, id);
  const untold = (session ? await untoldNews(host, session) : []).filter(({ key }) => !briefed.includes(key));
  if (kind === "wake" && !untold.some((one) => wakesAgent(host, id, one))) return { heard: release };
  const news = newsThatFits(untold);
  const reminders = session && call.prompt ? remindersFor(address, session) : undefined;
  return {
    text: [brief, news.length > 0 && renderNews(id, news), reminders?.text].filter(Boolean).join("\n"),
    heard() {
      for (const key of [...briefed, ...news.map((one) => one.key)]) inbox.markTold(key);
      reminders?.heard?.();
      if (kind === "prompt") inbox.saveMark(listens || news.length < untold.length ? RECHECK_MARK : mark);
      release();
    },
  };
}

/** Tells a plug-in which file to watch, and the prompt to wake its agent with, if one is due. */
export async function answerPlugin({ host, root }: LedgerAddress, id: string): Promise<JsonObject> {
  attempt(() => loadPrivateWords(host));
  const { bell, read } = inboxOf(host, id);
  const reasons = await reasonsToWake(host, readById(root, id));
  return { bell, prompt: reasons.some(({ key }) => read(`rung-${key}`)) ? WAKE_PROMPT : undefined };
}

/** At a prompt that a person typed, recalls the waiting questions and a remote that cannot be reached. */
function remindersFor(address: LedgerAddress, session: Session): AgentMessage {
  const { host } = address;
  // The monitor itself sees a forwarded wait being answered in the pane.
  const [id, waiting] = [session.id, session.waiting.filter(({ wait }) => !wait)];
  const inbox = inboxOf(host, id);
  const isDue = (about: string): boolean =>
    Math.abs(host.now() - (inbox.read(`reminded-${about}`)?.at ?? 0)) >= REMIND_AFTER_MS;
  // A question's name comes from the record, and is no safe file name.
  const questions = waiting.map(({ name, fingerprint }) => digest(`${name} ${fingerprint}`));
  const [ofQuestions, ofRemote] = [
    questions.some(isDue),
    waiting.length > 0 && lastPoll(address)?.problem !== undefined && isDue("remote"),
  ];
  return {
    text: [ofQuestions && renderReminder(waiting), ofRemote && CANNOT_REACH].filter(Boolean).join("\n"),
    heard() {
      for (const about of ofQuestions ? questions : []) inbox.write(`reminded-${about}`);
      if (ofRemote) inbox.write("reminded-remote");
    },
  };
}

async function gatherBriefing(address: LedgerAddress, { id, cwd, source }: HookCall) {
  const { host, root } = address;
  const { fault } = privacySettings(host);
  if (!attempt(() => isFolder(cwd)) || (!fault && exclusionTest(host)(cwd))) return undefined;
  const alarm = fault ? FAULTY_SETTINGS : brokenLoopNotice(host);
  if (fault || !isLedger(root)) {
    const own = [readById(root, id) ?? []].flat();
    return { place: "", id, own, hasForgotten: false, others: [], now: host.now(), alarm };
  }
  const [folder, shortlisted, book, cleared] = await Promise.all([
    sessionsOfFolder(host, cwd),
    readShortlists(address, PATIENCE_MS),
    rulebookOnDisk(root),
    source === "clear" ? clearedFrom(address, id) : undefined,
  ]);
  if (!shortlisted) return "late" as const;
  const hasForgotten = source === "clear" || source === "compact";
  const own = hasForgotten ? ownAndClearedSessions(root, id, cleared) : [readById(root, id) ?? []].flat();
  const paths = shortlisted(placesOf(folder)).filter((path) => book.isRecordPath(path));
  const others = otherSessionsToBrief(root, paths, folder, own);
  return { place: folder.name, branch: folder.branch, id, own, hasForgotten, others, now: host.now(), alarm };
}

/** The id of the session that `/clear` has just ended. Waits briefly for the sweep that is still writing its record. */
async function clearedFrom({ host, root }: LedgerAddress, id: string): Promise<string | undefined> {
  const { sessions } = (await import("../../machine/bindings/read-bindings.ts")).readBindings(host);
  const cleared = sessions.get(sessions.get(id)?.derivedFrom ?? "");
  if (!cleared?.used) return cleared?.id;
  const isSwept = (): boolean => {
    const session = readById(root, cleared.id);
    const writtenAt = session && statOf(`${root}/${session.path}`)?.mtimeMs;
    return isClosed(session?.status) || (writtenAt ?? 0) >= cleared.last.time;
  };
  for (const deadline = host.now() + PATIENCE_MS; !isSwept() && host.now() < deadline; ) await host.sleep(30);
  return cleared.id;
}
