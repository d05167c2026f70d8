import { type Detail, type DetailKey, type FreeField, type Item, inWords } from "./item.ts";

// Items as plain text on one line. Each view escapes it in its own way.

type Clip = (text: string) => string;

/** What an item is called, with no marks. */
export const itemName = ({ name, value }: Item): string => name || inWords(value);

export const skipMark = (item: Item | undefined): string => (item?.skipped ? " (skipped)" : "");

/** `decision_needed_from` as "Decision needed from: ops". */
export function labelled({ key, words }: Detail): string {
  return `${key.charAt(0).toUpperCase()}${key.slice(1).replaceAll("_", " ")}: ${words}`;
}

/** A description needs no label. */
export const detailText = (detail: Detail): string =>
  detail.key === "description" ? detail.words : labelled(detail);

export function withMarks(item: Item, text: string): string {
  const { id, done, unverified } = item;
  return `${id ? `${id}: ` : ""}${text}${done ? " (done)" : ""}${skipMark(item)}${unverified ? " (unverified)" : ""}`;
}

/** An item with the details that `keys` names, or all if it has no name. `clip` cannot cut off a mark. */
export function itemLine(
  item: Item,
  keys: readonly DetailKey[] | "all",
  clip: Clip = (text) => text,
): string {
  const shown = item.details.filter(
    ({ key }) => !item.name || keys === "all" || keys.some((one) => one === key),
  );
  const words = [item.name, ...shown.map(detailText)].filter(Boolean).map(clip).join(" · ");
  return withMarks(item, words) + (item.hasUnverifiedEvidence ? " (unverified evidence)" : "");
}

export function freeFieldLines({ details, items }: FreeField): string[] {
  return [
    ...details.map(({ key, words }) => `${key}: ${words}`),
    ...items.map(({ value }) => inWords(value)),
  ];
}

export const joined = (separator: string, ...parts: (string | undefined)[]): string =>
  parts.filter(Boolean).join(separator);
