import { oneLine, shorten } from "../../base/text.ts";
import type { ActivityChange } from "../../harness/conversation/turns.ts";

/** What a seat is told. */
export interface WatchEvent {
  event: ActivityChange["event"] | "answered";
  session_id: string;
  /** As much of the id as no other session shares. */
  short_id: string;
  /** Its tmux name, as HOST:NAME on another machine. */
  name: string | null;
  title: string | null;
  seat: string;
  at: string;
  what: string;
  /** The last reply, what is being asked, or an answer's words. */
  reply: string | null;
  /** The open step that an answer has become. */
  step?: number;
  /** Null when this watcher has added nothing to the record. */
  commit: string | null;
  /** The seat that judges the session. */
  judge: string | null;
}

/** An event on one line, with up to `length` characters of its reply. */
export function eventLine(event: WatchEvent, length: number): string {
  const { at, name, title, short_id, what, judge, reply, step } = event;
  const labels = [name, title && `"${shorten(title, 60)}"`].filter(Boolean).join(" ");
  const judged = judge && judge !== event.seat ? ` [judged by ${judge}]` : "";
  return oneLine(
    [
      `${at} ${labels ? `${labels} (${short_id})` : short_id} ${event.event}: ${what}${judged}.`,
      shorten(oneLine(reply ?? ""), length),
      step === undefined ? "" : `[The session is over, so this is its open step ${step}.]`,
    ].join(" "),
  );
}
