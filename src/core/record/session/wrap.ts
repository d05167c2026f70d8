import { asObject, asText, isObject, type Json } from "../../base/json/value.ts";
import { entriesIn, inWords, wordsIfAny } from "./item.ts";

/** A file that a wrap wrote or deleted, or else a line of text that names no file. */
export type Written =
  { readonly path: string; readonly deleted: boolean; readonly backup?: string } | { readonly text: string };

/** What an approved wrap did. */
export interface Wrap {
  readonly at?: string;
  /** Why it stopped short. */
  readonly failed?: string;
  readonly written: readonly Written[];
  readonly commit?: { readonly hash: string; readonly pushed: boolean };
  /** What else it says of the repository. */
  readonly gitNotes: readonly string[];
}

function toWritten(item: Json): Written {
  const { action, path, kept } = asObject(item);
  const file = asText(path);
  return file
    ? { path: file, deleted: action === "delete", backup: asText(asObject(kept).path) }
    : { text: inWords(item) };
}

export function toWrap(wrap: Json | undefined): Wrap {
  const { at, failed, written, git } = asObject(wrap);
  const { commit, pushed, state } = asObject(git);
  return {
    at: wordsIfAny(at),
    failed: asText(failed),
    written: entriesIn(written).map(toWritten),
    commit: commit ? { hash: inWords(commit), pushed: Boolean(pushed) } : undefined,
    gitNotes: entriesIn(isObject(git) ? state : git).map(inWords),
  };
}
