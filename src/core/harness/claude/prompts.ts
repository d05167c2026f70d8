import { UUID_SOURCE } from "../../base/uuid.ts";
import { afterInjected } from "../content.ts";

const PLAN = /^Implement the following plan:\s*(?:#+ *)?(?:Plan: *)?([^\n]+)/;
const PLANNED_IN = new RegExp(`read the full transcript at: [^\\n]*?(${UUID_SOURCE})\\.jsonl`);

/** Messages that are all Claude Code's own, with whatever follows their tag. */
const OWN_MESSAGE = new RegExp(
  [
    /^<(?:task-notification|(?:agent|cross-session|teammate)-message|fork-boilerplate|(?:local-)?command-|bash-|channel |tick>)/,
    /^Caveat: The messages below|^\[Request interrupted|^Another Claude session sent a message/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** A team's lead gives its teammates their work. What it sends as JSON is only a signal, such as to shut down. */
const FROM_LEAD =
  /^<teammate-message teammate_id="(?:team-)?lead"[^>]*>\s*([^\s{][^]*?)\s*<\/teammate-message>/;

/** What a person, a program or a team's lead asked in the text of a user's message. Empty for Claude Code's own words. */
export function typedIn(message: string): string {
  const text = message.trim();
  return FROM_LEAD.exec(text)?.[1] ?? (OWN_MESSAGE.test(text) ? "" : afterInjected(text));
}

/** An approved plan starts a new session, with a prompt that names the session that made it. */
export function planIn(text: string): { title: string; plannedIn?: string } | undefined {
  const title = PLAN.exec(text)?.[1];
  return title === undefined ? undefined : { title, plannedIn: PLANNED_IN.exec(text.slice(-2000))?.[1] };
}

export function askedIn(prompt: string): string | undefined {
  const text = typedIn(prompt);
  return planIn(text)?.title ?? (text || undefined);
}

/** A slash command as it was typed. */
export function commandIn(text: string): string | undefined {
  const name = text.startsWith("<command-") ? /<command-name>([^<]*)</.exec(text)?.[1] : undefined;
  return name && `${name} ${/<command-args>([^<]*)</.exec(text)?.[1] ?? ""}`.trim();
}

/** A summary without the words that Claude Code puts around it for the model. */
export function summaryIn(text: string): string {
  return text
    .replace(/^This session is being continued[^\n]*\n(?:[^]*?\bSummary:)?/, "")
    .replace(
      /\n+(?:If you need specific details from before|Please continue the conversation from|Continue the conversation from)[^]*$/,
      "",
    )
    .replace(/\(disable recaps in \/config\)\s*$/, "")
    .trim();
}
