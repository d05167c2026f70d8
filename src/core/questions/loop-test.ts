// The record that `doctor --loop` pushes. A machine may have no token for the forge, so the Action tells it through
// git that it has run, and which issue it has opened.

import { asObject, isObject, type JsonObject } from "../base/json/value.ts";

export const LOOP_QUESTION = { question: "This is a test. Does it reach your phone?", options: ["It does"] };

export const LOOP_RECORD: JsonObject = {
  title: "A test from sessledger doctor --loop",
  metadata: { loop_test: {} },
};

/** Undefined for any other record. */
export function loopTestIn(record: JsonObject | undefined): { hasRun: boolean; issue?: number } | undefined {
  const test = asObject(record?.metadata).loop_test;
  if (!isObject(test)) return undefined;
  return { hasRun: test.ran === true, issue: typeof test.issue === "number" ? test.issue : undefined };
}

export const withRunNoted = (record: JsonObject, issue: number | undefined): JsonObject => ({
  ...record,
  metadata: { ...asObject(record.metadata), loop_test: { ran: true, issue } },
});
