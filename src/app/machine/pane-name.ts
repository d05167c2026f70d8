import { type Pane, panesNamed } from "../../core/harness/terminal/pane.ts";
import { nameOnMachine } from "../../core/live/board/where-runs.ts";
import type { Host } from "../../io/base/host.ts";
import { machineNames } from "../../io/machine/this-machine.ts";

/** A typed name as this machine's tmux knows it: without the `HOST:` in front, if that is this machine. */
export function nameInTmux(host: Host, panes: Pane[], typed: string): string {
  // `build:1` is a window, even on a machine called build.
  if (!typed.includes(":") || panesNamed(panes, typed).length > 0) return typed;
  return machineNames(host).flatMap((machine) => nameOnMachine(typed, machine) ?? [])[0] ?? typed;
}
