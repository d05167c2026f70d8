import { afterInjected } from "../content.ts";

const SKILL = /^\[(?:IMPORTANT|SYSTEM): The user has invoked the "\/?([^"]*)"/;
/** What a person typed after the name of a skill, or of a bundle of skills. */
const INSTRUCTION =
  /^(?:The user has provided the following instruction alongside the skill invocation|User instruction): ([^]*?)(?:\n\n\[(?:Runtime note:|Loaded as part of)|(?![^]))/m;
/** A note for the model stands in brackets, and a blank line parts it from whatever the person typed. */
const NOTES = /^(?:\[(?:System note|Note|The user (?:sent|attached))\b[^]*?\](?:\n\n|$))+/;
const OWN_MESSAGE = /^\[(?:IMPORTANT|SYSTEM|System): |^\[Your active task list/;
const ATTACHED = /\n+--- (?:Attached Context|Context Warnings) ---\n[^]*/;

/** What a person typed, out of a user's message. Older databases do not mark the messages that Hermes wrote itself. */
export function askedIn(message: string): string | undefined {
  const text = afterInjected(message.trim().replace(NOTES, "")).replace(ATTACHED, "");
  const skill = SKILL.exec(text)?.[1];
  if (skill !== undefined) return INSTRUCTION.exec(text)?.[1]?.trim() || `/${skill}`;
  return OWN_MESSAGE.test(text) ? undefined : text || undefined;
}
