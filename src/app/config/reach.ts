import * as z from "zod/mini";
import { attempt } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { configFile, readSettings } from "./user-config.ts";

// What this machine sends to the owner's phone unasked, and what it lets a reply from there do.

export const OBEYABLE = ["approvals", "messages"] as const;
export type Obeyable = (typeof OBEYABLE)[number];

const obeyModel = z.looseObject({ obey: z._default(z.array(z.enum(OBEYABLE)), []) });

/** Throws for a faulty config, naming the place. */
export const readObey = (host: Host): Obeyable[] => readSettings(obeyModel, configFile(host)).obey;

/** A faulty config obeys nothing. */
export const obeyed = (host: Host): Obeyable[] => attempt(() => readObey(host)) ?? [];
