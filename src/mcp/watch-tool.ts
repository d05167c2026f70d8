import * as z from "zod/mini";
import type { Outcome } from "../app/ledger/outcome.ts";
import { words } from "../app/ledger/request-fields.ts";
import { receiptLine } from "../app/live/watch/handed-events.ts";
import { watchSessions } from "../app/live/watch/watch-sessions.ts";
import { eventLine, type WatchEvent } from "../core/live/watch/event.ts";
import { option, type Reply, type Tool, tool, waitOption } from "./tool.ts";

const USUAL_WAIT_SECONDS = 100;
const MAX_REPLY = 1000;
/** Well below where a result is cut, since an event that was cut off would be lost. */
const MAX_EVENTS_TEXT = 30_000;

/** `longestWait` is what the harness allows. */
export function watch(longestWait: number): Tool {
  /** By caller and seat. A harness may give a call up without a word, and that call must not keep the seat. */
  const underWay = new Map<string, { stop: AbortController; ended: Promise<unknown> }>();
  return tool(
    {
      description:
        "Wait until other sessions go idle, wait for a person, end, die or get an answer, and give all such events since your seat's last call. A seat's first call starts at the present.",
      writes: "ledger",
      model: z.strictObject({
        seat: words.check(z.describe("Your name as a watcher, the same in each call")),
        sessions: option(z.array(words), "tmux names or ids, on any machine. By default all on this machine"),
        all: option(z.boolean(), "Those of every machine"),
        wait_seconds: waitOption(longestWait, "Wait this long for an event"),
      }),
      example: { seat: "reviewer", all: true },
    },
    async (ledger, { wait_seconds: wanted = USUAL_WAIT_SECONDS, ...request }, call): Promise<Reply> => {
      const { host } = ledger;
      const handover = { to: call.caller?.id ?? "", key: `${host.now()} ${host.random()}` };
      const timeoutSeconds = Math.min(wanted, longestWait);
      const [lines, notices] = [[], []] as [string[], string[]];
      let room = MAX_EVENTS_TEXT;
      const tell = async ({ data, notices: own }: Outcome<WatchEvent>): Promise<boolean> => {
        const line = eventLine(data, MAX_REPLY);
        const fresh = own.filter((notice) => !notices.includes(notice));
        room -= [line, ...fresh].join("\n").length + 1;
        if (room < 0 && lines.length > 0) return false;
        lines.push(line);
        notices.push(...fresh);
        return true;
      };

      const [place, stop] = [`${handover.to} ${request.seat}`, new AbortController()];
      const earlier = underWay.get(place);
      earlier?.stop.abort();
      const signal = AbortSignal.any([call.signal, stop.signal]);
      const watching = Promise.resolve(earlier?.ended).then(() =>
        watchSessions(ledger, { ...request, once: true, timeoutSeconds }, { tell, handover, signal }),
      );
      underWay.set(place, { stop, ended: watching.catch(() => {}) });
      const outcome = await watching;
      // No event is no fault of the call's.
      const reply = { data: null, findings: [], notices: [...outcome.notices, ...notices] };
      if (signal.aborted) return { ...reply, said: ["This call was given up. Its events go to the next."] };
      if (outcome.error) {
        return { ...reply, said: [`Nothing happened in ${timeoutSeconds} s. Call again to go on.`] };
      }
      const more = room < 0 ? ["More events are queued. Call again for them."] : [];
      return { ...reply, quoted: lines, said: lines.length > 0 ? [...more, receiptLine(handover)] : [] };
    },
  );
}
