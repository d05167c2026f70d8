import { LedgerError } from "../../core/base/errors.ts";
import { MAX_BYTES } from "../../core/base/json/parse.ts";
import { editText, type FileAction, pathsOf } from "../../core/wrap/actions.ts";
import { isWithin, readUpTo, statOf } from "../../io/base/files.ts";

/** What will be at a path: whatever is `at` some place on the disk now, or the `text` that an edit leaves. */
export type Foreseen = { at: string } | { text: string } | undefined;

/** What a path will hold once the `earlier` actions have been taken. It writes nothing. */
export function foresee(earlier: FileAction[], path: string): Foreseen {
  const last = earlier.findLastIndex((action) => pathsOf(action).some((one) => isWithin(one, path)));
  const action = earlier[last];
  if (!action) return statOf(path) ? { at: path } : undefined;
  const rest = earlier.slice(0, last);
  if (action.type === "promote" && isWithin(action.to, path)) {
    return foresee(rest, action.path + path.slice(action.to.length));
  }
  if (action.type === "promote" || action.type === "delete" || action.path !== path) return undefined;
  return { text: edited(action, editableText(foresee(rest, path))) };
}

export function editableText(file: Foreseen): string | undefined {
  if (!file || "text" in file) return file?.text;
  const bytes = statOf(file.at)?.isFile() ? readUpTo(file.at, MAX_BYTES) : undefined;
  const text = bytes?.toString() ?? "";
  if (!bytes || bytes.length > MAX_BYTES || text.includes("\0") || !bytes.equals(Buffer.from(text))) {
    throw new LedgerError("disk", `${file.at} is not a UTF-8 text file of at most 1 MB.`);
  }
  return text;
}

export function edited(
  action: Exclude<FileAction, { type: "delete" | "promote" }>,
  before: string | undefined,
): string {
  const after = editText(before, action);
  if (typeof after !== "string") throw new LedgerError("disk", `${action.path}: ${after.problem}`);
  return after;
}
