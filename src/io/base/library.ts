import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { LedgerError } from "../../core/base/errors.ts";

const loaded = new Map<string, unknown>();

/**
 * Loads a large library from `dist/lib`. The bundler puts a call of this in place of each import of one.
 * The folder's name holds the library's version, so a process that outlives an upgrade gets the same version or none.
 */
export function loadLibrary(folder: string): unknown {
  try {
    if (!loaded.has(folder)) loaded.set(folder, createRequire(__filename)(`./lib/${folder}/index.js`));
    return loaded.get(folder);
  } catch (error) {
    if (!["MODULE_NOT_FOUND", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    throw new LedgerError(
      "disk",
      `sessledger was upgraded or removed while this command ran, and its ${folder} is gone.`,
      { hint: "Start the command again. If this repeats, install sessledger again." },
    );
  }
}

export function loadEveryLibrary(): void {
  for (const folder of readdirSync(join(dirname(__filename), "lib"))) {
    if (!folder.startsWith(".")) loadLibrary(folder);
  }
}
