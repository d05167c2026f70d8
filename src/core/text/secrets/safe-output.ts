import { stringify } from "../../base/json/numbers.ts";
import { asObject, forEachString, type Json } from "../../base/json/value.ts";
import { maskRecordSparing, maskTextSparing } from "./mask.ts";
import { isSuspect, mayHoldSecret } from "./suspect.ts";

// Whatever a front end prints passes through here, so that a command which forgets to mask still leaks nothing.
// The user's private words stay: they are no secret on this machine, and a path that holds one must still work.

interface Masker {
  data: unknown;
  text: (text: string) => string;
}

/** Masks a command's data, and gives the function for its text. Both leave the session ids in that data alone. */
export function maskerFor(data: unknown): Masker {
  const spared = { ids: [] as string[], words: true };
  const text = (one: string): string => (isSuspect(one) ? maskTextSparing(one, spared) : one);
  if (!mayHoldSecret(stringify(data ?? null, 0))) return { data, text };
  const whole = { data: data as Json };
  forEachString(whole, (value, path) => path.at(-1) === "session_id" && spared.ids.push(value));
  spared.ids = spared.ids.filter(isSuspect);
  return { data: asObject(maskRecordSparing(whole, spared).record).data, text };
}
