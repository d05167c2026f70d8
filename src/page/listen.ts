import { messageOf } from "../core/base/errors.ts";
import { utterancesOf } from "../core/reading/page/spoken.ts";
import { chooseVoice } from "../core/reading/page/voice.ts";
import { button, el } from "./dom.ts";

type Passages = () => Iterable<string> | AsyncIterable<string>;

interface Reading {
  control: HTMLElement;
  /** Cuts the present passage short. */
  passage: AbortController;
}

let reading: Reading | undefined;

const caption = el("p", { dir: "auto" });
const actions = el("div");
/** Stays in reach while the reader scrolls. */
export const player = el(
  "div",
  { class: "player", role: "region", "aria-label": "Reading aloud", hidden: "" },
  caption,
  actions,
);

export function listenButton(passages: Passages): HTMLElement {
  const control = button("listen", "Listen", () =>
    reading ? stopListening() : listen(control, passages, false),
  );
  return control;
}

export function stopListening(): void {
  if (player.contains(document.activeElement)) reading?.control.focus({ preventScroll: true });
  player.hidden = true;
  if (!reading) return;
  reading.passage.abort();
  reading.control.textContent = "Listen";
  reading.control.classList.remove("playing");
  reading = undefined;
}

function tell(text: string, ...offers: HTMLElement[]): void {
  stopListening();
  caption.setAttribute("role", "alert");
  caption.textContent = text;
  actions.replaceChildren(...offers, button("", "Close", stopListening));
  player.hidden = false;
}

async function listen(control: HTMLElement, passages: Passages, allowOnline: boolean): Promise<void> {
  const mine: Reading = { control, passage: new AbortController() };
  reading = mine;
  control.textContent = "Stop";
  control.classList.add("playing");
  caption.removeAttribute("role");
  caption.textContent = "Looking for a voice…";
  actions.replaceChildren(
    button("", "Skip", () => mine.passage.abort()),
    button("", "Stop", stopListening),
  );
  player.hidden = false;
  const voices = await availableVoices();
  if (reading !== mine) return;
  if (voices.length === 0) {
    return tell("This browser has no voice. Install one in the system's speech settings.");
  }
  if (!allowOnline && !voices.some((voice) => voice.localService)) {
    return tell(
      "This browser has only online voices, which send the text to their provider.",
      button("", "Listen anyway", () => listen(control, passages, true)),
    );
  }
  try {
    await readAloud(mine, passages, voices);
    if (reading === mine) stopListening();
  } catch (error) {
    if (reading === mine) tell(messageOf(error));
  }
}

async function readAloud(mine: Reading, passages: Passages, voices: SpeechSynthesisVoice[]): Promise<void> {
  for await (const passage of passages()) {
    if (reading !== mine) return;
    mine.passage = new AbortController();
    for (const text of utterancesOf(passage)) {
      if (mine.passage.signal.aborted) break;
      caption.textContent = text;
      await say(text, voices, mine.passage.signal);
    }
  }
}

const VOICE_POLLS = 60;
const POLL_MS = 100;

// Held here because a browser may collect an utterance that nothing refers to, and never report its end.
const speaking = new Set<SpeechSynthesisUtterance>();

/** A browser may take seconds to list its voices, and one with none never says so. */
async function availableVoices(): Promise<SpeechSynthesisVoice[]> {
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
