import { shellWord } from "../../../core/base/shell-word.ts";
import { attempt } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { configuredLedger } from "../../ledger/location.ts";
import type { Installation } from "../../machine/health/installation.ts";
import type { InstalledTimer } from "../timer.ts";

export type Link =
  | "node"
  | "git"
  | "config"
  | "ledger"
  | "hooks"
  | "setup"
  | "timer"
  | "login"
  | "sweep"
  | "records"
  | "waits"
  | "remote"
  | "unpushed"
  | "board"
  | "action"
  | "owners"
  | "recap";

export interface Verdict {
  /** `off` is by choice, or not needed yet. `unchecked` cannot be told from here, or not before another link is mended. */
  state: "ok" | "off" | "unchecked" | "broken";
  detail: string;
  remedy?: string;
  /** For a link that each harness has one of. */
  harness?: string;
}

export interface Check extends Verdict {
  link: Link;
}

/** What every check is given. */
export interface CheckContext {
  host: Host;
  ledger: Ledger;
  installation?: Installation;
  timer?: InstalledTimer;
  /** Knows only the links that have been checked so far. `harness` narrows a link that each harness has. */
  isBroken: (link: Link, harness?: string) => boolean;
}

export const ok = (detail: string): Verdict => ({ state: "ok", detail });
export const off = (detail: string, remedy?: string): Verdict => ({ state: "off", detail, remedy });
export const unchecked = (detail: string, remedy?: string): Verdict => ({
  state: "unchecked",
  detail,
  remedy,
});
export const broken = (detail: string, remedy: string): Verdict => ({ state: "broken", detail, remedy });

/** A command for a remedy, in backticks, that acts on this ledger from any folder. */
export function command({ host, ledger: { root } }: CheckContext, words: string): string {
  const usual = host.variables.SESSLEDGER_DIR || attempt(() => configuredLedger(host));
  return `\`sessledger ${words}${usual === root ? "" : ` --ledger ${shellWord(root)}`}\``;
}

/** A plain `setup` would install a timer where none was wanted. */
export function repeatSetup(context: CheckContext): string {
  return `Run ${command(context, context.installation?.timer === "none" ? "setup --timer none" : "setup")}.`;
}

export const minuteOf = (time: number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
