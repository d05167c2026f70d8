import { asText, type JsonObject } from "../../core/base/json/value.ts";
import { harnessNamed, launchOf } from "../../core/harness/all.ts";
import { hookCaller } from "../../core/harness/terminal/processes.ts";
import { cleanId, isSessionId } from "../../core/record/id.ts";
import { attempt, isFolder } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { readAncestors } from "../../io/machine/process-table.ts";
import type { Caller } from "../ledger/caller.ts";
import { readBindings } from "../machine/bindings/read-bindings.ts";
import { knownSession, sessionOfProcess } from "../machine/process-session.ts";
import { gatherFacts } from "../machine/session-facts.ts";
import { surveyWhatAnswers } from "../machine/survey.ts";

/**
 * The session that makes one call to an MCP server, and its folder. It is looked up anew each time: the server
 * outlives a clear, a daemon's server has many callers, and its variables name whichever session came first.
 */
export async function callerOfServer(
  host: Host,
  harnessName: string | undefined,
  meta: JsonObject,
): Promise<{ caller: Caller; cwd: string } | undefined> {
  const parent = hookCaller(await readAncestors(host));
  const harness = harnessNamed(harnessName) ?? launchOf(parent?.argv ?? [])?.harness;
  if (!harness) return undefined;
  const bindings = readBindings(host);
  const named = cleanId(harness.setup?.mcp?.sessionIn?.(meta) ?? "");
  // Only the agent that started the server counts. One further up may merely have started that agent.
  const found = named
    ? {
        id: isSessionId(named, harness.name)
          ? ((await knownSession(host, bindings, harness, named)) ?? named)
          : "",
      }
    : parent && (await sessionOfProcess(host, bindings, harness, parent));
  if (!found || !isSessionId(found.id, harness.name)) return undefined;
  const { id } = found;
  const cwd =
    bindings.sessions.get(id)?.lines.findLast((line) => line.cwd)?.cwd ??
    asText((await gatherFacts(await surveyWhatAnswers(host), { id, harness: harness.name })).facts.cwd);
  return { caller: { id, harness: harness.name }, cwd: cwd && attempt(() => isFolder(cwd)) ? cwd : host.cwd };
}
