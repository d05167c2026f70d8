import { asText, entriesOf, isObject, type Json } from "../../base/json/value.ts";
import type { StoredFields } from "../../record/session/stored.ts";

export interface Package {
  registry?: string;
  name: string;
  version?: string;
}

const NOT_PACKAGES = /issue|pull|^prs?$|note|url|^(?:at|date|by|status)$|_at$/i;

/** Inventories also write `{"npm": ["left-pad@1.0.0"]}`, `{"left-pad": "1.0.0"}`, or plain text. */
function packagesIn(value: Json | undefined, key: string | undefined): Package[] {
  const registry = key === "packages" ? undefined : key;
  if (Array.isArray(value)) return value.flatMap((item) => packagesIn(item, key));
  if (isObject(value)) {
    const name = asText(value.name ?? value.package);
    if (name) return [{ registry: asText(value.registry) ?? registry, name, version: asText(value.version) }];
    return entriesOf(value).flatMap(([inner, item]) =>
      NOT_PACKAGES.test(inner) ? [] : packagesIn(item, inner === "packages" ? key : inner),
    );
  }
  const text = asText(value);
  if (!text || /^(?:none|nothing|no|n\/a)\.?$|^\S+#\d+$/i.test(text)) return [];
  if (registry && /^v?\d+\.\d[\w.+-]*$/.test(text)) return [{ name: registry, version: text }];
  const [, name = text, version] = /^(\S+?)(?:@|==| v?)(\d[\w.+-]*)$/.exec(text) ?? [];
  return [{ registry, name, version }];
}

export const packagesOf = ({ published }: StoredFields): Package[] => packagesIn(published, undefined);

/** With a text, only those whose name, or name@version, holds it. */
export function packagesLike(all: readonly Package[] | undefined, wanted: string | true): Package[] {
  const text = wanted === true ? "" : wanted.toLowerCase();
  return (all ?? []).filter(({ name, version }) => `${name}@${version ?? ""}`.toLowerCase().includes(text));
}
