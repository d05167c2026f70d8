import { Option } from "commander";
import { callerIfKnown } from "../../app/ledger/caller.ts";
import { oneLine } from "../../core/base/text.ts";
import { defineCommand, writer } from "../command.ts";
import { assumeRepoOption, nonEmpty, repeated, SESSION, seconds } from "../flags.ts";
import { describeWrite } from "../output.ts";

const QUESTION = "a decision's id, such as H1, or the word proposal";
const wordingOption = () =>
  new Option(
    "--wording <fingerprint>",
    "only the question in these words, as the page and some errors give it",
  ).argParser(nonEmpty);

export const askCommand = defineCommand({
  define: () =>
    writer("ask", "Hold a decision for a person.", [
      '. "How many retries?" --option 3 --option 5 --recommend 5',
      '. "Drop the old table?" --wait 600',
    ])
      .argument("<session>", SESSION)
      .argument("<question...>", "the question")
      .option("--option <text>", "a possible answer; may be repeated", repeated)
      .option("--recommend <text>", "what the asker would choose", nonEmpty)
      .option("--wait <seconds>", "print the answer when it comes, or exit 4 after this long", seconds)
      .addOption(assumeRepoOption()),
  async run({ ledger, args: [session, words], flags }) {
    const { ask } = await import("../../app/questions/ask.ts");
    const { framed } = await import("../../core/questions/brief/frame.ts");
    const { newsLine, renderResult } = await import("../../core/questions/brief/news.ts");
    const { host } = ledger;
    const { option: options, recommend: recommendation, wait: waitSeconds, ...others } = flags;
    const request = { ...others, session, question: words.join(" "), options, recommendation, waitSeconds };
    const { asked, news, ...outcome } = await ask(ledger, request, {
      onAsked: (name) => host.progress(`Asked ${name}. Waiting up to ${waitSeconds} s for the answer.`),
    });
    if (!news) {
      const { lines } = describeWrite(outcome, [`Asked ${asked.name} of`, `Would ask ${asked.name} of`]);
      return { ...outcome, lines: outcome.error ? [] : lines };
    }
    if (outcome.data.receipt) return { ...outcome, lines: [renderResult(news)] };
    // A script gets the bare answer. An agent gets it as it gets everything else from the ledger.
    const text = (await callerIfKnown(host)) ? framed([newsLine(news, Infinity)]) : news.text;
    return { ...outcome, lines: [text] };
  },
});

export const decideCommand = defineCommand({
  define: () =>
    writer("decide", "Answer a held decision or a proposal.", [
      "3f2a9c1e H1 2",
      '3f2a9c1e H1 "Five retries"',
      '3f2a9c1e proposal "Yes, after acme/app#7" --by owner',
    ])
      .argument("<session>", SESSION)
      .argument("<question>", QUESTION)
      .argument("<answer...>", "an option's text or label, or other words")
      .addOption(wordingOption())
      .option("--by <who>", "who answers; by default git's user name", nonEmpty)
      .option("--force", "change an answer; the earlier one is kept")
      .addOption(assumeRepoOption()),
  async run({ ledger, args: [session, question, words], flags }) {
    const { decide, questionLines } = await import("../../app/questions/decide.ts");
    const { resumeLine } = await import("../../core/reading/session-text.ts");
    const outcome = await decide(ledger, { ...flags, session, question, answer: words.join(" ") });
    const { resume, delivery } = outcome.data;
    const name = oneLine(outcome.data.question.name);
    const result = describeWrite(outcome, [`Answered ${name} of`, `Would answer ${name} of`]);
    const next = {
      automatic: ["It is running, and gets the answer by itself."],
      "by-hand": [
        "It is running without hooks that give answers, so tell it. `sessledger setup` installs them.",
      ],
      elsewhere: [
        `If it still runs on ${oneLine(resume.host ?? "")}, it gets the answer there. If not:`,
        resumeLine(resume),
      ],
      "on-resume": [resumeLine(resume)],
    }[delivery];
    return { ...result, lines: [...result.lines, ...questionLines(outcome.data), ...next] };
  },
});

export const withdrawCommand = defineCommand({
  define: () =>
    writer("withdraw", "Take a question back, which closes its issue.", [". H1"])
      .argument("<session>", SESSION)
      .argument("<question>", QUESTION)
      .addOption(wordingOption()),
  async run({ ledger, args: [session, question], flags }) {
    const { questionLines, withdraw } = await import("../../app/questions/decide.ts");
    const outcome = await withdraw(ledger, { ...flags, session, question });
    const result = describeWrite(outcome, ["Withdrew a question of", "Would withdraw a question of"]);
    return { ...result, lines: [...result.lines, ...questionLines(outcome.data)] };
  },
});

export const explainCommand = defineCommand({
  define: () =>
    writer("explain", "Reply to what a person asked back about a question.", [
      '. H1 "I mean the orders table"',
    ])
      .argument("<session>", SESSION)
      .argument("<question>", QUESTION)
      .argument("<text...>", "the reply, which goes to the question's issue")
      .addOption(wordingOption()),
  async run({ ledger, args: [session, question, words], flags }) {
    const { explain, questionLines } = await import("../../app/questions/decide.ts");
    const outcome = await explain(ledger, { ...flags, session, question, text: words.join(" ") });
    const result = describeWrite(outcome, ["Explained a question of", "Would explain a question of"]);
    return { ...result, lines: [...result.lines, ...questionLines(outcome.data)] };
  },
});
