import { fromMarkdown } from "mdast-util-from-markdown";
import { parseDocument } from "yaml";
import {
  asObject,
  asText,
  entriesOf,
  type Json,
  type JsonObject,
  mapStrings,
} from "../../base/json/value.ts";
import { quoteBareReferences } from "../../text/references/references.ts";

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/;
const SECTIONS = ["done", "decisions", "written", "git", "deferred", "next", "open", "disk"];

/** The record that a wrap-up receipt describes, or nothing for a file that is no receipt. Every word is kept. */
export function readReceipt(source: string, nameId: string): JsonObject | undefined {
  const text = source.replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ").trimStart();
  const [head, yaml] = FRONT_MATTER.exec(text) ?? [];
  if (head === undefined || yaml === undefined) return undefined;
  const {
    session_id,
    harness,
    source: surface,
    cwd,
    project,
    wrapped_at,
    next,
    ...otherKeys
  } = frontMatter(yaml);
  // A wrap can stop short of closing, and then says so.
  const isOpen = /^(?:open|ongoing|in[ _-]progress|held|blocked|paused|waiting)$/i.test(
    asText(otherKeys.status) ?? "",
  );
  const sections = sectionsOf(text.slice(head.length));
  const items = (heading: string): string[] =>
    (sections.get(heading) ?? []).filter((item) => !/^\(?(?:none|nothing|n\/a|-)\)?\.?$/i.test(item));
  const titled = (titles: string[]): Json[] | undefined =>
    titles.length > 0 ? [...new Set(titles)].map((title) => ({ title })) : undefined;
  const others = {
    ...otherKeys,
    ...Object.fromEntries([...sections].filter(([heading]) => !SECTIONS.includes(heading))),
  };
  const prose = {
    source: surface === "other" ? undefined : surface,
    work_completed: titled(items("done")),
    decisions: titled(items("decisions")),
    next_steps: titled([asText(next) ?? [], items("next"), items("open"), items("deferred")].flat()),
    wrap: {
      at: wrapped_at,
      written: [...items("written"), ...items("disk")],
      git: items("git").join("\n") || undefined,
    },
    receipt: Object.keys(others).length > 0 ? others : undefined,
  };
  const day = asText(wrapped_at)?.match(/^\d{4}-\d\d-\d\d/)?.[0];
  return {
    session_id: session_id ?? nameId,
    status: isOpen ? "in_progress" : "complete",
    harness,
    cwd,
    project,
    date: day,
    metadata: isOpen ? undefined : { closed_at: wrapped_at },
    ...mapStrings(prose, quoteBareReferences),
  };
}

/** Agents write this by hand. A bare colon or # in a value is meant as text, though YAML would choke on it or drop it. */
function frontMatter(yaml: string): JsonObject {
  const literal = yaml.replace(
    /^([\w-]+):[ \t]+([^\s"'|>[{].*)$(?!\n[ \t]+\S)/gm,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  );
  const document = parseDocument(literal, { schema: "failsafe" });
  const lines = [...yaml.matchAll(/^([\w-]+):(.*)$/gm)].map(
    ([, key = "", value = ""]) => [key, value.trim()] as const,
  );
  const entries = document.errors.length === 0 ? entriesOf(asObject(document.toJS())) : lines;
  return Object.fromEntries(
    entries.filter(([, value]) => value !== "").map(([key, value]) => [key.toLowerCase(), value]),
  );
}

/** The items under each heading, as they were written. */
function sectionsOf(body: string): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  const slice = ({
    position,
  }: {
    position?: { start: { offset?: number }; end: { offset?: number } };
  }): string => body.slice(position?.start.offset, position?.end.offset);
  let heading = "text";
  for (const node of fromMarkdown(body).children) {
    const name =
      node.type === "heading"
        ? slice(node)
            .replace(/^#+\s*|:?\s*$/g, "")
            .toLowerCase()
        : undefined;
    const isSection =
      name !== undefined && (SECTIONS.includes(name) || (node.type === "heading" && node.depth === 2));
    if (isSection) heading = name;
    // The title says no more than the front matter.
    const items =
      isSection || name?.startsWith("wrap session ·")
        ? []
        : node.type === "list"
          ? node.children.map((item) => slice(item).replace(/^(?:[-*+]|\d+[.)])\s*(?:\[ \]\s+)?/, ""))
          : [slice(node)];
    sections.set(heading, [
      ...(sections.get(heading) ?? []),
      ...items.map((item) => item.trim()).filter(Boolean),
    ]);
  }
  return sections;
}
