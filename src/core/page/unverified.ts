import { isObject, type Json } from "../json/value.ts";
import { itemText } from "../record/items.ts";

/** The items, at any depth, that their writer marked as not checked. */
export function unverifiedClaims(value: Json | undefined): string[] {
  if (typeof value !== "object" || value === null) return [];
  const marked =
    isObject(value) &&
    (value.verified === false || value.unverified === true || value.status === "unverified");
  return marked ? [itemText(value)] : Object.values(value).flatMap(unverifiedClaims);
}
