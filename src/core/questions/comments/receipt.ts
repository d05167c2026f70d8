import { digest } from "../../base/digest.ts";
import type { LedgerError } from "../../base/errors.ts";
import { isError } from "../../base/finding.ts";
import { code, prose } from "../../text/forge-markdown.ts";

/** Every post of the Action starts with this. With a personal token they bear the owner's name, and are no replies. */
export const OWN_POST = "<!-- sessledger:";

/**
 * - `refused` stands until the comment is edited.
 * - `waits` is tried again by each run.
 */
const STATES = ["waits", "refused", "done"] as const;
type OrderState = (typeof STATES)[number];

/** Refusals that a robot or a conversation could draw again and again. Each is said once to a person on an issue. */
const REASONS = ["automatic", "unclear", "late"] as const;
export type RefusalReason = (typeof REASONS)[number];

export interface OrderOutcome {
  state: OrderState;
  /** The wording that an answer was first tried on. A later run stores it for no other. */
  fingerprint?: string;
  reason?: RefusalReason;
  /** As Markdown: the cause and the remedy, or what was done where that is not plain. */
  explanation?: string;
}

/** The Action's reply to a comment, where a reaction is not enough. Later runs read the outcome back from it. */
export interface Receipt {
  commentId: number;
  bodyDigest: string;
  outcomes: OrderOutcome[];
}

const MARKER = /^<!-- sessledger:reply (\d+) (\w+) ([\w:,]+) -->/;

export const receiptMarker = (commentId: number): string => `${OWN_POST}reply ${commentId} `;

export const bodyDigest = (body: string): string => digest(body.trim());

/** A comment waits while any of its orders does, and is done once all are. */
export function stateOf({ outcomes }: Receipt): OrderState {
  return STATES.find((state) => outcomes.some((outcome) => outcome.state === state)) ?? "done";
}

export function parseReceipt(body: string): Receipt | undefined {
  const [, id, hash = "", list] = MARKER.exec(body) ?? [];
  const explanations = Array.from(body.matchAll(/^\d+\. (.*)/gm), ([, text]) => text);
  const outcomes = list?.split(",").map((entry, index): OrderOutcome => {
    const [word, fingerprint, why] = entry.split(":");
    const state = STATES.find((known) => known === word) ?? "refused";
    return {
      state,
      fingerprint: fingerprint || undefined,
      reason: REASONS.find((known) => known === why),
      explanation: explanations[index],
    };
  });
  return outcomes && { commentId: Number(id), bodyDigest: hash, outcomes };
}

/** A message of ours may quote a comment or a record. Its own code spans stay whole, for copying. */
export function safely(message: string): string {
  return message
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 === 1 ? code(part) : prose(part, 600)))
    .filter((part) => part.trim() !== "" && part !== code(""))
    .join(" ")
    .replace(/` ([.,])/g, "`$1");
}

export function explain({ message, hint, findings }: LedgerError): string {
  const finding = findings.find(isError);
  if (finding?.rule === "bare-ref") {
    return `${safely(finding.message)} Write the reference in full, as ${code("owner/repo#12")}.`;
  }
  return `${safely(finding?.message ?? message)} ${safely(hint)}`;
}

const ENDINGS = {
  refused: "Edit your comment, or write a new one.",
  waits: "Your comment is kept. A later run applies it once it can.",
};

export function renderReceipt(receipt: Receipt, login: string): string {
  const { commentId, outcomes } = receipt;
  const list = outcomes.map(({ state, fingerprint, reason }) =>
    [state, fingerprint, reason].join(":").replace(/:+$/, ""),
  );
  const marker = `${receiptMarker(commentId)}${receipt.bodyDigest} ${list.join(",")} -->`;
  const state = stateOf(receipt);
  if (state === "done") {
    const remarks = outcomes.flatMap(({ explanation }) => explanation ?? []);
    return `${marker}\n${[...new Set(remarks)].join("\n\n") || "That comment has now been applied."}`;
  }
  const lines =
    outcomes.length === 1
      ? [`@${login} Not stored. ${outcomes[0]?.explanation}`]
      : [
          `@${login} Not all of that was stored.`,
          "",
          ...outcomes.map(({ explanation = "Done." }, index) => `${index + 1}. ${explanation}`),
        ];
  return [marker, ...lines, "", ENDINGS[state]].join("\n");
}
