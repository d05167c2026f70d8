import { decode } from "../../core/base/json/decode.ts";
import { defineCommand, writer } from "../command.ts";
import { SESSION } from "../flags.ts";

export const sendCommand = defineCommand({
  define: () =>
    writer("send", "Type a message into an agent's idle, empty prompt, and note that in its record.", [
      'build "The review is done. Go on with the migration."',
      "3f2a9c1e - < handoff.md",
    ])
      .argument("<session>", SESSION)
      .argument("<text...>", "the message, or - for standard input"),
  async run({ ledger, args: [session, words], flags, readStandardInput }) {
    const { sendMessage } = await import("../../app/live/send-message.ts");
    const { MAX_MESSAGE_BYTES } = await import("../../core/questions/brief/message.ts");
    const typed = words.join(" ");
    // UTF-16 takes up to twice the bytes of the message that it holds.
    const text = typed === "-" ? decode(await readStandardInput(4 * MAX_MESSAGE_BYTES)).text : typed;
    const outcome = await sendMessage(ledger, { session, text, dryRun: flags.dryRun });
    return {
      ...outcome,
      lines: [`${outcome.data.sent ? "Sent" : "Would send"} it to ${outcome.data.session_id}.`],
    };
  },
});
