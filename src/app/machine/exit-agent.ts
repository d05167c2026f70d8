import { LedgerError } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import { harnessNamed } from "../../core/harness/all.ts";
import type { Pane } from "../../core/harness/terminal/pane.ts";
import { type Process, stillRunning } from "../../core/harness/terminal/processes.ts";
import { choicesOn } from "../../core/harness/terminal/screen.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import type { Host } from "../../io/base/host.ts";
import { readProcesses } from "../../io/machine/process-table.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import { findIdlePrompt, typeAndEnter } from "./type-to-agent.ts";

const EXIT_PATIENCE_MS = 20_000;

export interface Exit {
  /** Whether the exit command was sent, and whether the agent's process has ended. */
  entered: boolean;
  gone: boolean;
  reason: string | null;
}

export const refused = (reason: string): Exit => ({ entered: false, gone: false, reason });

/** An agent that waits at a dialog is in the middle of its work, so its session must not be closed as finished. */
export async function refuseExitInDialog(host: Host, id: string): Promise<void> {
  // Where tmux cannot be reached the closing goes ahead, and `exitAgent` says so.
  const found = await findIdlePrompt(host, id).catch(() => undefined);
  if (!found || !("reason" in found) || !found.inDialog) return;
  throw new LedgerError("not-applied", `${id} was not closed: ${found.reason}. Nothing was written.`, {
    hint: "Answer it there and repeat the command, or close it without --exit.",
    data: { session_id: id, exit: refused(found.reason) },
  });
}

/** Types the exit command. It answers no question that the agent then asks. */
export async function exitAgent(host: Host, id: string): Promise<Exit> {
  const found = await findIdlePrompt(host, id);
  if ("reason" in found) {
    const { reason, howToEnd } = found;
    return refused(howToEnd ? `${reason}, where leaving its pane ends nothing: run \`${howToEnd}\`` : reason);
  }
  const { pane, agent, harness } = found;
  const { exitCommand: command, readyToExit } = harnessNamed(harness)?.program ?? {};
  if (!command) return refused(`no command is known that ends ${harness}`);
  // Only the first line is compared, since the harness shows its menu of commands below it.
  const isEcho = async (shown: string): Promise<boolean> =>
    shown.split("\n")[0]?.trim() === command && (readyToExit?.test(await capturePane(host, pane)) ?? true);
  if (!(await typeAndEnter(host, found, command, isEcho))) {
    return refused(`${command} was typed and not entered, because the prompt then showed something else`);
  }
  const reason = await waitForExit(host, pane, agent);
  return { entered: true, gone: reason === undefined, reason: reason ?? null };
}

async function waitForExit(host: Host, pane: Pane, agent: Process): Promise<string | undefined> {
  for (const deadline = host.now() + EXIT_PATIENCE_MS; host.now() < deadline; ) {
    await host.sleep(200);
    const choices = choicesOn(await capturePane(host, pane));
    if (!stillRunning(await readProcesses(host), agent, agent.startedAt)) return undefined;
    if (choices.length > 0) return `it asks a question first (${oneLine(maskText(choices.join("; ")))})`;
  }
  return `it still runs after ${EXIT_PATIENCE_MS / 1000} s`;
}
