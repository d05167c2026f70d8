import { LedgerError } from "../../base/errors.ts";
import { withoutControls } from "../../base/text.ts";

/** tmux takes a command of at most 16 KB. */
export const MAX_MESSAGE_BYTES = 12_000;

/** A message as `send` types it. A control character would be a key to the agent, or the end of the paste. */
export function messageToType(given: string): string {
  const text = withoutControls(given.replace(/\r\n?/g, "\n").replaceAll("\t", "    ")).trim();
  const refuse = (message: string, hint: string) =>
    new LedgerError("usage", `${message} Nothing was sent.`, { hint });
  if (text === "") throw refuse("The message is empty.", "Write it after the session.");
  if (/^[!/]/.test(text)) {
    throw refuse(
      `An agent would run a message that starts with "${text[0]}" as a command.`,
      "Start it with a word.",
    );
  }
  if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
    throw refuse(
      `The message is longer than ${MAX_MESSAGE_BYTES} bytes.`,
      "Put it in a file, and send that file's name.",
    );
  }
  return text;
}

/** A prompt wraps a message where it likes, may show only its first lines, and folds a long one into a label. */
export function isEchoOf(text: string, shown: string): boolean {
  const [whole, seen] = [text, shown].map((one) => one.replace(/\s/g, "")) as [string, string];
  const isStart = seen.length >= 20 && whole.startsWith(seen) && shown.includes("\n");
  return seen === whole || isStart || /^\[Pasted[^\]]*\]$/i.test(seen);
}
