import { chooseVoice } from "../core/page/voice.ts";

const VOICE_POLLS = 60;
const POLL_MS = 100;

// Held here because a browser may collect an utterance that nothing refers to, and never report its end.
const speaking = new Set<SpeechSynthesisUtterance>();

/** A browser may take seconds to list its voices, and one with none never says so. */
export async function availableVoices(): Promise<SpeechSynthesisVoice[]> {
  if (!("speechSynthesis" in window)) return [];
  for (let polls = 0; polls < VOICE_POLLS && speechSynthesis.getVoices().length === 0; polls++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return speechSynthesis.getVoices();
}

/** Resolves when the text has been said, or when `signal` cuts it short. */
export function say(text: string, voices: SpeechSynthesisVoice[], signal: AbortSignal): Promise<void> {
  const utterance = new SpeechSynthesisUtterance(text);
  const voice = chooseVoice(text, voices, navigator.languages);
  if (voice) Object.assign(utterance, { voice, lang: voice.lang });
  const done = new AbortController();
  return new Promise<void>((resolve, reject) => {
    const cancel = (): void => {
      resolve();
      speechSynthesis.cancel();
    };
    signal.addEventListener("abort", cancel, { signal: done.signal });
    utterance.addEventListener("end", () => resolve());
    utterance.addEventListener("error", ({ error }) =>
      reject(new Error(`The browser stopped speaking (${error}).`)),
    );
    speaking.add(utterance);
    speechSynthesis.speak(utterance);
  }).finally(() => {
    done.abort();
    speaking.delete(utterance);
  });
}
