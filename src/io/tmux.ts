import type { Host } from "./host.ts";
import { run } from "./run.ts";

/** A variable that the enclosing tmux server hands to every new pane. */
export async function serverVariable(host: Host, name: string): Promise<string | undefined> {
  if (!host.variables.TMUX) return undefined;
  const { stdout } = await run(host, "tmux", ["-u", "show-environment", "-g", name], { silenceMs: 5000 });
  const line = stdout.toString().trim();
  return line.startsWith(`${name}=`) ? line.slice(name.length + 1) : undefined;
}
