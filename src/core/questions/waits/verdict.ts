import type { ToolQuestion } from "../../harness/conversation/event.ts";
import type { Verdict } from "../../harness/dialog.ts";
import { REFUSE } from "../../record/questions/wait.ts";
import type { Question } from "../../record/session/question.ts";
import { framed, inert, quoted } from "../brief/frame.ts";
import { labelAmongSeveral } from "./to-decision.ts";

// What a dialog is answered with, for a reply that does not allow it.

export function refusal(reason: string): Verdict {
  const refused = "The user refused this from their phone.";
  return {
    refuses: reason === REFUSE ? refused : `${refused} Their words:\n${framed([quoted(reason, 3000)])}`,
  };
}

/** An agent cannot reply while its dialog is open, so a question back closes the dialog. */
export function questionBack(text: string): Verdict {
  const lead =
    "The user has not decided yet, and asks something from their phone. Reply in words, which go to them, and end your turn.";
  return { refuses: `${lead}\n${framed([quoted(text, 3000)])}` };
}

/** The question tool's answer. A picked option goes back under the harness's own label, which the record may have masked. */
export function toolAnswers(questions: ToolQuestion[], { options }: Question, reply: string): Verdict {
  const [only] = questions;
  if (only && questions.length === 1) {
    const labelOf = (words: string): string | undefined =>
      only.options[options.findIndex(({ text, label }) => text === words || label === words)]?.label;
    const whole = options.some(({ text }) => text === reply) ? [labelOf(reply)] : picksIn(reply).map(labelOf);
    return {
      answers: [whole.length > 0 && whole.every((label) => label !== undefined) ? whole : [inert(reply)]],
    };
  }
  const labels = questions.flatMap((one, question) =>
    one.options.map(({ label }, at) => ({ name: labelAmongSeveral(question, at), question, label })),
  );
  const named = (word: string) => labels.find(({ name }) => name === word.toLowerCase());
  const picks = picksIn(reply).map(named);
  if (picks.length > 0 && picks.every((pick) => pick !== undefined)) {
    const answers = questions.map((_, at) => picks.filter(({ question }) => question === at));
    return { answers: answers.map((picked) => picked.map(({ label }) => label)) };
  }
  // Which words go with which question is for the agent to read. It has never seen our labels.
  const explained = reply.replace(/\b\d[a-z]\b/gi, (word) => {
    const pick = named(word);
    return pick ? `${word} (${JSON.stringify(pick.label)} for question ${pick.question + 1})` : word;
  });
  return { answers: questions.map(() => [`One reply to all the questions: ${inert(explained)}`]) };
}

const picksIn = (reply: string): string[] => reply.split(/[\s,;.+&]+|\band\b/).filter(Boolean);
