import { digest } from "../../base/digest.ts";
import {
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  toPointer,
} from "../../base/json/value.ts";
import { shapeAt } from "../../base/record-shape.ts";
import { count } from "../../base/text.ts";
import { findSecrets, joinSecrets } from "./find.ts";
import { isHarmlessField } from "./long-words.ts";
import { secretUnder } from "./named.ts";
import { privateWords } from "./private-words.ts";
import { quotedSecrets } from "./quoted.ts";
import { maskFor, RANDOM_WORD, type Secret } from "./secret.ts";

export interface PlacedSecret {
  kind: string;
  certain: boolean;
  path: Path;
  onKey: boolean;
  offset: number;
}

/** What to leave unmasked. */
interface Spared {
  /** Session ids. A harness may make them as random as a token. */
  ids?: string[];
  /** The user's private words, in text that stays on the machine. */
  words?: boolean;
  randomWords?: boolean;
}

interface Rules extends Spared {
  /** The text was taken from a conversation, so the stricter rules of quoted.ts apply too. */
  isQuote?: boolean;
}

function secretsIn(text: string, { ids = [], words, randomWords, isQuote }: Rules): Secret[] {
  const isSpared = ({ kind, start, end }: Secret): boolean =>
    kind === RANDOM_WORD && (randomWords || ids.some((id) => id.includes(text.slice(start, end))));
  const found = [...findSecrets(text), ...(isQuote ? quotedSecrets(text) : [])];
  return [...found.filter((one) => !isSpared(one)), ...(words ? [] : privateWords(text))];
}

function replaceSecrets(text: string, secrets: Secret[]): string {
  let masked = "";
  let from = 0;
  for (const { kind, start, end } of secrets) {
    masked += text.slice(from, start) + maskFor(kind);
    from = end;
  }
  return masked + text.slice(from);
}

/** Masks until nothing is left, since a mask can uncover the start of a secret glued to it. */
export function maskTextSparing(text: string, spared: Rules): string {
  let masked = text;
  for (let pass = 0; pass < 8; pass++) {
    const secrets = secretsIn(masked, spared);
    if (secrets.length === 0) return masked;
    masked = replaceSecrets(masked, joinSecrets(masked, secrets));
  }
  return maskFor("text");
}

export function maskText(text: string): string {
  return maskTextSparing(text, {});
}

export function maskQuote(text: string): string {
  return maskTextSparing(text, { isQuote: true });
}

/** Masks keys and values at every depth, and says where it did. */
export function maskRecord(record: JsonObject): { record: JsonObject; secrets: PlacedSecret[] } {
  return maskRecordSparing(record, { ids: [asText(record.session_id) ?? ""] });
}

export function maskRecordSparing(
  record: JsonObject,
  spared: Spared,
): { record: JsonObject; secrets: PlacedSecret[] } {
  const secrets: PlacedSecret[] = [];

  const maskString = (text: string, path: Path, onKey: boolean, name = "", isQuote = false): string => {
    const named = secretUnder(name, text);
    if (!named && secretsIn(text, { ...spared, isQuote }).length === 0) return text;
    const here = {
      ...spared,
      words: spared.words || isPartOfFormat(path, onKey),
      randomWords: isHarmlessField(name),
      isQuote,
    };
    const found = joinSecrets(text, [...secretsIn(text, here), ...(named ? [named] : [])]);
    for (const { kind, certain, start } of found) secrets.push({ kind, certain, path, onKey, offset: start });
    return maskTextSparing(replaceSecrets(text, found), here);
  };

  const maskValue = (value: Json, path: Path, name: string): Json => {
    if (typeof value === "string") return maskString(value, path, false, name, path.at(-1) === "quote");
    if (typeof value === "number" && secretUnder(name, String(value))) {
      return maskString(String(value), path, false, name);
    }
    if (isObject(value)) return maskObject(value, path, name);
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => maskValue(item, [...path, index], flagName(value[index - 1]) ?? name));
  };

  const maskObject = (object: JsonObject, path: Path, name: string): JsonObject => {
    const masked = new Map<string, Json>();
    const derivedTitle = derivedTitleOf(object);
    for (const [key, value] of entriesOf(object)) {
      let shown = maskString(key, [...path, key], true);
      // Two keys can mask to the same text, and neither value may be lost.
      if (shown !== key) {
        shown = unusedKey(shown, (one) => masked.has(one) || Object.hasOwn(object, one), masked.size);
      }
      // As in {name: "DB_PASSWORD", value: …} and {password: {value: …}}.
      const label = /^value$/i.test(key) ? (asText(object.name ?? object.key ?? object.Name) ?? name) : key;
      const isQuote = key === "title" && derivedTitle !== undefined;
      masked.set(
        shown,
        isQuote
          ? maskString(derivedTitle, [...path, key], false, key, true)
          : maskValue(value, [...path, key], label),
      );
    }
    // With its old fingerprint, a masked title would pass for one that a person wrote.
    if (derivedTitle !== undefined && object.title_digest != null) {
      masked.set("title_digest", digest(asText(masked.get("title")) ?? ""));
    }
    return Object.fromEntries(masked);
  };

  return { record: maskObject(record, [], ""), secrets };
}

/** The title that the tool took from a conversation, unless somebody has edited it since. */
function derivedTitleOf({ title, title_source, title_digest }: JsonObject): string | undefined {
  if (typeof title !== "string" || !title_source) return undefined;
  return title_digest == null || title_digest === digest(asText(title) ?? "") ? title : undefined;
}

/** Makes a masked key unique with a `+`. When many collide it adds the position too, to avoid quadratic time. */
function unusedKey(wanted: string, isTaken: (key: string) => boolean, position: number): string {
  let key = isTaken(wanted) && isTaken(`${wanted}+`) ? `${wanted}+${position}` : wanted;
  while (isTaken(key)) key += "+";
  return key;
}

/** In a list of launch arguments, the item before a value names it. */
function flagName(previous: Json | undefined): string | undefined {
  return typeof previous === "string" && /^--[\w-]{1,80}$/.test(previous) ? previous : undefined;
}

const IDENTIFYING = new Set(["session_id", "derived_from", "harness", "title_source", "title_digest", "id"]);

/** A private word such as "held" or "2026" must not break a field's name, a status, a date or an id. */
function isPartOfFormat(path: Path, onKey: boolean): boolean {
  const shape = shapeAt(path);
  if (!shape || onKey) return shape !== undefined;
  const hasForm = shape.types.some((type) => ["day", "instant", "version"].includes(type));
  return hasForm || shape.choices !== undefined || IDENTIFYING.has(String(path.at(-1)));
}

/** Names the place and the kind of what was masked, and never the value. */
export function maskingNotice(secrets: PlacedSecret[]): string[] {
  const pointer = ({ path }: PlacedSecret): string => toPointer(path.map((step) => maskText(String(step))));
  const places = [...new Set(secrets.map((secret) => `${pointer(secret)} (${secret.kind})`))];
  // With "secret:" before it, the pointer would itself be masked as the value of a secret.
  return places.length > 0
    ? [`Masked ${count(secrets.length, "secret")}, at ${places.slice(0, 10).join(", ")}.`]
    : [];
}
