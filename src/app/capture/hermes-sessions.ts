import { messageOf } from "../../core/errors.ts";
import type { Trace } from "../../core/transcript/harness.ts";
import { hermesDatabases, readHermes } from "../../io/hermes.ts";
import type { Host } from "../../io/host.ts";

/** Hermes cannot be asked whether a session still runs, so this much silence stands for its end. */
export const HERMES_IDLE_MS = 24 * 60 * 60_000;

export interface Located {
  trace: Trace;
  path: string;
}

/** A database that cannot be read is named in `notices`, and hides no other. */
export async function hermesSessions(
  host: Host,
  notices: string[],
  databases = hermesDatabases(host),
): Promise<Located[]> {
  const found: Located[][] = [];
  for (const path of databases) {
    try {
      found.push((await readHermes(path)).map((trace) => ({ trace, path })));
    } catch (error) {
      notices.push(`${path} cannot be read as a Hermes database: ${messageOf(error)}`);
    }
  }
  return found.flat();
}
