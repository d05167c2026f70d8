import { decode } from "../../core/base/json/decode.ts";
import { defineCommand, writer } from "../command.ts";
import { SESSION } from "../flags.ts";

export const sendCommand = defineCommand({
  define: () =>
    writer("send", "Give an agent a message: typed into its idle, empty prompt, or queued.", [
      'build "The review is done. Go on with the migration."',
      "laptop:docs --queue - < handoff.md",
    ])
      .argument("<session>", SESSION)
      .argument("<text...>", "the message, or - for standard input")
      .option("--queue", "put it into the record, for an agent that is busy or on another machine"),
  async run({ ledger, args: [session, words], flags, readStandardInput }) {
    const { sendMessage, sentLine } = await import("../../app/live/messages/send-message.ts");
    const { MAX_MESSAGE_BYTES } = await import("../../core/questions/brief/message.ts");
    const typed = words.join(" ");
    // UTF-16 takes up to twice the bytes of the message that it holds.
    const text = typed === "-" ? decode(await readStandardInput(4 * MAX_MESSAGE_BYTES)).text : typed;
    const outcome = await sendMessage(ledger, { session, text, queue: flags.queue, dryRun: flags.dryRun });
    return { ...outcome, lines: [sentLine(outcome.data)] };
  },
});
