import { statSync } from "node:fs";
import { LedgerError, systemCode } from "../../core/base/errors.ts";
import { unlessMissing } from "./files.ts";
import { type Host, resolvePath } from "./host.ts";

/** Reads a file that the caller named. One that is missing or unreadable is the caller's mistake, not the disk's. */
export function readNamedFile<Result>(host: Host, given: string, read: (path: string) => Result): Result {
  const path = resolvePath(host, given);
  const refuse = (cause: string): LedgerError =>
    new LedgerError("usage", `${given} ${cause}.`, { hint: "Name a file that you can read." });
  try {
    const stats = unlessMissing(() => statSync(path));
    if (!stats) throw refuse("does not exist");
    if (stats.isDirectory()) throw refuse("is a folder");
    return read(path);
  } catch (error) {
    throw systemCode(error) === "EACCES" ? refuse("cannot be read: permission denied") : error;
  }
}
