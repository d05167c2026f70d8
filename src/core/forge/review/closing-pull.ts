import { oneLine, shorten } from "../../base/text.ts";
import type { Session } from "../../record/session/session.ts";
import { mentions } from "../../text/forge-markdown.ts";

/**
 * A closing's pull request, under a title that a phone can read aloud. A squash puts that title into a commit message,
 * where "fixes owner/repo#1" would close an issue, so links and references become plain words.
 */
export function renderClosingPull({ id, title }: Session, owners: string[]): { title: string; body: string } {
  const words = (title ?? "")
    .replace(/\S*:\/\/\S*/g, " ")
    .replace(/#|\bGH-(?=\d)/gi, " number ")
    .replace(/[^\p{L}\p{N}\p{M} ,.'’?!/-]/gu, " ");
  const about = shorten(oneLine(words), 100);
  return {
    title: about ? `Close the session: ${about}` : `Close the session ${id.slice(0, 8)}`,
    body: `${mentions(owners)} Merge to close this session. To leave it open, say why in a comment and close the pull request.`.trimStart(),
  };
}
