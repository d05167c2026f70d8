import { defineCommand, reader } from "../command.ts";
import { filtersOf, positive, withFilters } from "../flags.ts";

export const listCommand = defineCommand({
  define: () =>
    withFilters(
      reader("list", "Ask the ledger. Different filters must all hold; a repeated one gives alternatives.", [
        "--status ongoing --host laptop",
        "--ref acme/app#7",
        "--held",
        "--steps --here",
        "--commit 5d41c0b",
        "--published left-pad",
        "--closed --since 7d",
        "upload retry --limit 5",
      ]).argument("[words...]", "free words in any script; the best match comes first"),
    ).option("--limit <n>", "at most this many sessions", positive),
  async run({ ledger, args: [words], flags, json }) {
    const { listSessions } = await import("../../app/reading/list-sessions.ts");
    const { listedLines } = await import("../../app/reading/list-sessions.ts");
    const { columns: width } = ledger.host;
    const filters = filtersOf(flags);
    const shortIds = !json && width !== undefined;
    const {
      data: listed,
      findings,
      notices,
      whyNone,
    } = await listSessions(ledger, { ...filters, words, limit: flags.limit, shortIds });
    const result = { data: null, lines: [], findings, notices };
    if (json) {
      const { readWhole } = await import("../../app/ledger/catalogue/read-session.ts");
      const sessions = readWhole(
        ledger.root,
        listed.map(({ session }) => session),
        notices,
      );
      return { ...result, many: { items: recordsOf(sessions) } };
    }
    if (whyNone) return { ...result, notices: [...notices, whyNone] };
    return { ...result, many: { lines: listedLines(listed, filters, width) } };
  },
});

function* recordsOf(sessions: Iterable<{ record: unknown }>): Generator {
  for (const { record } of sessions) yield record;
}
