// `doctor --loop`: a real question, to the phone and back, by the same ways as an agent's.

import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { parseObject } from "../../../core/base/json/value.ts";
import { LOOP_QUESTION, LOOP_RECORD, loopTestIn } from "../../../core/questions/loop-test.ts";
import { likelyPaths, POLICY_FILE, PUSH_SECRET } from "../../../core/record/format/layout.ts";
import type { ForgeRepo } from "../../../core/text/references/repo-name.ts";
import { listFolder, writeAtomically } from "../../../io/base/files.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { readById } from "../../ledger/catalogue/read-by-id.ts";
import { withoutDelivery } from "../../ledger/delivery.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { currentUpstream, forgeOf } from "../../ledger/remote/upstream.ts";
import { lastPoll } from "../../ledger/remote/waiting-list.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { syncNow } from "../../ledger/sync/sync-now.ts";
import { useCase } from "../../ledger/use-case.ts";
import { ask } from "../../questions/ask.ts";
import { writeSession } from "../../record/record-session.ts";
import { removeSession } from "../../record/remove-session.ts";
import { broken, ok, type Verdict } from "./check.ts";

const LINKS = ["push", "run", "issue", "reply", "commit", "delivery"] as const;
export type LoopCheck = Verdict & { link: (typeof LINKS)[number] };

/** A run usually starts within a minute. */
const RUN_PATIENCE_SECONDS = 180;

const loopRequest = z.strictObject({
  /** How long the reply is waited for. */
  wait: z._default(z.number().check(z.gte(0)), 300),
});

interface Watcher {
  /** Called with each link as it is passed, and with the first that fails. */
  onCheck?: (check: LoopCheck) => unknown;
  signal?: AbortSignal;
}

export const testLoop = useCase(
  loopRequest,
  async (ledger, { wait }, { onCheck, signal }: Watcher = {}): Promise<Outcome<{ checks: LoopCheck[] }>> => {
    const [checks, notices]: [LoopCheck[], string[]] = [[], []];
    try {
      for await (const [link, verdict] of followQuestion(ledger, wait, signal)) {
        checks.push({ link, ...verdict });
        await onCheck?.({ link, ...verdict });
      }
    } finally {
      await removeTests(ledger).catch((thrown: unknown) =>
        notices.push(`The test's record is not gone from the remote yet: ${toLedgerError(thrown).message}`),
      );
    }
    const fault = checks.find(({ state }) => state === "broken");
    const error = fault
      ? {
          code: "invalid" as const,
          message: `The loop breaks at its link "${fault.link}".`,
          hint: "Apply the remedy, then repeat the test.",
        }
      : checks.length < LINKS.length
        ? { code: "not-applied" as const, message: "The test was stopped.", hint: "Repeat it at any time." }
        : undefined;
    return { data: { checks }, findings: [], notices, error };
  },
);

/** It ends after the first link that fails. */
async function* followQuestion(
  ledger: Ledger,
  seconds: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<[LoopCheck["link"], Verdict], void, void> {
  const { host, root } = ledger;
  const repo = await ledger.repository();
  const upstream = repo && (await currentUpstream(repo));
  if (!upstream) {
    return yield [
      "push",
      broken(
        "The ledger has no remote.",
        "Create an empty private repository on GitHub, and run `sessledger setup --remote URL`.",
      ),
    ];
  }
  const forge = forgeOf(upstream);
  const id = randomUUID();
  try {
    writeAtomically(machinePath(host, "loopTests", id), "");
    await writeSession(withoutDelivery(ledger), { session: id, from: LOOP_RECORD }, undefined);
    await ask(withoutDelivery(ledger), { session: id, ...LOOP_QUESTION });
    await syncNow(ledger, {});
  } catch (thrown) {
    const { message, hint } = toLedgerError(thrown);
    return yield ["push", broken(message, hint)];
  }
  yield ["push", ok("A test question is on the remote. Waiting for the Action.")];

  // This wait starts the listener, which alone brings what the Action commits.
  const stop = new AbortController();
  const waiting = ask(
    { ...ledger, delivery: "background" },
    { session: id, ...LOOP_QUESTION, waitSeconds: RUN_PATIENCE_SECONDS + seconds + 60 },
    { signal: stop.signal },
  ).catch(() => {});
  const test = () =>
    loopTestIn(
      likelyPaths(id)
        .map((path) => parseObject(readLedgerPath(root, path)?.bytes.toString() ?? ""))
        .find(Boolean),
    );
  const answer = () => readById(root, id)?.answered[0]?.answer;
  /** Where the listener has brought nothing in time, a sync shows whether there was anything to bring. */
  const comesBy = async (
    hasCome: () => unknown,
    patience: number,
  ): Promise<"listener" | "sync" | undefined> => {
    for (const deadline = host.now() + patience * 1000; host.now() < deadline; await host.sleep(250)) {
      if (signal?.aborted) return undefined;
      if (hasCome()) return "listener";
    }
    await syncNow(ledger, {}).catch(() => {});
    return hasCome() ? "sync" : undefined;
  };
  try {
    const runPatience = Math.min(seconds, RUN_PATIENCE_SECONDS);
    const hasRun = await comesBy(() => test()?.hasRun, runPatience);
    if (signal?.aborted) return;
    if (!hasRun) return yield ["run", noRun(forge, runPatience)];
    yield ["run", ok("The Action has run.")];
    const issue = test()?.issue;
    if (issue === undefined) return yield ["issue", await noIssue(root, forge)];
    yield [
      "issue",
      ok(`Reply to it from your phone, within ${seconds} s: ${pageOf(forge, `issues/${issue}`)}`),
    ];

    const broughtBy = await comesBy(answer, seconds);
    if (signal?.aborted) return;
    if (!broughtBy) return yield ["reply", noReply(forge, seconds)];
    yield ["reply", ok(`It came from ${answer()?.by ?? "somebody who may push"}.`)];
    yield ["commit", ok("The Action has stored it in the record.")];
    // A reply in the last seconds is found by the sync, though the listener is well.
    const poll = lastPoll(ledger);
    const isHeard = broughtBy === "listener" || (poll && !poll.problem);
    yield [
      "delivery",
      isHeard
        ? ok("It has reached this machine, where an agent would be woken.")
        : broken(
            `It reached this machine only by a sync. ${poll?.problem ?? "Nothing listens to the remote."}`,
            "Unset SESSLEDGER_SYNC, and run `sessledger doctor`.",
          ),
    ];
  } finally {
    stop.abort();
    await waiting;
  }
}

const pageOf = (forge: ForgeRepo | undefined, page: string): string =>
  forge ? `${forge.server}/${forge.repo}/${page}` : `the repository's page "${page}"`;

const noRun = (forge: ForgeRepo | undefined, seconds: number): Verdict =>
  broken(
    `Nothing was heard from the Action in ${seconds} s.`,
    `If ${pageOf(forge, "actions")} shows no run, Actions are turned off: allow them at ${pageOf(forge, "settings/actions")}. If the run has failed, its log says why. If the issue did reach you, branch rules keep the Action from pushing: save a token with a bypass as the secret ${PUSH_SECRET}.`,
  );

async function noIssue(root: string, forge: ForgeRepo | undefined): Promise<Verdict> {
  return (await rulebookOnDisk(root)).policy.questions.issues
    ? broken(
        "The Action could not open one.",
        `Turn Issues on at ${pageOf(forge, "settings")}. The run's log has the forge's own words.`,
      )
    : broken(
        "The policy turns the issues of questions off.",
        `Take \`questions.issues\` out of ${POLICY_FILE}.`,
      );
}

const noReply = (forge: ForgeRepo | undefined, seconds: number): Verdict =>
  broken(
    `None was stored in ${seconds} s.`,
    `If your phone did not ring, open the GitHub app at Profile, Settings, Notifications: turn on Direct Mentions and Assigned, and look at its Working Hours. \`sessledger doctor\` says whom the issue names. If you did reply, the log at ${pageOf(forge, "actions")} says why it was not stored.`,
  );

/** Also those of a test that was killed. The run that the push starts closes their issues. */
async function removeTests(ledger: Ledger): Promise<void> {
  const folder = machinePath(ledger.host, "loopTests");
  const ids = listFolder(folder).map(({ name }) => name);
  const stored = ids.filter((id) => readById(ledger.root, id));
  for (const session of stored) await removeSession(withoutDelivery(ledger), { session });
  for (const id of ids) rmSync(`${folder}/${id}`, { force: true });
  if (stored.length > 0) await syncNow(ledger, {});
}
