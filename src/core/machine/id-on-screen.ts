import { HARNESSES } from "../harness/all.ts";

const FRAME = /[\s│┃|]/g;

/**
 * The id in the newest text that a harness shows at its exit or in its status panel. `running` is the harness of the
 * agent in the pane, or says that a program runs there which is no known agent.
 */
export function idOnScreen(screen: string, running: { harness?: string; stranger?: boolean } = {}) {
  const text = screen.replace(FRAME, "");
  const found = HARNESSES.flatMap(({ name, screen: labels = [] }) =>
    labels
      .filter(({ shows }) => shows !== "panel" || name === running.harness)
      .flatMap(({ pattern, shows, idIn }) =>
        [...text.matchAll(pattern)].map((match) => ({
          harness: name,
          shows,
          id: match[1] ?? idIn?.(screen),
          start: match.index,
          end: match.index + match[0].length,
        })),
      ),
  );
  // Two harnesses can start with the same words, and the longer match is the one that is meant.
  const newest = found.sort((a, b) => a.start - b.start || a.end - b.end).at(-1);
  if (newest?.id === undefined) return undefined;
  // Under any program but the agent that has just printed it, an exit text is an earlier session's.
  const isEarlier = running.stranger || (running.harness && newest.end < text.length);
  return newest.shows === "exit" && isEarlier ? undefined : { id: newest.id, harness: newest.harness };
}
