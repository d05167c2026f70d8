import { isError } from "../core/check/finding.ts";
import { EXIT_STATUS, type LedgerError } from "../core/errors.ts";
import { stringify } from "../core/json/numbers.ts";
import { findingLines } from "../core/render/findings.ts";
import { count, withoutControls } from "../core/render/text.ts";
import { maskText } from "../core/secrets/mask.ts";
import type { Result } from "./command.ts";

export interface Output {
  stdout: string | Iterable<string>;
  stderr: string;
  status: number;
}

/** Text from records and file names must not steer the terminal. */
const printable = (lines: string[]): string => lines.map((line) => `${withoutControls(line)}\n`).join("");

export function renderOutput(
  result: Result | LedgerError,
  laterNotices: string[],
  json: boolean | "line",
): Output {
  const { data, findings } = result;
  const failed = result instanceof Error;
  const errors = findings.filter(isError);
  const notices = [...new Set([...(failed ? [] : result.notices), ...laterNotices])].map(maskText);
  const cause = failed ? result : result.error;
  const error = cause
    ? { code: cause.code, message: maskText(cause.message), hint: maskText(cause.hint) }
    : errors[0] && {
        code: "invalid" as const,
        message: `${count(errors.length, "error")} found.`,
        hint: errors[0].hint,
      };
  const status = error ? EXIT_STATUS[error.code] : 0;
  const noticeLines = notices.map((notice) => `note: ${notice}`);
  const { many = {}, text } = failed ? {} : result;
  if (many.items) {
    return {
      stdout: inParts(envelopeOf(many.items, () => (failed ? [] : result.notices).concat(laterNotices))),
      stderr: printable(noticeLines),
      status,
    };
  }
  if (many.lines) {
    return {
      stdout: inParts(many.lines, (line) => printable([line])),
      stderr: printable(noticeLines),
      status,
    };
  }
  if (json) {
    return {
      stdout: `${stringify({ ok: !error, data, text, findings, notices, error: error ?? null }, json === "line" ? 0 : 2)}\n`,
      stderr: printable(noticeLines),
      status,
    };
  }

  const placed = findings.flatMap(findingLines);
  // Findings carry their own remedies.
  const shown = failed && result.code === "invalid" ? placed : [];
  const hint = error?.hint && shown.length === 0 ? [`  ${error.hint}`] : [];
  const complaint = cause ? [...shown, `error: ${error?.message}`, ...hint] : [];
  return {
    stdout: failed ? "" : printable([...placed, ...result.lines]),
    stderr: printable([...complaint, ...noticeLines]),
    status,
  };
}

/** The same text as for a whole array. The notices come last, and include those that reading the items gave. */
function* envelopeOf(items: Iterable<unknown>, notices: () => string[]): Generator<string> {
  yield '{\n  "ok": true,\n  "data": [';
  let comma = "";
  for (const item of items) {
    yield `${comma}\n${stringify([[item]]).slice("[\n  [\n".length, -"\n  ]\n]".length)}`;
    comma = ",";
  }
  yield `${comma && "\n  "}],${stringify({ findings: [], notices: notices().map(maskText), error: null }).slice(1)}\n`;
}

function* inParts(pieces: Iterable<string>, finish = (piece: string) => piece): Generator<string> {
  let part = "";
  for (const piece of pieces) {
    part += finish(piece);
    if (part.length < 60_000) continue;
    yield part;
    part = "";
  }
  yield part;
}
