import type { Json } from "../../base/json/value.ts";
import type { recordModel } from "../format/model.ts";

/** The format lacks these, but agents write them so often that every view reads them. */
export const UNOFFICIAL_FIELDS = ["next", "summary"] as const;

export type Field = keyof typeof recordModel.shape | (typeof UNOFFICIAL_FIELDS)[number];

/** A record as it was read. Any field may have any shape, but a misspelt name does not compile. */
export type StoredFields = { readonly [Name in Field]?: Json };

/** A record whose secrets are masked, with its identity and place. */
export interface MaskedRecord {
  readonly id: string;
  /** Inside the ledger. */
  readonly path: string;
  readonly record: StoredFields;
}
