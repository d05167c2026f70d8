import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tryGit } from "./command.ts";
import type { Repository } from "./repository.ts";

/** Merges a file that is no record line by line. Gives nothing, and never a conflict marker, when the sides clash. */
export async function mergeText(
  repo: Repository,
  sides: Record<"local" | "base" | "pushed", Uint8Array>,
): Promise<Buffer | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "sessledger-merge-"));
  try {
    const names = ["local", "base", "pushed"] as const;
    for (const name of names) writeFileSync(join(folder, name), sides[name]);
    const ran = await tryGit(repo, ["merge-file", "--stdout", ...names.map((name) => join(folder, name))]);
    return ran.ok ? ran.stdout : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
