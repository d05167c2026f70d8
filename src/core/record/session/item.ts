import { stringify } from "../../base/json/numbers.ts";
import { asObject, asText, entriesOf, isObject, type Json } from "../../base/json/value.ts";
import { itemText } from "../items.ts";

/** One key of an object, with its value in words. The format need not know the key. */
export interface Detail {
  readonly key: string;
  readonly words: string;
}

/** The keys of an item that some view picks out by name. */
export type DetailKey =
  | "answer"
  | "at"
  | "by"
  | "community_scope"
  | "decision_needed_from"
  | "depends_on"
  | "description"
  | "episode_scope"
  | "evidence"
  | "home"
  | "note"
  | "options"
  | "owner"
  | "quote"
  | "recommendation"
  | "related_files"
  | "seat"
  | "what";

/** An entry of one of a record's lists, whether it was written as text or as an object. */
export interface Item {
  /** Empty for an object with no title or the like. Its details then say everything. */
  readonly name: string;
  readonly id?: string;
  readonly done: boolean;
  /** A wrap did not carry it out: it was turned down, or it had no home. */
  readonly skipped: boolean;
  readonly unverified: boolean;
  readonly hasUnverifiedEvidence: boolean;
  /** Every other key that says something, in the order written. */
  readonly details: readonly Detail[];
  /** As stored, for a view that shows any shape. */
  readonly value: Json;
}

/** A field that has no fixed form: an object gives details, and anything else gives items. */
export interface FreeField {
  readonly details: readonly Detail[];
  readonly items: readonly Item[];
}

const DOUBT_KEYS = ["verified", "unverified"];
const MARK_KEYS = ["id", "done", "skipped", ...DOUBT_KEYS];

/** Any value in words, not yet escaped. */
export function inWords(value: Json | undefined): string {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(inWords).filter(Boolean).join("; ");
  if (!isObject(value)) {
    // A long number travels as a tagged string, which stringify writes without quotes.
    return typeof value === "string" && stringify(value).startsWith('"') ? value : stringify(value);
  }
  const { name, details } = nameAndDetails(value, DOUBT_KEYS);
  const rest = details.map(({ key, words }) => `${key}: ${words}`).join(", ");
  const text = name && rest ? `${name} (${rest})` : name || rest;
  return text && isUnverified(value) ? `${text} (unverified)` : text;
}

/** A value in words, or nothing where it says nothing. */
export function wordsIfAny(value: Json | undefined): string | undefined {
  const words = inWords(value);
  return words.trim() === "" ? undefined : words;
}

export function toDetails(entries: [string, Json][]): Detail[] {
  return entries.flatMap(([key, value]) => {
    const words = wordsIfAny(value);
    return words === undefined ? [] : { key, words };
  });
}

function nameAndDetails(value: Json, hidden: string[]): Pick<Item, "name" | "details"> {
  if (!isObject(value)) return { name: inWords(value), details: [] };
  const label = itemText(value);
  const entries = entriesOf(value).filter(([key]) => !hidden.includes(key));
  const naming = entries.find(([, inner]) => inner === label);
  return {
    name: naming ? inWords(label) : "",
    details: toDetails(entries.filter((entry) => entry !== naming)),
  };
}

export function toItem(value: Json): Item {
  const { id, done, skipped } = asObject(value);
  const unverified = isUnverified(value);
  const { name, details } = nameAndDetails(value, MARK_KEYS);
  return {
    name,
    details,
    id: asText(id),
    done: done === true,
    skipped: skipped === true && done !== true,
    unverified,
    hasUnverifiedEvidence: !unverified && unverifiedClaims(value).length > 0,
    value,
  };
}

/** The entries that say something, of a field that should be a list but may be a lone value. */
export function entriesIn(field: Json | undefined): Json[] {
  if (field == null) return [];
  return (Array.isArray(field) ? field : [field]).filter((value) => wordsIfAny(value) !== undefined);
}

export const toItems = (field: Json | undefined): Item[] => entriesIn(field).map(toItem);

export function toFreeField(field: Json | undefined): FreeField {
  return isObject(field)
    ? { details: toDetails(entriesOf(field)), items: [] }
    : { details: [], items: toItems(field) };
}

export function detailOf({ details }: Item, wanted: DetailKey): string | undefined {
  return details.find(({ key }) => key === wanted)?.words;
}

function isUnverified(item: Json | undefined): boolean {
  const { verified, unverified, status } = asObject(item);
  return verified === false || unverified === true || status === "unverified";
}

/** The items, at any depth, that are marked as not found or not checked. */
export function unverifiedClaims(value: Json | undefined): string[] {
  if (typeof value !== "object" || value === null) return [];
  return isUnverified(value) ? [itemText(value)] : Object.values(value).flatMap(unverifiedClaims);
}
