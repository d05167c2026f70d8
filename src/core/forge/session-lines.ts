// A line of a post can end in a note of whose it is and of which words of the conversation it holds. That lets a later
// run take those words out.

import type { Allowance } from "../live/board/board.ts";
import { code } from "../text/forge-markdown.ts";

const BY_REACH: string[] = ["nothing", "facts", "titles", "words"] satisfies Allowance[];

export const sessionNote = (id: string, holds: Allowance): string => `<!-- session ${id} ${holds} -->`;

/** A post of ours, with the start of the id alone for each session whose line says more than it now may. */
export function withinAllowancePosted(post: string, allowed: (id: string) => Allowance): string {
  return post.replace(
    /^( *- ).* <!-- session (\S+) (\w+) -->(?=\r?$)/gm,
    (line, bullet: string, id: string, holds: string) =>
      BY_REACH.indexOf(holds) <= BY_REACH.indexOf(allowed(id)) ? line : bullet + code(id.slice(0, 8)),
  );
}
