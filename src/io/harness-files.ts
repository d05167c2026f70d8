import { basename, join } from "node:path";
import { compareText } from "../core/json/value.ts";
import { listFolder, statOf } from "./files.ts";
import { type Host, resolvePath } from "./host.ts";

const HOME_VARIABLES = { claude: "CLAUDE_CONFIG_DIR", codex: "CODEX_HOME", hermes: "HERMES_HOME" };

export function harnessHome(host: Host, harness: keyof typeof HOME_VARIABLES): string {
  return resolvePath(host, host.variables[HOME_VARIABLES[harness]] || `~/.${harness}`);
}

export function transcriptFolders(host: Host): { claude: string[]; codex: string[] } {
  return {
    claude: [join(harnessHome(host, "claude"), "projects")],
    codex: ["sessions", "archived_sessions"].map((name) => join(harnessHome(host, "codex"), name)),
  };
}

/** Every file below a folder. Links to folders are not followed. */
export function filesBelow(folder: string): string[] {
  return listFolder(folder).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : [join(folder, entry.name)],
  );
}

/** Looks a transcript up by its id, because a project folder's name cannot be worked out from a path. */
export function findTranscript(
  host: Host,
  id: string,
  which: "first" | "latest" = "first",
): string | undefined {
  const { claude, codex } = transcriptFolders(host);
  const inProjects = claude.flatMap((folder) =>
    listFolder(folder).map(({ name }) => join(folder, name, `${id}.jsonl`)),
  );
  return (
    inProjects.find((path) => statOf(path)) ??
    codex
      .flatMap(filesBelow)
      .filter((path) => path.endsWith(`-${id}.jsonl`))
      .sort((a, b) => compareText(basename(a), basename(b)))
      .at(which === "first" ? 0 : -1)
  );
}
