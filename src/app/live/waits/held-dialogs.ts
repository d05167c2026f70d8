import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../../core/base/digest.ts";
import type { JsonObject } from "../../../core/base/json/value.ts";
import { harnessNamed, roleOf } from "../../../core/harness/all.ts";
import type { Dialog, Verdict } from "../../../core/harness/dialog.ts";
import type { Harness } from "../../../core/harness/harness.ts";
import { hookCaller } from "../../../core/harness/terminal/processes.ts";
import type { HookCall } from "../../../core/machine/hook-call.ts";
import { idKey } from "../../../core/record/id.ts";
import { listFolder, statOf, writeAtomically } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { readState } from "../../../io/base/state/state-files.ts";
import { machinePath } from "../../../io/base/state/stores.ts";
import { harnessHome, newDisk } from "../../../io/harness/disk.ts";
import { readAncestors } from "../../../io/machine/process-table.ts";
import { readGraceMinutes } from "../../config/reach.ts";

// While a harness shows a dialog, its hook keeps running, so that it can still answer. The hook leaves the dialog in a
// file for the monitor, and the monitor leaves the verdict beside it, under a name that no other dialog has.

const POLL_MS = 500;
/** A harness calls the hook a moment before it shows the dialog, and may show none while the hook runs. */
const UNSHOWN_POLLS = 4;

const option = z.object({ label: z.string(), description: z.optional(z.string()) });
const heldModel = z.object({
  name: z.string().check(z.regex(/^\w+$/)),
  pid: z.number(),
  at: z.number(),
  kind: z.enum(["question", "plan", "permission"]),
  summary: z.string(),
  text: z.string(),
  questions: z.array(z.object({ text: z.string(), options: z.array(option) })),
});
const verdictModel = z.union([
  z.object({ allows: z.literal(true) }),
  z.object({ refuses: z.string() }),
  z.object({ answers: z.array(z.array(z.string())) }),
]);

export type HeldDialog = Dialog & z.output<typeof heldModel>;

export const waitsFolder = (host: Host, id: string): string => machinePath(host, "waits", idKey(id));
const fileOf = (host: Host, id: string, what: "dialog" | "verdict", name: string): string =>
  join(waitsFolder(host, id), `${what}-${name}`);
const save = (path: string, value: object): void =>
  writeAtomically(path, JSON.stringify(value), { mode: 0o600, durable: false });

/** The hook's part. It gives what to print, or nothing once the dialog has gone, which leaves all to the pane. */
export async function holdDialog(
  host: Host,
  call: HookCall,
  payload: JsonObject,
): Promise<JsonObject | undefined> {
  const harness = harnessNamed(call.harness);
  const [hook, agent] = [harness?.setup?.dialogHook, hookCaller(await readAncestors(host))];
  if (!harness || !hook || !agent || readGraceMinutes(host) === undefined) return undefined;
  if (roleOf(harness.name, agent.argv, host.variables) === "headless") return undefined;

  const name = digest(`${host.pid} ${host.now()} ${host.random()}`);
  const [dialogFile, verdictFile] = [
    fileOf(host, call.id, "dialog", name),
    fileOf(host, call.id, "verdict", name),
  ];
  save(dialogFile, { ...hook.read(payload), name, pid: host.pid, at: host.now() });
  try {
    for (let unshown = 0; unshown < UNSHOWN_POLLS && statOf(dialogFile); await host.sleep(POLL_MS)) {
      unshown = isShown(host, harness, agent.pid) ? 0 : unshown + 1;
      const verdict = unshown === 0 && statOf(verdictFile) && readState(verdictFile, verdictModel);
      if (!verdict) continue;
      rmSync(verdictFile);
      return hook.reply(payload, verdict);
    }
    return undefined;
  } finally {
    rmSync(dialogFile, { force: true });
  }
}

/** A Yes in the pane does not end a harness's own hook, so its registry is asked. A plug-in ends the hook that it has started. */
function isShown(host: Host, harness: Harness, pid: number): boolean {
  const { registry, showsDialog } = harness.program ?? {};
  if (!host.signal(pid, 0)) return false;
  if (!registry || !showsDialog) return true;
  return showsDialog(newDisk().json(join(harnessHome(host, harness), registry, `${pid}.json`)) ?? {});
}

/** A session's dialogs whose hooks still wait, newest first. What a killed hook has left is deleted. */
export function heldDialogs(host: Host, id: string): HeldDialog[] {
  const paths = listFolder(waitsFolder(host, id))
    .filter(({ name }) => name.startsWith("dialog-"))
    .map(({ name }) => join(waitsFolder(host, id), name));
  const held = paths.flatMap((path) => {
    const dialog = readState(path, heldModel);
    if (dialog && host.signal(dialog.pid, 0)) return dialog;
    rmSync(path, { force: true });
    return [];
  });
  return held.sort((a, b) => b.at - a.at);
}

/** Ends a hook whose dialog was answered in the pane. */
export const letGo = (host: Host, id: string, { name }: HeldDialog): void =>
  rmSync(fileOf(host, id, "dialog", name), { force: true });

export const giveVerdict = (host: Host, id: string, { name }: HeldDialog, verdict: Verdict): void =>
  save(fileOf(host, id, "verdict", name), verdict);

/** Takes back a verdict. False if its hook has taken it already. */
export function takeBackVerdict(host: Host, id: string, name: string): boolean {
  const path = fileOf(host, id, "verdict", name);
  const isUntaken = statOf(path) !== undefined;
  rmSync(path, { force: true });
  return isUntaken;
}
