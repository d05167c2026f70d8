import { LedgerError } from "../../base/errors.ts";
import { withoutControls } from "../../base/text.ts";
import { storedWords } from "../../record/questions/answer.ts";
import { framedLength } from "./frame.ts";

/** tmux takes a command of at most 16 KB. */
export const MAX_MESSAGE_BYTES = 12_000;

/** A queued message comes in a hook's output, of which a harness gives its model only so much. */
export const MAX_QUEUED = 6000;

const refuse = (message: string, hint: string) =>
  new LedgerError("usage", `${message} Nothing was sent.`, { hint });

/** A control character would be a key to the agent, or the end of a paste. */
function plainMessage(given: string): string {
  const text = withoutControls(given.replace(/\r\n?/g, "\n").replaceAll("\t", "    ")).trim();
  if (text === "") throw refuse("The message is empty.", "Write it after the session.");
  return text;
}

/** A message as it goes into a record. */
export function messageToQueue(given: string): string {
  const plain = plainMessage(given);
  const text = plain.length > MAX_QUEUED ? plain : storedWords(plain);
  if (framedLength(JSON.stringify(text)) > MAX_QUEUED) {
    throw refuse(
      `A queued message may have about ${MAX_QUEUED} characters.`,
      "Split it: the parts arrive in order.",
    );
  }
  return text;
}

/** A message as `send` types it. */
export function messageToType(given: string): string {
  const text = plainMessage(given);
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
