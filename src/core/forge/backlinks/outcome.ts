import { LINK_SECRET } from "../../record/format/layout.ts";
import type { Fault } from "./owed.ts";

export type LinkResult = "created" | "updated" | "unchanged" | "owed" | "skipped" | "moved" | Fault;

export interface LinkOutcome {
  issue: string;
  result: LinkResult;
  /** The cause and its remedy, for an issue that needs the owner. */
  advice?: string;
}

export const ADVICE: Record<Fault, string> = {
  locked: "is locked. Unlock it, or put the reference in backticks.",
  missing:
    "was not found. Mend the reference, or give the link token access to that repository. A discussion cannot be back-linked.",
  gone: "was deleted, or its repository has issues turned off. Remove the reference, or put it in backticks.",
  forbidden:
    "refused the comment. Unarchive the repository, or give the link token write access to its issues and pull requests.",
  "no-token": `needs a link-token, since the default token cannot write to other repositories. Save one as the secret ${LINK_SECRET}.`,
  "bad-token": `refused the token. Renew the secret ${LINK_SECRET}.`,
  "moved-away":
    "has moved to a repository that the policy does not allow. Add that one to backlinks.repos, or mend the reference.",
  failed: "could not be reached. The next run tries again.",
};

export function faultOf(status: number, hasOwnToken: boolean): Fault {
  if (status === 401) return "bad-token";
  if (status === 410) return "gone";
  if (status === 423) return "forbidden";
  if (status !== 403 && status !== 404) return "failed";
  if (!hasOwnToken) return "no-token";
  return status === 403 ? "forbidden" : "missing";
}

/** Reads one token, or lines of `owner=token`. A line without an owner serves every other owner. */
export function parseLinkTokens(input: string): Map<string, string> {
  const lines = input
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [, owner = "", token = line] = /^([\w-]{1,39}) *= *([^=\s]\S*)$/.exec(line) ?? [];
      return [owner.toLowerCase(), token];
    }),
  );
}
