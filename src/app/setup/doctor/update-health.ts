// Only sweeps run unattended, so they check the health of the rest. The timer's sweep checks that the hooks work,
// and a hook's sweep notes that the timer has not fired.

import type { Repository } from "../../../io/git/repository.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { deliveryState } from "../../ledger/remote/delivery-state.ts";
import { hasRemote, readOutbox } from "../../ledger/remote/outbox.ts";
import { healthOf, noteHealth, type PartState, WORKS } from "../../machine/health/faults.ts";
import { readInstallation } from "../../machine/health/installation.ts";

/** Checking the agents starts a process for each and reads transcripts, so not every sweep does it. */
const AGENTS_GAP_MS = 60 * 60_000;

/** `by` is the caller: a sweep of the timer, of a hook or typed by hand, or any command after a day without a sweep. */
export async function updateHealth(ledger: Ledger, by: "timer" | "hook" | "hand" | "command"): Promise<void> {
  const { host, root } = ledger;
  // A ledger that cannot be opened has failed the sweep, which has noted that.
  noteHealth(host, root, await remoteAndDelivery(ledger).catch(() => ({})));
  const timer = readInstallation(host)?.timer ?? "none";
  if (by === "timer") noteHealth(host, root, { timer: WORKS }, { timerAt: host.now() });
  else if (by !== "hand" && timer !== "none") noteHealth(host, root, { timer: { details: [timer] } });

  const { agentsCheckedAt = 0, faults } = healthOf(host, root);
  const isDue = host.now() - agentsCheckedAt >= AGENTS_GAP_MS || faults.hooks || faults.records;
  if (by === "hook" || !isDue) return;
  const { checkAgents } = await import("./capture.ts");
  noteHealth(host, root, await checkAgents(ledger), { agentsCheckedAt: host.now() });
}

/** A ledger that was deleted is made anew by the next write, with no remote, and then no push ever fails. */
async function remoteAndDelivery(ledger: Ledger): Promise<{ remote: PartState; delivery: PartState }> {
  const repo = await ledger.repository();
  const isCutOff = readInstallation(ledger.host)?.hasRemote && !(repo && hasRemote(repo));
  return {
    remote: isCutOff ? { details: [ledger.root] } : WORKS,
    delivery: repo ? await stuckDelivery(repo) : WORKS,
  };
}

/** A sync that fails with nothing to push loses nothing, and commits that nobody has tried to push are not stuck. */
async function stuckDelivery(repo: Repository): Promise<PartState> {
  const { problem } = deliveryState(repo);
  const times = problem ? (await readOutbox(repo)).times : [];
  if (!problem || times.length === 0) return WORKS;
  return { details: [problem], since: times.reduce((oldest, time) => Math.min(oldest, time)) };
}
