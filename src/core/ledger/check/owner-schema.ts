import { Ajv } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import * as z from "zod/mini";
import { LedgerError, messageOf } from "../../base/errors.ts";
import type { Problem } from "../../base/finding.ts";
import { fromPointer, type JsonObject } from "../../base/json/value.ts";
import { parseSettings } from "../../text/findings/parse-settings.ts";

/** Compiles the JSON Schema that a policy names. Load this file lazily: it holds all of ajv. */
export function compileOwnerSchema(file: string, bytes: Uint8Array): (record: JsonObject) => Problem[] {
  const schema = parseSettings(z.looseObject({ $schema: z.optional(z.string()) }), file, bytes);
  const draft = schema.$schema ?? "";
  const Dialect = draft.includes("draft-07") ? Ajv : draft.includes("2019-09") ? Ajv2019 : Ajv2020;
  try {
    const validate = addFormats(new Dialect({ allErrors: true, strict: false, logger: false })).compile(
      schema,
    );
    return (record) =>
      (validate(record) ? [] : (validate.errors ?? [])).map(({ instancePath, message, params }) => ({
        rule: "schema",
        path: fromPointer(instancePath),
        message: `${fromPointer(instancePath).join(".") || "The record"} ${message}.`,
        hint: `${file} asks for this: ${JSON.stringify(params)}.`,
      }));
  } catch (error) {
    throw new LedgerError("config", `${file} is not a usable JSON Schema: ${messageOf(error)}`, {
      hint: 'Mend it (draft-07, 2019-09 or 2020-12), or delete "schema" from sessledger.json.',
    });
  }
}
