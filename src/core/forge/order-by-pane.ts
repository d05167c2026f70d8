import type { Board } from "../live/board/board.ts";
import { afterClearing, bearsName, holdersOfName } from "../live/board/name-holders.ts";
import { splitFirstWord, type TypedCommand } from "../questions/comments/commands.ts";
import { type CommentPlace, type Order, toOrder } from "../questions/comments/orders.ts";
import { idKey } from "../record/id.ts";
import { ambiguous, candidateOf } from "../record/session/match.ts";
import type { SessionSummary } from "../record/session/summary.ts";

export interface PlaceOnMachines extends CommentPlace {
  sessions: SessionSummary[];
  boards: readonly Board[];
}

/** Ties a command to its session. A tmux name means the one that was in that pane when the comment was written. */
export function toOrderByPane(command: TypedCommand, place: PlaceOnMachines): Order {
  const { sessions, boards, at } = place;
  const [word] = splitFirstWord(command.rest);
  const named = sessions.filter((one) => bearsName(one, word) && (one.startedAt ?? 0) <= at);
  const onBoards = holdersOfName(boards, named, word, at);
  const inPanes = onBoards.length > 0 ? onBoards : afterClearing(named);
  const meant: { id: string; place?: string }[] = inPanes.length > 0 ? inPanes : named;
  const recordOf = (id: string) => sessions.find((one) => idKey(one.id) === idKey(id));
  if (meant.length > 1) {
    // With no titles, since a refusal is not cleaned up when a session is removed.
    throw ambiguous(
      word,
      meant.map((one) => ({
        ...candidateOf({ ...recordOf(one.id), id: one.id, title: undefined }),
        place: one.place,
      })),
    );
  }
  // One with no record yet is waited for.
  const holder = meant.map(({ id }) => ({ id, waiting: recordOf(id)?.waiting ?? [], names: [word] }));
  const others = sessions.filter(({ id }) => idKey(id) !== idKey(holder[0]?.id ?? ""));
  return toOrder(command, {
    ...place,
    sessions: [...holder, ...others.map((one) => ({ ...one, names: [] }))],
  });
}
