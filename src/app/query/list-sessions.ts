import { LedgerError } from "../../core/errors.ts";
import { compareText, type JsonObject } from "../../core/json/value.ts";
import { type Filters, filterFor } from "../../core/query/filters.ts";
import { type View, viewFor } from "../../core/query/rows.ts";
import { uniquePrefixes } from "../../core/record/select.ts";
import { maskText } from "../../core/secrets/mask.ts";
import type { Host } from "../../io/host.ts";
import { readLedgerPath } from "../../io/record-files.ts";
import { readWhole, scanRecords } from "../ledger/all-records.ts";
import { repositoryOf, requireFolder } from "../ledger/open.ts";
import { rulebookOnDisk } from "../ledger/rulebook.ts";
import type { Outcome } from "../outcome.ts";
import { forgeOf, upstreamOf } from "../sync/upstream.ts";

export interface ListRequest extends Filters {
  root: string;
  words: string[];
  limit?: number;
  /** The answer is wanted as a table, and not as records. */
  asRows: boolean;
}

export interface Listed {
  view: View;
  /** Each starts with its session's id, or with `short` its shortest unique prefix. */
  rows(short: boolean): string[][];
  /** Read again one at a time, so that a large answer is never held whole. */
  records(): Iterable<JsonObject>;
}

const IS_REFERENCE = /^(?:[\w-]+\/[\w.-]+#\d+|https?:\/\/\S+\/(?:issues|pulls?)\/\d+\S*)$/;

export async function listSessions(
  host: Host,
  { root, words, limit, asRows, ...given }: ListRequest,
): Promise<Outcome<Listed>> {
  requireFolder(root);
  const [book, repo] = await Promise.all([rulebookOnDisk(root), repositoryOf(host, root)]);
  const forge = forgeOf(repo && upstreamOf(repo, undefined));
  const around = { now: host.now(), forgeHost: forge && new URL(forge.server).host };
  // Among free words an issue still means that issue, and not every record with its number.
  const tests = [
    given,
    ...words.filter((word) => IS_REFERENCE.test(word)).map((word) => ({ ref: [word] })),
  ].map((filters) => filterFor(filters, around));
  const query = words.filter((word) => !IS_REFERENCE.test(word)).join(" ");
  const search = query.trim() ? (await import("../../core/query/search.ts")).searchFor(query) : undefined;
  if (search?.words === 0) {
    throw new LedgerError("usage", `"${query}" holds no word to search for.`, {
      hint: "Write letters, digits or emoji.",
    });
  }

  const view = viewFor(given);
  const [notices, ids]: [string[], string[]] = [[], []];
  let hits: { id: string; path: string; score: number; order: number; rows: string[][] }[] = [];
  let mostWords = 1;
  for (const { id, path, text, record } of scanRecords(root, book, notices)) {
    ids.push(id);
    if ((search && search.atBest(text) < mostWords) || !tests.every((test) => test(record, text))) continue;
    const match = search?.match(record) ?? { words: 1, score: 0 };
    if (match.words > mostWords) [hits, mostWords] = [[], match.words];
    if (match.words === mostWords) {
      hits.push({
        id,
        path,
        score: given.held ? 0 : match.score,
        order: view.order(record),
        rows: asRows ? view.rows(record) : [],
      });
    }
  }
  if (search && hits.length > 0 && mostWords < search.words) {
    notices.push(`No session has every word. These have ${mostWords} of the ${search.words}.`);
  }
  hits = hits
    .sort((a, b) => b.score - a.score || a.order - b.order || compareText(a.id, b.id))
    .slice(0, limit);
  const data: Listed = {
    view,
    rows(short) {
      const prefixOf = short ? uniquePrefixes(ids) : (id: string) => id;
      return hits.flatMap(({ id, rows }) => rows.map((cells) => [prefixOf(id), ...cells.map(maskText)]));
    },
    *records() {
      for (const { path } of hits) {
        const file = readLedgerPath(root, path);
        const whole = file && readWhole(file, notices);
        if (whole) yield whole.record;
      }
    },
  };
  return { data, findings: [], notices };
}
