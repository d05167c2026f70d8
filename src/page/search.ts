import type { Posting } from "../core/page/data.ts";
import type { Listed } from "../core/page/filters.ts";
import { rowsWith } from "../core/page/search-index.ts";
import { queryWords, shelfKey } from "../core/query/words.ts";
import { front, loadBucket } from "./load.ts";

export async function search(sessions: Listed[], query: string): Promise<Listed[]> {
  const found = await Promise.all(
    queryWords(query).map(async (word) =>
      rowsWith(word, await loadBucket<Posting>(front.words, shelfKey(word))),
    ),
  );
  return sessions.filter(({ row }) => found.every((rows) => rows.has(row)));
}
