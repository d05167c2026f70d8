import { asObject, asText, type Json } from "../../base/json/value.ts";

// A held decision with a `wait` is one that the tool made of an agent's own prompt, because nobody had answered it.

const WAIT_KINDS = ["question", "choice", "plan", "permission"] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

export const [ALLOW, REFUSE] = ["Allow", "Refuse"];

/** Why `Allow` is not offered, by the word that is stored. */
export const WHY_ONLY_REFUSE = {
  off: "approvals are off on that machine",
  masked: "a part of the request is masked",
  cut: "the request is too long to be shown whole",
  "no-words": "this ledger does not quote the request",
};

/** Why an answer did not reach its agent, by the word that is stored. */
export const WHY_UNDELIVERED = {
  "moved-on": "The session had moved on before that reply reached it, so it changed nothing.",
  unreachable: "The agent did not take that reply, and still waits. Answer in its pane.",
  "not-allowed":
    "Nothing was allowed, and the agent still waits. Answer in its pane. An approval counts only from an owner's comment or a person's terminal, for the request as it was shown, on a machine that obeys approvals.",
};

/** Why the tool withdrew a wait. */
export const WHY_WITHDRAWN = {
  "moved-on": "The session has moved on, and no longer waits for this.",
  ended: "The session has ended, and no longer waits for this.",
};

export interface StoredWait {
  readonly kind: WaitKind;
  /** Names the one prompt that this is about. */
  readonly id: string;
  /** When it was forwarded. */
  readonly at?: string;
  /** Which of that day's waits it was, as far as its machine knew. */
  readonly number: number;
  readonly pane?: string;
  /** The whole request, or the end of the reply. */
  readonly quote?: string;
  /** How many questions were asked at once, if several. */
  readonly questions?: number;
  /** The harness takes no answer from outside. */
  readonly paneOnly: boolean;
  readonly onlyRefuse?: keyof typeof WHY_ONLY_REFUSE;
  readonly undelivered?: keyof typeof WHY_UNDELIVERED;
  readonly withdrawnAs?: keyof typeof WHY_WITHDRAWN;
  /** The answer was given at the harness's own prompt. */
  readonly answeredInPane: boolean;
}

const keyIn = <Table extends object>(table: Table, word: Json | undefined): keyof Table | undefined =>
  (Object.keys(table) as (keyof Table)[]).find((key) => key === word);

/** Nothing for any other question, also one that has a key `wait` with some other meaning. */
export function waitOf(question: Json | undefined): StoredWait | undefined {
  const { wait, answer, withdrawn } = asObject(question);
  if (wait === undefined) return undefined;
  const stored = asObject(wait);
  const [kind, id] = [WAIT_KINDS.find((one) => one === stored.kind), asText(stored.id)];
  if (!kind || !id) return undefined;
  return {
    kind,
    id,
    at: asText(stored.at),
    number: typeof stored.number === "number" ? stored.number : 0,
    pane: asText(stored.pane),
    quote: typeof stored.quote === "string" ? stored.quote : undefined,
    questions: typeof stored.questions === "number" ? stored.questions : undefined,
    paneOnly: stored.pane_only === true,
    // A word of a newer release also withholds `Allow`.
    onlyRefuse: stored.only_refuse ? (keyIn(WHY_ONLY_REFUSE, stored.only_refuse) ?? "off") : undefined,
    undelivered: keyIn(WHY_UNDELIVERED, stored.undelivered),
    withdrawnAs: keyIn(WHY_WITHDRAWN, asObject(withdrawn).why),
    answeredInPane: asObject(answer).in_pane === true,
  };
}

export const needsApproval = ({ kind }: { kind: string }): boolean =>
  kind === "plan" || kind === "permission";

/** A wait's title where no conversation may be quoted. */
export const WORDLESS_TITLES: Record<WaitKind, string> = {
  question: "The agent asks a question",
  choice: "The agent asks for a decision",
  plan: "The agent asks whether to carry out its plan",
  permission: "The agent asks for permission",
};
