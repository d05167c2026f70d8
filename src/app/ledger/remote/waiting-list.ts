import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../../core/base/digest.ts";
import { presenceOf } from "../../../core/machine/observed-status.ts";
import { waitsForAnswer } from "../../../core/record/questions/decisions.ts";
import { isClosed } from "../../../core/record/status.ts";
import { listFolder, statOf } from "../../../io/base/files.ts";
import { type Host } from "../../../io/base/host.ts";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { lockHolder } from "../../../io/machine/lock.ts";
import { machineName, machineNames } from "../../../io/machine/this-machine.ts";
import type { Ledger } from "../ledger.ts";
import type { Written } from "../write/write-record.ts";

// The sessions of this machine that wait for an answer, or have just had one, a file each. The listener runs for as
// long as there is one.

export interface LedgerAddress {
  host: Host;
  root: string;
}

const folderOf = ({ host, root }: LedgerAddress, name = machineName(host)): string =>
  machinePath(host, "waiting", digest(`${name} ${root}`));

/** A session may have begun to wait under a former host name. */
const foldersOf = (place: LedgerAddress): string[] =>
  machineNames(place.host).map((name) => folderOf(place, name));

export const listenerLock = (place: LedgerAddress): string => `${folderOf(place)}.lock`;
/** Held by a process that has reached the remote, and waits for the listener to give way. */
export const successorLock = (place: LedgerAddress): string => `${folderOf(place)}.successor`;

export function waitingList(place: LedgerAddress): { id: string; since: number }[] {
  const files = foldersOf(place).flatMap((folder) =>
    listFolder(folder).map(({ name }) => ({ id: name, since: statOf(join(folder, name))?.mtimeMs ?? 0 })),
  );
  return files.filter(({ id }, at) => files.findIndex((file) => file.id === id) === at);
}

/** Puts the session on the waiting list, or restarts its wait, and makes sure that a listener runs. */
export function expectAnswer(place: LedgerAddress, id: string): void {
  mkdirSync(folderOf(place), { recursive: true, mode: 0o700 });
  writeFileSync(join(folderOf(place), id), "");
  keepListening(place);
}

/** As `expectAnswer`, but a session that is on the list keeps its start time. */
export function keepExpecting(place: LedgerAddress, id: string): void {
  if (waitingList(place).some((one) => one.id === id)) keepListening(place);
  else expectAnswer(place, id);
}

export function stopExpecting(place: LedgerAddress, id: string): void {
  for (const folder of foldersOf(place)) rmSync(join(folder, id), { force: true });
}

/** The result of the listener's last poll of the remote, and which process held the listener's lock then. */
const lookModel = z.object({ holder: z.string(), problem: z.optional(z.string()) });
const lookFile = (place: LedgerAddress): string => `${folderOf(place)}.json`;

const listenerOf = (place: LedgerAddress): string | undefined =>
  foldersOf(place)
    .map((folder) => lockHolder(place.host, `${folder}.lock`))
    .find(Boolean);

export function notePoll(place: LedgerAddress, problem: string | undefined): void {
  writeStateIfPossible(lookFile(place), { holder: listenerOf(place), problem });
}

/** The running listener's last poll. Undefined if none runs, or it has not polled yet. */
export function lastPoll(place: LedgerAddress): { problem?: string } | undefined {
  const look = readState(lookFile(place), lookModel);
  return look && look.holder === listenerOf(place) ? look : undefined;
}

/** Fixed words, which may go into an agent's context as they are. */
export const CANNOT_REACH =
  "This machine cannot reach the ledger's remote, so a question may not get to its owner, nor the answer back. `sessledger doctor` says why.";

/**
 * A listener has the variables of whoever started it, which may lack a token or an SSH agent. So unless it is known to
 * reach the remote, another is started with this process's, and takes over if it does better.
 */
export function keepListening(place: LedgerAddress): void {
  const { host, root } = place;
  const look = lastPoll(place);
  const isServed =
    (look && !look.problem) || (host.variables.SESSLEDGER_SYNC === "manual" && listenerOf(place));
  if (!isServed) host.startDetached(["background", "listen", "--ledger", root]);
}

/** Loads the survey lazily, since most writes and prompts do not need the process table. */
export const surveyOf = async (host: Host) =>
  (await import("../../machine/survey.ts")).surveyWhatAnswers(host);

export async function runsHere(host: Host, id: string): Promise<boolean> {
  const survey = await surveyOf(host);
  return presenceOf(survey, id, survey.bound.get(id)) !== undefined;
}

/** Starts the listener if a write leaves a running session waiting for an answer. It never fails the write. */
export async function listenIfItWaits(
  ledger: Ledger,
  { session_id, record, commit }: Written,
): Promise<void> {
  const waits = commit !== null && !isClosed(record.status) && waitsForAnswer(record);
  if (!waits || ledger.delivery === "offline") return;
  await runsHere(ledger.host, session_id)
    .then((runs) => runs && expectAnswer(ledger, session_id))
    // The session's next prompt starts the listener too.
    .catch(() => {});
}
