import { mkdirSync } from "node:fs";
import * as z from "zod/mini";
import { toldModel } from "../../../core/live/board/trouble.ts";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { ownBoardKeys } from "./board-key.ts";

/** What this machine remembers between two boards. It holds ids and times, and no words of a session. */
const stateModel = z.object({
  /** The last look at the sessions: who ran then, and who had died, when, and when that was found. */
  look: z.optional(
    z.object({
      at: z.number(),
      running: z.array(z.string()),
      died: z.array(z.object({ id: z.string(), at: z.number(), foundAt: z.number() })),
    }),
  ),
  /** The last board that reached the remote. `digest` leaves out its time. */
  pushed: z.optional(z.object({ at: z.number(), key: z.string(), commit: z.string(), digest: z.string() })),
  /** Why the last attempt failed. One that `lasts` will fail again until somebody acts. */
  failure: z.optional(z.object({ at: z.number(), message: z.string(), lasts: z.boolean() })),
  /** The trouble for which this machine has started a job, and when it started those of the last day. */
  told: z._default(toldModel, []),
  jobs: z._default(z.array(z.number()), []),
});

export type BoardState = z.output<typeof stateModel>;

/** Each machine has a file, since several may share one home folder. */
const fileOf = (repo: Repository, key: string): string => clonePath(repo, "boardStates", `${key}.json`);

export function readBoardState(repo: Repository): BoardState {
  const states = ownBoardKeys(repo.host).flatMap((key) => readState(fileOf(repo, key), stateModel) ?? []);
  return states.sort((a, b) => (b.look?.at ?? 0) - (a.look?.at ?? 0))[0] ?? { told: [], jobs: [] };
}

export function saveBoardState(repo: Repository, state: BoardState): void {
  mkdirSync(clonePath(repo, "boardStates"), { recursive: true });
  writeStateIfPossible(fileOf(repo, ownBoardKeys(repo.host)[0]), state);
}
