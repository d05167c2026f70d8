import type { Board } from "../live/board/board.ts";
import { afterClearing, bearsName, holdersOfName } from "../live/board/name-holders.ts";
import { noAgentFor, routeMessage } from "../live/board/route-message.ts";
import { splitFirstWord, type TypedCommand } from "../questions/comments/commands.ts";
import { type CommentPlace, type Order, toOrder } from "../questions/comments/orders.ts";
import { idKey } from "../record/id.ts";
import { ambiguous, candidateOf } from "../record/session/match.ts";
import { asMessage } from "../record/session/messages.ts";
import type { SessionSummary } from "../record/session/summary.ts";

export interface PlaceOnMachines extends CommentPlace {
  sessions: SessionSummary[];
  boards: readonly Board[];
  comment: { id: number; issue: number };
}

/** Ties the command at `index` of a comment to its session, and a message to the agent that can get it. */
export function toOrderByPane(command: TypedCommand, place: PlaceOnMachines, index: number): Order {
  const order = toNamedOrder(command, place);
  if (order.verb !== "tell") return order;
  const { comment, at } = place;
  const route = routeMessage(order.id, { ...place, now: at });
  if (!route) throw noAgentFor(order.id);
  // A sender who has been told why it will not wake the agent gets no second reply.
  const as = asMessage(
    `comment ${comment.id} ${index} ${order.text}`,
    route.caveat ? undefined : comment.issue,
  );
  return { ...order, ...route, as };
}

/** A tmux name means the session that was in that pane when the comment was written. */
function toNamedOrder(command: TypedCommand, place: PlaceOnMachines): Order {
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
