import { stringify } from "../core/base/json/numbers.ts";
import { asText, entriesOf, isObject, type Json, type JsonObject } from "../core/base/json/value.ts";
import { fieldLabel } from "../core/reading/page/headings.ts";
import { isBlank, QUOTE_KEYS } from "../core/reading/page/story.ts";
import { el } from "./dom.ts";
import { showTime } from "./format.ts";
import { pagedList } from "./paged-list.ts";
import { paragraph, quoteView } from "./prose.ts";

const LEADS = ["title", "what", "text", "recommendation", "name", "path", "ref", "note"];

/** Any JSON, by the shape that it has and not the one that it should have. */
export function valueView(value: Json): HTMLElement {
  if (Array.isArray(value)) {
    return pagedList(
      value.filter((item) => !isBlank(item)),
      { className: "items", render: valueView },
    );
  }
  if (isObject(value)) return itemView(value);
  if (typeof value === "boolean") return paragraph(value ? "Yes" : "No");
  // A number too long for a double travels as a string, which only stringify gives back as digits.
  const json = stringify(value);
  return paragraph(typeof value === "string" && json.startsWith('"') ? showTime(value) : json);
}

export function fieldsView(fields: [string, Json][]): HTMLElement | undefined {
  const rows = fields
    .filter(([, value]) => !isBlank(value))
    .map(([key, value]) => el("div", {}, el("dt", {}, fieldLabel(key)), el("dd", {}, valueView(value))));
  return rows.length > 0 ? el("dl", {}, rows) : undefined;
}

function itemView(item: JsonObject): HTMLElement {
  const rest = new Map(entriesOf(item));
  const take = (keys: string[]): string | undefined => {
    const key = keys.find((one) => asText(rest.get(one)));
    if (key === undefined) return undefined;
    rest.delete(key);
    return asText(item[key]);
  };
  const [lead, description, quote] = [take(LEADS), take(["description"]), take(QUOTE_KEYS)];
  const done = typeof item.done === "boolean" && rest.delete("done") && item.done;
  return el(
    "div",
    { class: "item" },
    done && el("span", { class: "tag done" }, "Done"),
    lead && paragraph(lead, "lead"),
    description && paragraph(description, "detail"),
    quote && quoteView(quote),
    fieldsView([...rest]),
  );
}
