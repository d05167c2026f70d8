import { LedgerError } from "../../core/base/errors.ts";
import { HARNESSES, launchOf } from "../../core/harness/all.ts";
import { cleanId, idKey, isSessionId } from "../../core/record/id.ts";
import { ambiguous } from "../../core/record/session/match.ts";
import type { Host } from "../../io/base/host.ts";
import { serverVariable } from "../../io/machine/tmux.ts";

export interface Caller {
  id: string;
  harness: string;
  /** The surface that it runs in. */
  source?: string;
}

/**
 * An MCP server's environment names the session that started it, so each call brings its own caller. Null means
 * unknown.
 */
interface HostOfCall extends Host {
  caller?: Caller | null;
}

export const calledBy = (host: Host, caller: Caller | null): HostOfCall => ({ ...host, caller });

export const isServerCall = (host: HostOfCall): boolean => host.caller !== undefined;

export const isSameSession = (caller: Caller | undefined, id: string): boolean =>
  caller !== undefined && idKey(caller.id) === idKey(id);

/** As `callerOf`, but an ambiguous caller counts as none. */
export function callerIfKnown(host: Host): Promise<Caller | undefined> {
  return callerOf(host).catch((error: unknown) =>
    error instanceof LedgerError ? undefined : Promise.reject(error),
  );
}

/** The session that runs this command, where its harness says. */
export async function callerOf(host: HostOfCall): Promise<Caller | undefined> {
  if (host.caller !== undefined) return host.caller ?? undefined;
  const callers = new Map<string, Caller>();
  for (const harness of HARNESSES) {
    for (const { variable, source, byProcess } of harness.callers?.(host.variables) ?? []) {
      const value = host.variables[variable];
      if (!value) continue;
      // A tmux server that was started inside an agent hands that agent's id to every later pane.
      const isOwn =
        isSessionId(cleanId(value), byProcess && harness.name) &&
        (await serverVariable(host, variable)) !== value;
      const named = isOwn ? cleanId(value) : "";
      const id = byProcess
        ? await (await import("../machine/process-session.ts")).sessionAbove(host, harness, named)
        : named;
      if (id) callers.set(idKey(id), { id, harness: harness.name, source });
    }
  }
  const all = [...callers.values()];
  if (all.length > 1) {
    throw ambiguous(
      ".",
      all.map(({ id }) => ({ id, record: {} })),
    );
  }
  return all[0];
}

export const isSignatureOf = (signature: string | undefined, id: string): boolean =>
  idKey(signature ?? "").endsWith(` session ${idKey(id)}`);

/** The name that an agent's writes bear, or nothing when a person runs the command. */
export async function agentSignature(host: Host): Promise<string | undefined> {
  try {
    const caller = await callerOf(host);
    return caller && `${caller.harness} session ${caller.id}`;
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    // One agent runs inside another. Either id could be the wrong one, and the person's name certainly is.
    return error.code === "ambiguous" ? "an agent" : undefined;
  }
}

/** An agent can drop its variables and make a terminal, so the processes above this one are looked at too. */
export async function isRunByAgent(host: Host): Promise<boolean> {
  if (isServerCall(host) || (await agentSignature(host))) return true;
  const above = await (await import("../../io/machine/process-table.ts")).readAncestors(host);
  return above.some(({ argv }) => launchOf(argv));
}
