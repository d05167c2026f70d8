import { type News, receiptOf } from "../../../core/questions/brief/news.ts";
import { statOf } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { readLinesFrom } from "../../../io/harness/lines.ts";
import { readDatabase } from "../../../io/harness/sqlite.ts";
import { databasesHere } from "../../harness/databases.ts";
import { newDiskReader } from "../../harness/disk-reader.ts";
import { findFiles } from "../../harness/files.ts";

/** A hook has no time to read a whole transcript, and a receipt is searched for within seconds of being written. */
const RECEIPT_TAIL_BYTES = 4 * 1024 * 1024;

/** The items of `news` whose receipt is in the session's transcript. Undefined where that cannot be read. */
export async function receivedAmong(host: Host, id: string, news: News[]): Promise<News[] | undefined> {
  const lines = await latestLines(host, id).catch(() => []);
  if (lines.length === 0) return undefined;
  return news.filter((one) => lines.some((line) => line.includes(receiptOf(one))));
}

async function latestLines(host: Host, id: string): Promise<string[]> {
  const reader = newDiskReader(host);
  const path = findFiles(reader, id)?.paths.at(-1);
  if (path) {
    const from = Math.max(0, (statOf(path)?.size ?? 0) - RECEIPT_TAIL_BYTES);
    return [...readLinesFrom(path, from)].flatMap(([line]) => line ?? []);
  }
  const rows = await Promise.all(
    databasesHere(reader)
      .filter(({ harness }) => harness.ids?.form.test(id))
      .map((one) => readDatabase(one.path, (query) => one.harness.store.messages(query, id, 0))),
  );
  return rows.flat().map((row) => JSON.stringify(row));
}
