import { oneLine, shorten } from "../../base/text.ts";
import type { Item } from "../../record/session/item.ts";
import { itemName, withMarks } from "../../record/session/item-text.ts";
import type { Passage } from "../../record/session/retelling.ts";
import type { Session } from "../../record/session/session.ts";
import { withMarksClosed } from "./fold.ts";
import { withoutLayout } from "./speakable.ts";

/** About three rows on a phone. */
const MAX_LINE = 100;

const TOPICS = ["asked", "did", "left"] as const;
const HEADINGS: Record<Passage["topic"], string> = { asked: "Asked", did: "Did", left: "Left" };

interface Words {
  /** The tool's words, such as "Stopped on a question". */
  label?: string;
  whole: string;
  isQuote: boolean;
}

/** One of the three lines that a record opens on. */
export interface OpeningLine extends Words {
  heading: string;
  /** `whole` on one short line. */
  short: string;
  isCut: boolean;
}

/** What was asked, done and left, each in written words if there are any. Empty if the record tells none of them. */
export function openingOf(session: Session): OpeningLine[] {
  const told = TOPICS.map((topic) => writtenWords(session, topic) ?? quotedWords(session, topic));
  if (told.every((words) => words === undefined)) return [];
  return TOPICS.map((topic, at) => {
    // A record that names nothing as left may still have left something.
    const words = told[at] ?? { label: "Not recorded", whole: "", isQuote: false };
    const line = oneLine(withoutLayout(words.whole));
    const isCut = line.length > MAX_LINE || words.whole.includes("```");
    const short = isCut ? withMarksClosed(shorten(line, MAX_LINE)) : line;
    return { ...words, heading: HEADINGS[topic], short, isCut };
  });
}

function writtenWords(session: Session, topic: Passage["topic"]): Words | undefined {
  const { mission, outcome, summary, work, closingNotes, waiting, openSteps } = session;
  const named = (item: Item): string => withMarks({ ...item, id: undefined }, itemName(item));
  const whole = {
    asked: mission,
    did: outcome ?? summary ?? (work.map(named).join("; ") || closingNotes),
    left: [...waiting.map(({ text }) => text), ...openSteps.map(named)].join("; "),
  }[topic];
  return whole ? { whole, isQuote: false } : undefined;
}

function quotedWords({ retelling }: Session, topic: Passage["topic"]): Words | undefined {
  const passage = retelling.find((one) => one.topic === topic);
  if (!passage) return undefined;
  const { label, quote, items } = passage;
  return {
    label: label === HEADINGS[topic] ? undefined : label,
    whole: quote ?? items.join("; "),
    isQuote: true,
  };
}

/** The quote of a stop at a permission prompt or an interruption is the tool call that was under way, and no prose. */
export function stoppedToolCall({ recap: { stoppedOn } }: Session): string | undefined {
  return stoppedOn?.kind === "permission" || stoppedOn?.kind === "interruption" ? stoppedOn.quote : undefined;
}
