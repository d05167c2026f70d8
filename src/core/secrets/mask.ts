import { entriesOf, isObject, type Json, type JsonObject, type Path } from "../json/value.ts";
import { isNamedSecret, patternSecrets } from "./patterns.ts";
import { type Secret, secretlintSecrets } from "./secretlint.ts";
import { hasKnownPrefix, isSuspect } from "./suspect.ts";

export interface PlacedSecret {
  kind: string;
  path: Path;
  onKey: boolean;
  offset: number;
}

function findSecrets(text: string): Secret[] {
  if (!isSuspect(text)) return [];
  const found = [...(hasKnownPrefix(text) ? secretlintSecrets(text) : []), ...patternSecrets(text)].sort(
    (a, b) => a.start - b.start,
  );
  const joined: Secret[] = [];
  for (const secret of found) {
    const last = joined.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else joined.push(secret);
  }
  return joined;
}

function replaceSecrets(text: string, secrets: Secret[]): string {
  let masked = "";
  let from = 0;
  for (const { kind, start, end } of secrets) {
    masked += `${text.slice(from, start)}[masked ${kind}]`;
    from = end;
  }
  return masked + text.slice(from);
}

/** Masks until nothing is left, since a mask can uncover the start of a secret glued to it. */
export function maskText(text: string): string {
  let masked = text;
  for (let pass = 0; pass < 8; pass++) {
    const secrets = findSecrets(masked);
    if (secrets.length === 0) return masked;
    masked = replaceSecrets(masked, secrets);
  }
  return "[masked text]";
}

/** Masks keys and values at every depth, and says where it did. */
export function maskRecord(record: JsonObject): { record: JsonObject; secrets: PlacedSecret[] } {
  const secrets: PlacedSecret[] = [];

  const maskString = (text: string, path: Path, onKey: boolean, name = ""): string => {
    let found = findSecrets(text);
    if (found.length === 0 && isNamedSecret(name, text)) {
      found = [{ kind: "credential", start: 0, end: text.length }];
    }
    for (const { kind, start } of found) secrets.push({ kind, path, onKey, offset: start });
    return found.length === 0 ? text : maskText(replaceSecrets(text, found));
  };

  const maskValue = (value: Json, path: Path, name: string): Json => {
    if (typeof value === "string") return maskString(value, path, false, name);
    if (isObject(value)) return maskObject(value, path);
    if (!Array.isArray(value)) return value;
    return value.map((item, index) => maskValue(item, [...path, index], flagName(value[index - 1])));
  };

  const maskObject = (object: JsonObject, path: Path): JsonObject => {
    const masked = new Map<string, Json>();
    for (const [key, value] of entriesOf(object)) {
      let name = maskString(key, [...path, key], true);
      // Two keys can mask to the same text, and neither value may be lost.
      while (name !== key && (masked.has(name) || Object.hasOwn(object, name))) name += "+";
      masked.set(name, maskValue(value, [...path, key], key));
    }
    return Object.fromEntries(masked);
  };

  return { record: maskObject(record, []), secrets };
}

/** In a list of launch arguments, the item before a value names it. */
function flagName(previous: Json | undefined): string {
  return typeof previous === "string" && /^--[\w-]{1,80}$/.test(previous) ? previous : "";
}
