import { LedgerError } from "../../core/base/errors.ts";
import { defineCommand, NOTHING, writer } from "../command.ts";
import { nonEmpty, seconds } from "../flags.ts";

export const watchCommand = defineCommand({
  define: () =>
    writer("watch", "Follow running sessions, and record each turn, wait and end.", [
      "--seat reviewer --all",
      "build 3f2a9c1e --seat reviewer --once --timeout 600",
    ])
      .argument(
        "[session...]",
        "ids, prefixes or tmux names, on any machine; by default all that are open on this one",
      )
      .requiredOption(
        "--seat <name>",
        "who watches. A seat has one watcher, and remembers where it stopped",
        nonEmpty,
      )
      .option("--all", "follow the sessions of every machine")
      .option("--once", "return as soon as there are events, with all that are queued")
      .option("--interval <seconds>", "the pause between looks; 2 by default", (text) =>
        Math.max(0.02, seconds(text)),
      )
      .option("--timeout <seconds>", "exit 4 after this long", seconds),
  streams: true,
  async run({ ledger, args: [sessions], flags, emit }) {
    const { watchSessions } = await import("../../app/live/watch/watch-sessions.ts");
    const { eventLine } = await import("../../core/live/watch/event.ts");
    const { seat, all, once, interval, timeout, dryRun } = flags;
    const request = { sessions, seat, all, once, intervalSeconds: interval, timeoutSeconds: timeout, dryRun };
    const { notices, error } = await watchSessions(ledger, request, {
      tell: (event) => emit({ ...event, lines: [eventLine(event.data, 300)] }),
    });
    if (!error) return { ...NOTHING, notices };
    for (const notice of notices) ledger.host.progress(`note: ${notice}`);
    throw new LedgerError(error.code, error.message, error);
  },
});
