import { type News, receiptOf } from "../../../core/questions/brief/news.ts";
import type { Host } from "../../../io/base/host.ts";
import { receivedAmong } from "../../questions/answers/receipts.ts";
import { positionOf, type Seat } from "./seats.ts";

// A harness may give a tool's call up without telling the server, and then drops its result. So a result ends in a
// receipt, and the seat can go back to where it stood until that shows in the agent's transcript.

/** A harness writes a result to its transcript a moment after the model has it. */
const PATIENCE_MS = 3000;

/** The agent that gets all of one run's events as a single result. */
export interface Handover {
  to: string;
  key: string;
  /** Events are repeated only once, since a receipt may never show, as in a subagent. */
  isRepeat?: boolean;
}

const asNews = ({ key }: Handover): News => ({ kind: "note", key, text: "" });

export const receiptLine = (handover: Handover): string => `(${receiptOf(asNews(handover))})`;

/** Call it before each event. The first notes where the seat stands. */
export function noteHandover(seat: Seat, handover: Handover): void {
  seat.handed ??= { ...handover, before: positionOf(seat) };
}

export function takeBackHandover(seat: Seat): void {
  Object.assign(seat, seat.handed?.before, { handed: undefined });
}

/** Takes the seat back if its last result is known not to have arrived, and says whether it did. */
export async function settleHandover(host: Host, seat: Seat): Promise<boolean> {
  const { handed } = seat;
  if (!handed) return false;
  const isMissing = async () =>
    !handed.isRepeat && (await receivedAmong(host, handed.to, [asNews(handed)]))?.length === 0;
  for (const deadline = host.now() + PATIENCE_MS; await isMissing(); await host.sleep(200)) {
    if (host.now() < deadline) continue;
    takeBackHandover(seat);
    return true;
  }
  seat.handed = undefined;
  return false;
}
