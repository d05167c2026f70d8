import type { Outcome } from "../app/ledger/outcome.ts";
import type { Written } from "../app/ledger/write/write-record.ts";
import { writtenLines } from "../app/ledger/write/written-lines.ts";
import { EXIT_STATUS, type LedgerError } from "../core/base/errors.ts";
import { isError } from "../core/base/finding.ts";
import { stringify } from "../core/base/json/numbers.ts";
import { count, escapeControls, withoutControls } from "../core/base/text.ts";
import { findingLines } from "../core/text/findings/finding-text.ts";
import { maskerFor } from "../core/text/secrets/safe-output.ts";
import type { Result } from "./command.ts";

export interface Output {
  stdout: string | Iterable<string>;
  stderr: string;
  status: number;
}

export function describeWrite(outcome: Outcome<Written>, verbs: [string, string]): Result {
  return { ...outcome, lines: writtenLines(outcome.data, verbs) };
}

/** Text from records and file names must not steer the terminal. */
const printable = (lines: string[]): string => lines.map((line) => `${withoutControls(line)}\n`).join("");

export function renderOutput(
  result: Result | LedgerError,
  laterNotices: string[],
  json: boolean | "line",
): Output {
  const { data, text: mask } = maskerFor(result.data);
  const findings = result.findings.map((finding) => ({ ...finding, file: mask(finding.file) }));
  const failed = result instanceof Error;
  const errors = findings.filter(isError);
  const notices = [...new Set([...(failed ? [] : result.notices), ...laterNotices])].map(mask);
  const cause = failed ? result : result.error;
  const error = cause
    ? { code: cause.code, message: mask(cause.message), hint: mask(cause.hint) }
    : errors[0] && {
        code: "invalid" as const,
        message: `${count(errors.length, "error")} found.`,
        hint: errors[0].hint,
      };
  const status = error ? EXIT_STATUS[error.code] : 0;
  const noticeLines = notices.map((notice) => `note: ${notice}`);
  const { many = {}, text } = failed ? {} : result;
  // An answer that is too long to hold was masked as it was read, where most records need no look.
  if (many.items) {
    return {
      stdout: inParts(
        envelopeOf(many.items, () => (failed ? [] : result.notices).concat(laterNotices).map(mask)),
        escapeControls,
      ),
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
    const reply = { ok: !error, data, text: text && mask(text), findings, notices, error: error ?? null };
    return {
      stdout: `${escapeControls(stringify(reply, json === "line" ? 0 : 2))}\n`,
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
    stdout: failed ? "" : printable([...placed, ...result.lines.map(mask)]),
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
  yield `${comma && "\n  "}],${stringify({ findings: [], notices: notices(), error: null }).slice(1)}\n`;
}

function* inParts(pieces: Iterable<string>, finish: (piece: string) => string): Generator<string> {
  let part = "";
  for (const piece of pieces) {
    part += finish(piece);
    if (part.length < 60_000) continue;
    yield part;
    part = "";
  }
  yield part;
}
