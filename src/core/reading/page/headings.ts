import type { CardKind } from "./data.ts";

export const CARD_HEADINGS: Record<CardKind, string> = {
  question: "Decisions and proposals",
  conflict: "Conflicts",
  overdue: "Overdue",
  unfinished: "Left unfinished",
  unverified: "Unverified claims",
  interrupted: "Interrupted",
  ongoing: "Ongoing",
};

/** `in_progress` as "In progress". */
export function fieldLabel(name: string): string {
  return name.replaceAll("_", " ").replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
