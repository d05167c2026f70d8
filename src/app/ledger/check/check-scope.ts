import { realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { LedgerError } from "../../../core/base/errors.ts";
import { looksLikeRecord, POLICY_FILE, SESSIONS_FOLDER } from "../../../core/record/format/layout.ts";
import { isFolder, statOf } from "../../../io/base/files.ts";
import { type Host, resolvePath } from "../../../io/base/host.ts";
import { ledgerAround } from "../location.ts";

/** What one PATH argument of `check` covers. */
export interface Scope {
  root: string;
  /** Paths inside the root. "" is all of it. */
  parts: string[];
  /** The parts are files that are no ledger's records, such as drafts. */
  loose: boolean;
}

export function scopesOf(host: Host, ledger: string, paths: string[]): Scope[] {
  const scopes = new Map<string, Scope>();
  for (const given of paths) {
    const { root, part, loose } = scopePartOf(ledger, existingPath(host, given));
    const scope = scopes.get(`${loose} ${root}`) ?? { root, parts: [], loose };
    scope.parts.push(part);
    scopes.set(`${loose} ${root}`, scope);
  }
  return [...scopes.values()];
}

export function covers({ parts }: Scope, path: string): boolean {
  return parts.some((part) => part === "" || path === part || path.startsWith(`${part}/`));
}

function existingPath(host: Host, given: string): string {
  const path = resolvePath(host, given);
  if (!statOf(path)) {
    throw new LedgerError("usage", `${given} does not exist.`, {
      hint: "Name a record, a folder or a ledger.",
    });
  }
  return isFolder(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

function scopePartOf(ledger: string, path: string): { root: string; part: string; loose: boolean } {
  const isDirectory = statOf(path)?.isDirectory() === true;
  const inSessions = path.includes(`/${SESSIONS_FOLDER}/`) || path.endsWith(`/${SESSIONS_FOLDER}`);
  const guesses = [
    ledgerAround(path),
    statOf(ledger) && realpathSync(ledger),
    inSessions && `${path}/`.slice(0, `${path}/`.lastIndexOf(`/${SESSIONS_FOLDER}/`)),
  ];
  for (const root of guesses.filter((guess) => typeof guess === "string")) {
    const part = relative(root, path);
    const isPart = isDirectory
      ? part === "" || `${part}/`.startsWith(`${SESSIONS_FOLDER}/`)
      : looksLikeRecord(part) || part === POLICY_FILE;
    if (isPart) return { root, part, loose: false };
  }
  return isDirectory
    ? { root: path, part: "", loose: false }
    : { root: dirname(path), part: basename(path), loose: true };
}
