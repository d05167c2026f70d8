import { timeOf } from "../../base/dates.ts";
import { asList, asObject, asText, type Json } from "../../base/json/value.ts";
import { oneLine } from "../../base/text.ts";
import type { StoredFields } from "./stored.ts";

export interface ModelSummary {
  /** The harness whose model wrote it. */
  by: string;
  title?: string;
  outcome?: string;
}

const lineIn = (value: Json | undefined): string | undefined =>
  oneLine(asText(asObject(value).quote) ?? "") || undefined;

/** What a model wrote of the session. Nothing once there has been a later prompt, since it no longer tells the end. */
export function modelSummaryOf(record: StoredFields): ModelSummary | undefined {
  const stored = asObject(record.model_summary);
  const [by, madeAt] = [asText(stored.by), timeOf(stored.at)];
  const [title, outcome] = [lineIn(stored.title), lineIn(stored.outcome)];
  if (by === undefined || madeAt === undefined || !(title ?? outcome)) return undefined;
  const isOvertaken = asList(asObject(record.recap).prompts).some(
    (prompt) => (timeOf(asObject(prompt).at) ?? 0) > madeAt,
  );
  return isOvertaken ? undefined : { by, title, outcome };
}
