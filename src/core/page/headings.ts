import type { NeedKind } from "./data.ts";

export const NEED_HEADINGS: Record<NeedKind, string> = {
  question: "Decisions and proposals",
  conflict: "Conflicts",
  unverified: "Unverified claims",
  interrupted: "Interrupted",
  ongoing: "Ongoing",
};

/** The fields that tell a session's story, in the order to read or hear them. */
export const STORY = new Map([
  ["outcome", "Outcome"],
  ["work_completed", "Work completed"],
  ["next_steps", "Next steps"],
  ["held_decisions", "Answered"],
  ["decisions", "Decisions made"],
  ["agent_proposal", "Proposal"],
  ["failures", "Failures"],
  ["observations", "Observations"],
]);

/** `in_progress` as "In progress". */
export function spelt(name: string): string {
  return name.replaceAll("_", " ").replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
