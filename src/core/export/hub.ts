import { renderFrontMatter } from "./front-matter.ts";
import { linkedFrom, linkKey } from "./links.ts";
import { usersLines } from "./merge-lines.ts";
import type { Change, Page } from "./pages.ts";
import { findStamp, printsIn } from "./stamp.ts";
import { updatePage } from "./update-page.ts";
import type { VaultSettings } from "./vault-settings.ts";

/** Lists each note that the user has not listed in their own words. */
export function planHub(
  hub: Page,
  notes: Page[],
  link: (path: string) => string,
  settings: VaultSettings,
): Change {
  const identity = { kind: "hub" };
  const text = hub.text ?? renderFrontMatter({ tags: [settings.hub_tag] });
  const byHand = new Set(usersLines(text, printsIn(findStamp(text, identity))).flatMap(linkedFrom));
  const items = notes.filter(({ path }) => !byHand.has(linkKey(path))).map(({ path }) => `- ${link(path)}`);
  const change = updatePage({ ...hub, text }, identity, { lines: ["", "## Sessions", "", ...items] });
  return { ...change, before: hub.text };
}
