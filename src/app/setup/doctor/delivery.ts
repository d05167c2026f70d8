import { type LedgerError, toLedgerError } from "../../../core/base/errors.ts";
import { count } from "../../../core/base/text.ts";
import { BOARD_REFS } from "../../../core/live/board/board.ts";
import type { Variables } from "../../../io/base/host.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { push } from "../../../io/git/remote.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { splitCredentials } from "../../../io/git/tokens.ts";
import { readBoardState } from "../../ledger/boards/board-state.ts";
import { requireRepository } from "../../ledger/ledger.ts";
import { deliveryState } from "../../ledger/remote/delivery-state.ts";
import { hasRemote, readOutbox } from "../../ledger/remote/outbox.ts";
import { remoteError } from "../../ledger/remote/remote-errors.ts";
import { currentUpstream, type Upstream } from "../../ledger/remote/upstream.ts";
import { lastPoll } from "../../ledger/remote/waiting-list.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { syncLedger } from "../../ledger/sync/sync-ledger.ts";
import { broken, type CheckContext, command, minuteOf, off, ok, type Verdict } from "./check.ts";

export async function checkRemote(context: CheckContext): Promise<Verdict> {
  const { host, ledger, installation, timer } = context;
  const repo = await requireRepository(ledger);
  const upstream = await currentUpstream(repo);
  if (!upstream) {
    const remedy = `Run ${command(context, "init --remote URL")}.`;
    return installation?.hasRemote
      ? broken("The ledger had a remote, and has none now.", `${remedy} To do without one, repeat setup.`)
      : off("There is none, so records stay on this machine.", remedy);
  }
  const { url } = splitCredentials(upstream.url);
  // A timer that is broken itself may have any environment.
  const asTimer = timer && !context.isBroken("timer") ? timer : undefined;
  const { SESSLEDGER_TIMEOUT } = host.variables;
  const failure = await reach(repo, upstream, { SESSLEDGER_TIMEOUT, ...(asTimer ?? host).variables });
  const { problem } = lastPoll(ledger) ?? {};
  if (!failure && problem) {
    return broken(
      `${url} answers, but not the process that listens for answers. ${problem}`,
      `Run ${command(context, "sync")}, which starts a listener with this shell's variables.`,
    );
  }
  if (!failure) return ok(`${url} answers ${asTimer ? "the timer" : "this shell"}.`);
  if (!asTimer || (await reach(repo, upstream, host.variables))) return broken(failure.message, failure.hint);
  return broken(
    `${url} answers this shell, but not the timer. ${failure.message}`,
    `A ${asTimer.kind} job gets none of this shell's variables, such as a token, an SSH agent or a proxy. Use a git credential helper, or a key that ~/.ssh/config names and that needs no agent.`,
  );
}

/** A sync that changes nothing, and never prompts. Gives what failed. */
async function reach(
  own: Repository,
  upstream: Upstream,
  variables: Variables,
): Promise<LedgerError | undefined> {
  const repo = { ...own, host: { ...own.host, variables, interactive: false } };
  try {
    await syncLedger(repo, { dryRun: true });
    // A key may be good for reading only. A dry push asks for the right to write, and sends nothing.
    const { head } = await readRefs(repo);
    const failure = head && (await push(repo, upstream.remote, head, upstream.branch, { dryRun: true }));
    return failure && failure.fault !== "behind" ? remoteError(failure) : undefined;
  } catch (error) {
    return toLedgerError(error);
  }
}

export async function checkUnpushed(context: CheckContext): Promise<Verdict> {
  const repo = await requireRepository(context.ledger);
  const { times } = await readOutbox(repo);
  if (times.length === 0) return ok("No commit waits.");
  const since = times.reduce((oldest, time) => Math.min(oldest, time));
  const detail = `${count(times.length, "commit waits", "commits wait")}, since ${minuteOf(since)}.`;
  const { problem } = deliveryState(repo);
  const { warn_after_minutes } = (await rulebookOnDisk(repo.root)).policy.sync;
  if (!problem && context.host.now() - since < warn_after_minutes * 60_000) return ok(detail);
  return broken(
    problem ? `${detail} ${problem}` : detail,
    `Run ${command(context, "sync")}, which delivers them or says what to do.`,
  );
}

/** A dry push never meets the remote's hooks, so this goes by the last real one. */
export async function checkBoard(context: CheckContext): Promise<Verdict> {
  const repo = await requireRepository(context.ledger);
  if (!hasRemote(repo)) return off("With no remote, no other machine sees this one's sessions.");
  const { pushed, failure } = readBoardState(repo);
  if (failure?.lasts) {
    return broken(
      `It was not pushed at ${minuteOf(failure.at)}, so other machines and the phone do not see these sessions. ${failure.message}`,
      `Records are not affected. The remote must take forced pushes to ${BOARD_REFS}*. Remove the cause, then run ${command(context, "sweep")}.`,
    );
  }
  const last = pushed ? `It was last pushed at ${minuteOf(pushed.at)}.` : "None has been pushed yet.";
  if (failure) return off(`${last} The next sweep tries again. ${failure.message}`);
  return pushed ? ok(last) : off(`${last} A sweep pushes it, unless syncing is by hand.`);
}
