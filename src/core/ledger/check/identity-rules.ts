import type { Problem } from "../../base/finding.ts";
import { asText, type JsonObject } from "../../base/json/value.ts";
import { fitsPath, pathFor } from "../../record/format/layout.ts";
import { cleanId, HOW_TO_FIND_ID, idOf, isLocalId } from "../../record/id.ts";
import { maskText } from "../../text/secrets/mask.ts";

const AT_ID = { path: ["session_id"] };

export function orphanProblem(typed: unknown): Problem {
  const shown = typeof typed === "string" ? `"${maskText(typed).slice(0, 140)}"` : "The value of session_id";
  const cause =
    typed == null || typed === "" ? "The record has no session_id" : `${shown} is not a session id`;
  return { ...AT_ID, rule: "orphan", message: `${cause}, so it is an orphan.`, hint: HOW_TO_FIND_ID };
}

/** `path` is the record's place in a ledger. A file that is in no ledger may have any name. */
export function identityProblems(record: JsonObject, path: string | undefined): Problem[] {
  const id = idOf(record);
  if (id === undefined) return [withRemedy(orphanProblem(record.session_id), record)];
  const problems: Problem[] = [];
  if (path !== undefined && !fitsPath(id, record, path)) {
    problems.push({
      ...AT_ID,
      rule: "misnamed",
      message: "The file's name or folder does not fit its session_id and do_not_close.",
      hint: `Move it to ${pathFor(cleanId(id), record, "sharded", path)}, or run \`sessledger check --fix\`.`,
    });
  }
  if (cleanId(id) !== id) {
    const hint = `Write "${cleanId(id)}", or run \`sessledger check --fix\`.`;
    problems.push({ ...AT_ID, rule: "id-case", message: "A UUID is stored in lower case.", hint });
  }
  if (isLocalId(id)) {
    const message = "The id was generated, so no harness can resume it.";
    problems.push({ ...AT_ID, rule: "local-id", message, hint: HOW_TO_FIND_ID });
  }
  return problems;
}

function withRemedy(orphan: Problem, record: JsonObject): Problem {
  const cleaned = cleanId(asText(record.session_id) ?? "");
  return idOf({ ...record, session_id: cleaned }) ? { ...orphan, hint: `Write "${cleaned}".` } : orphan;
}
