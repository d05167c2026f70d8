import { LedgerError } from "../../base/errors.ts";
import { asList, asObject, asText, type Json } from "../../base/json/value.ts";
import type { StoredFields } from "../../record/session/stored.ts";

/** git abbreviates no hash further. */
export const SHORTEST_HASH = 4;

/** A hash alone, `owner/repo@hash`, a commit's URL, or a line of `git log`. */
const HASH = /(?:^(?:commit:? +)?|@|\/commits?\/)([0-9a-f]{4,64})(?![\w@-])/;

export function hashIn(item: Json | undefined): string | undefined {
  const { commit, sha, hash, ref } = asObject(item);
  const text = [item, commit, sha, hash, ref].map(asText).find(Boolean) ?? "";
  return HASH.exec(text.normalize("NFKC").trim().toLowerCase())?.[1];
}

/** The commits that a session made, its wrap's included. One that it only cites as evidence may be another's. */
export function hashesOf({ commits, recap, wrap }: StoredFields): string[] {
  const made = [...asList(commits), ...asList(asObject(recap).commits), asObject(wrap).git];
  return [...new Set(made.flatMap((item) => hashIn(item) ?? []))];
}

export function hashTyped(typed: string): string {
  const hash = hashIn(typed);
  if (hash) return hash;
  throw new LedgerError("usage", `--commit cannot take "${typed}".`, {
    hint: `Write ${SHORTEST_HASH} or more characters of a hash, or the commit's URL. \`git rev-parse NAME\` gives the hash of a branch or tag.`,
  });
}
