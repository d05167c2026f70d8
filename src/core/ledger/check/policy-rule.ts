import { distance } from "fastest-levenshtein";
import * as z from "zod/mini";
import type { Finding, Problem } from "../../base/finding.ts";
import { parseForgiving } from "../../base/json/parse.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { shorten } from "../../base/text.ts";
import { POLICY_FILE } from "../../record/format/layout.ts";
import { NOTE_KEY } from "../../text/findings/parse-settings.ts";
import { toFindings } from "../../text/findings/to-findings.ts";
import { policyModel } from "../policy.ts";

/** An unknown key is only a warning, since a newer release on another machine may have written it. */
export function policyWarnings(bytes: Uint8Array): Finding[] {
  const { text, value } = parseForgiving(bytes);
  return toFindings(POLICY_FILE, text, unknownKeys(value, [], keyPaths(policyModel, [])));
}

function keyPaths(model: z.core.$ZodType, path: string[]): string[][] {
  if (model instanceof z.ZodMiniPrefault) return keyPaths(model.def.innerType, path);
  if (!(model instanceof z.ZodMiniObject)) return [];
  return Object.entries<z.core.$ZodType>(model.shape).flatMap(([key, inner]) => [
    [...path, key],
    ...keyPaths(inner, [...path, key]),
  ]);
}

const isChildOf = (parent: string[], path: string[]): boolean =>
  path.length === parent.length + 1 && parent.every((step, at) => step === path[at]);

function unknownKeys(value: Json | undefined, parent: string[], known: string[][]): Problem[] {
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]): Problem[] => {
    const path = [...parent, key];
    if (known.some((one) => isChildOf(parent, one) && one.at(-1) === key)) {
      return unknownKeys(inner, path, known);
    }
    if (NOTE_KEY.test(key)) return [];
    const message = `"${shorten(path.join("."), 80)}" is no setting of this release, and has no effect.`;
    return [{ rule: "unknown-setting", path, onKey: true, message, hint: hintFor(key, parent, known) }];
  });
}

/** The key may be misspelt, stand at the wrong depth, or be written as one dotted name. */
function hintFor(key: string, parent: string[], known: string[][]): string {
  const letters = (text: string): string =>
    text
      .slice(0, 80)
      .toLowerCase()
      .replace(/[\s_.-]/g, "");
  const typed = letters(key);
  const [nearest] = known
    .map((path) => ({
      path,
      edits: Math.min(...[path.slice(-1), path].map((steps) => distance(typed, letters(steps.join(""))))),
      isBeside: isChildOf(parent, path),
    }))
    .filter(({ edits }) => edits <= Math.max(2, typed.length / 2) && edits < typed.length)
    .toSorted((a, b) => a.edits - b.edits || Number(b.isBeside) - Number(a.isBeside));
  if (!nearest) return "Delete it, unless a newer release wrote it.";
  const [name, section] = nearest.path.toReversed();
  if (nearest.isBeside) return `If you meant "${name}", rename it.`;
  return `If you meant "${name}", write that ${section ? `inside "${section}"` : "at the top level"}.`;
}
