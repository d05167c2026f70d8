import * as z from "zod/mini";
import { utc } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { checkInput } from "../../core/ledger/check/check-input.ts";
import { assumeRepo } from "../../core/ledger/check/reference-rule.ts";
import { readStored } from "../../core/ledger/write/plan-write.ts";
import {
  answerQuestion,
  explainQuestion,
  findAsked,
  type QuestionAddress,
  questionInWords,
  questionNamed,
  type SignedBy,
  withdrawQuestion,
} from "../../core/questions/answer-question.ts";
import { answerNews } from "../../core/questions/brief/news.ts";
import type { Resume } from "../../core/reading/session-text.ts";
import { knownRepo } from "../../core/record/facts/apply-facts.ts";
import { waitingNames } from "../../core/record/questions/answer.ts";
import { toSession } from "../../core/record/session/from-parsed.ts";
import type { Question } from "../../core/record/session/question.ts";
import { type Session } from "../../core/record/session/session.ts";
import { maskRecord, type PlacedSecret } from "../../core/text/secrets/mask.ts";
import { askGit } from "../../io/git/command.ts";
import { isThisMachine } from "../../io/machine/this-machine.ts";
import { callerIfKnown, isRunByAgent, isSameSession } from "../ledger/caller.ts";
import { readById } from "../ledger/catalogue/read-by-id.ts";
import { type Ledger, requireRepository } from "../ledger/ledger.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { runsHere } from "../ledger/remote/waiting-list.ts";
import { assumedRepo, flag, sessionName, words } from "../ledger/request-fields.ts";
import { rulebookOnDisk } from "../ledger/rulebook.ts";
import { sessionFiles } from "../ledger/session-files.ts";
import { useCase } from "../ledger/use-case.ts";
import { writeExisting } from "../ledger/write/write-existing.ts";
import type { Written } from "../ledger/write/write-record.ts";
import { howToResume } from "../machine/how-to-resume.ts";
import { resolveSession } from "../record/resolve-session.ts";
import { inboxOf } from "./answers/inbox.ts";
import { passOnAnswers } from "./answers/pass-on-answers.ts";

// Deciding, withdrawing and explaining a question that the caller names.

const questionRequest = z.strictObject({
  session: sessionName,
  /** A decision's id, such as H1, or the word proposal. */
  question: z.string(),
  /** The fingerprint of the wording that is meant. */
  wording: z.optional(words),
  dryRun: flag,
});

const decideRequest = z.extend(questionRequest, {
  answer: z.string(),
  by: z.optional(words),
  /** Change an answer. The earlier one is kept. */
  force: flag,
  assumeRepo: assumedRepo,
});

export interface QuestionWritten extends Written {
  /** The question that was meant, with its answer if it has one. */
  question: Pick<Question, "name" | "text" | "answer">;
  waiting: string[];
}

/**
 * How an answer reaches its agent.
 * - `automatic`: the session runs here, and its hooks tell it.
 * - `by-hand`: it runs here with no such hooks.
 * - `elsewhere`: it may be running on another machine.
 * - `on-resume`: it is not running.
 */
type AnswerDelivery = "automatic" | "by-hand" | "elsewhere" | "on-resume";

export const decide = useCase(
  decideRequest,
  async (
    ledger,
    request,
  ): Promise<Outcome<QuestionWritten & { resume: Resume; delivery: AnswerDelivery }>> => {
    const { host } = ledger;
    const { by, force, dryRun } = request;
    const mayNotAllow =
      host.interactive && !(await isRunByAgent(host))
        ? undefined
        : "Only a person at a terminal can allow an agent's request.";
    const { question, ...outcome } = await writeQuestion(ledger, request, (stored, address, signature) => {
      const assumed = request.assumeRepo === true ? knownRepo(stored) : request.assumeRepo;
      const typed = assumeRepo({ answer: request.answer }, assumed);
      checkInput(
        { file: "(argument)", text: "", patch: { "--by": by } },
        asText(stored.session_id) ?? "",
        stored.repo,
      );
      const reply = {
        text: asText(typed.answer) ?? "",
        at: signature.at,
        by: by ?? signature.by,
        force,
        mayNotAllow,
      };
      return { ...answerQuestion(stored, address, reply), masked: maskRecord(typed).secrets };
    });
    const { session_id: id, record } = outcome.data;
    const session = toSession({ record });
    const inbox = inboxOf(host, id);
    // An agent that passes on its person's answer has heard it.
    if (!dryRun && isSameSession(await callerIfKnown(host), id)) inbox.markTold(answerNews(question).key);
    if (!dryRun) await passOnAnswers(ledger, id);
    const mayRun = ["in_progress", "held"].includes(session.status ?? "");
    const delivery = (await runsHere(host, id))
      ? inbox.hasHooks()
        ? "automatic"
        : "by-hand"
      : mayRun && !isThisMachine(host, session.host)
        ? "elsewhere"
        : "on-resume";
    return { ...outcome, data: { ...outcome.data, resume: await howToResume(host, session), delivery } };
  },
);

export const withdraw = useCase(
  questionRequest,
  async (ledger, request): Promise<Outcome<QuestionWritten>> => {
    const { data, findings, notices } = await writeQuestion(ledger, request, withdrawQuestion);
    return { data, findings, notices };
  },
);

export const explain = useCase(
  z.extend(questionRequest, { text: words }),
  async (ledger, { text, ...request }): Promise<Outcome<QuestionWritten>> => {
    const { data, findings, notices } = await writeQuestion(
      ledger,
      request,
      (stored, address, signature) => ({
        ...explainQuestion(stored, address, { text, ...signature }),
        masked: maskRecord({ text }).secrets,
      }),
    );
    return { data, findings, notices };
  },
);

type QuestionChange = (
  stored: JsonObject,
  address: QuestionAddress,
  signature: SignedBy,
) => { record: JsonObject; question: Question; masked?: PlacedSecret[] };

async function writeQuestion(
  ledger: Ledger,
  { session, question: name, wording, dryRun }: z.output<typeof questionRequest>,
  change: QuestionChange,
): Promise<Outcome<QuestionWritten> & { question: Question }> {
  const id = await resolveSession(ledger, session);
  const namesakes = wording === undefined ? await formerlyNamed(ledger, id, name) : [];
  let question!: Question;
  const outcome = await writeExisting(ledger, {
    id,
    dryRun,
    verb: "decide",
    edit(stored, writer) {
      refuseRenumbered(toSession({ record: stored }), name, namesakes, writer.name);
      const changed = change(
        stored,
        { name, fingerprint: wording },
        { by: writer.name, at: utc(writer.now) },
      );
      ({ question } = changed);
      return { ...changed, notices: [] };
    },
  });
  const meant = { name: question.name, text: question.text, answer: question.answer };
  return {
    ...outcome,
    question,
    data: { ...outcome.data, question: meant, waiting: waitingNames(outcome.data.record) },
  };
}

const MAX_EARLIER_VERSIONS = 100;

/**
 * The questions that `name` has stood for in this clone. Two machines can each give out H1, and the sync then renumbers
 * one. Only the reflog remembers what that machine's user was told.
 */
async function formerlyNamed(ledger: Ledger, id: string, name: string): Promise<Question[]> {
  const present = readById(ledger.root, id);
  if (!present || present.waiting.length + present.answered.length < 2) return [];
  const [repo, book] = await Promise.all([requireRepository(ledger), rulebookOnDisk(ledger.root)]);
  const options = [`--max-count=${MAX_EARLIER_VERSIONS}`, "--format=%H", "--fixed-strings", `--grep=${id}`];
  const commits = (await askGit(repo, ["log", "--walk-reflogs", ...options, "HEAD", "--"])) ?? "";
  const named: Question[] = [];
  for (const commit of new Set(commits.split("\n").filter(Boolean))) {
    const { record } = readStored(await sessionFiles(repo, book, commit, id), utc(ledger.host.now()));
    const question = record && questionNamed(toSession({ record }), name);
    if (question?.kind === "decision") named.push(question);
  }
  return named;
}

/** Refuses a name whose question a sync has renumbered, unless the writer has answered it under its new name. */
function refuseRenumbered(session: Session, name: string, namesakes: Question[], writer: string): void {
  const present = questionNamed(session, name);
  const moved = namesakes
    .flatMap((old) => findAsked(session, old) ?? [])
    .find((question) => question !== present && question.answer?.by !== writer);
  if (!present || !moved) return;
  throw new LedgerError(
    "ambiguous",
    `${present.name} could mean two questions. This machine gave that number to the one that is now ${questionInWords(moved)}, and another machine to ${questionInWords(present)}. Nothing was written.`,
    {
      hint: `Give ${moved.name} for the first, or \`${present.name} --wording ${present.fingerprint}\` for the second.`,
    },
  );
}

export function questionLines({ question, waiting }: QuestionWritten): string[] {
  return [
    `  ${questionInWords(question)}`,
    ...(question.answer
      ? question.answer.text.split("\n").map((line, at) => `  ${at === 0 ? "→" : " "} ${line}`.trimEnd())
      : []),
    ...(waiting.length > 0 ? [`Still waiting: ${waiting.join(", ")}.`] : []),
  ];
}
