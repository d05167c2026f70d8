import * as z from "zod/mini";
import { count } from "../../core/base/text.ts";
import { attempt } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { configFile, readSettings } from "./user-config.ts";

// What this machine sends to the owner's phone unasked, and what it lets a reply from there do.

export const OBEYABLE = ["approvals", "messages"] as const;
export type Obeyable = (typeof OBEYABLE)[number];

const obeyModel = z.looseObject({ obey: z._default(z.array(z.enum(OBEYABLE)), []) });

/** Throws for a faulty config, naming the place. */
export const readObey = (host: Host): Obeyable[] => readSettings(obeyModel, configFile(host)).obey;

const DEFAULT_GRACE_MINUTES = 10;
const waitsModel = z.looseObject({
  waits: z.optional(
    z.union([z.boolean(), z.strictObject({ after_minutes: z.optional(z.number().check(z.gte(0))) })]),
  ),
});

/** How long an agent waits before that is forwarded. Undefined where nothing is. Throws for a faulty config. */
export function readGraceMinutes(host: Host): number | undefined {
  const { waits = true } = readSettings(waitsModel, configFile(host));
  if (waits === false) return undefined;
  return (waits === true ? undefined : waits.after_minutes) ?? DEFAULT_GRACE_MINUTES;
}

/** A faulty config obeys nothing. */
export const obeyed = (host: Host): Obeyable[] => attempt(() => readObey(host)) ?? [];

export const hasChosenObey = (host: Host): boolean =>
  readSettings(z.looseObject({}), configFile(host)).obey !== undefined;

/** What each choice lets others do. */
export const OBEYING: Record<Obeyable, string> = {
  approvals: "allow a command or a plan that an agent here is waiting on",
  messages: "wake an agent here with a message from another machine or a comment",
};

/** For `setup` and `doctor`. Throws for a faulty config. */
export function describeReach(host: Host): string {
  const [minutes, obey] = [readGraceMinutes(host), readObey(host)];
  const forwards =
    minutes === undefined
      ? "No agent's question or request is forwarded, since `waits` is false."
      : `An agent's question, plan or request for permission goes to your phone once it has waited ${count(minutes, "minute")}.`;
  const obeys = obey.map((what) => ` Whoever can push to the ledger can ${OBEYING[what]}.`).join("");
  const canOnlyRefuse = minutes !== undefined && !obey.includes("approvals");
  return `${forwards}${canOnlyRefuse ? ` A reply can answer or refuse, and allows nothing until \`sessledger setup --obey ${["approvals", ...obey].join(" ")}\`.` : ""}${obeys}`;
}
