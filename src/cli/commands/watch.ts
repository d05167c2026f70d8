import { oneLine, shorten } from "../../core/base/text.ts";
import { defineCommand, NOTHING, writer } from "../command.ts";
import { nonEmpty, seconds } from "../flags.ts";

export const watchCommand = defineCommand({
  define: () =>
    writer("watch", "Follow running sessions, and record each turn, wait and end.", [
      "--seat reviewer",
      "build 3f2a9c1e --seat reviewer --once --timeout 600",
    ])
      .argument("[session...]", "ids, prefixes or tmux names; by default all that are open on this machine")
      .requiredOption(
        "--seat <name>",
        "who watches. A seat has one watcher, and remembers where it stopped",
        nonEmpty,
      )
      .option("--once", "return after the first event")
      .option("--interval <seconds>", "the pause between looks; 2 by default", (text) =>
        Math.max(0.02, seconds(text)),
      )
      .option("--timeout <seconds>", "exit 4 after this long", seconds),
  streams: true,
  async run({ ledger, args: [sessions], flags, emit }) {
    const { watchSessions } = await import("../../app/live/watch/watch-sessions.ts");
    const { seat, once, interval, timeout, dryRun } = flags;
    const request = { sessions, seat, once, intervalSeconds: interval, timeoutSeconds: timeout, dryRun };
    const notices = await watchSessions(ledger, request, (event) => {
      const { at, session_id, what, reply, judge } = event.data;
      const judged = judge && judge !== seat ? ` [judged by ${judge}]` : "";
      const line = `${at} ${session_id} ${event.data.event}: ${what}${judged}.${reply ? ` ${shorten(oneLine(reply), 300)}` : ""}`;
      return emit({ ...event, lines: [line] });
    });
    return { ...NOTHING, notices };
  },
});
