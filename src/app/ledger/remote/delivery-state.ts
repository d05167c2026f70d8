import * as z from "zod/mini";
import { readState, writeStateIfPossible } from "../../../io/base/state/state-files.ts";
import { clonePath } from "../../../io/base/state/stores.ts";
import type { Repository } from "../../../io/git/repository.ts";

const stateModel = z.object({
  /** Why the last sync left commits behind. */
  problem: z.nullish(z.string()),
  pushedAt: z.optional(z.number()),
});

type DeliveryState = z.infer<typeof stateModel>;

const fileOf = (repo: Repository): string => clonePath(repo, "delivery");

export function deliveryState(repo: Repository): DeliveryState {
  return readState(fileOf(repo), stateModel) ?? {};
}

export function noteDelivery(repo: Repository, change: DeliveryState): void {
  writeStateIfPossible(fileOf(repo), { ...deliveryState(repo), ...change });
}
