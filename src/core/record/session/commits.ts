import type { Item } from "./item.ts";
import type { Session } from "./session.ts";

/** The record's commits, without those that the retelling lists with their subjects. */
export function commitsNotRetold({ commits, recap, retelling }: Session): readonly Item[] {
  if (retelling.length === 0) return commits;
  return commits.filter(({ name }) => !recap.commits.some(({ commit }) => commit === name));
}
