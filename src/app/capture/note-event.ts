import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asObject, asText, type JsonObject } from "../../core/json/value.ts";
import { cleanId, idKey, isSessionId } from "../../core/record/id.ts";
import { maskRecord } from "../../core/secrets/mask.ts";
import { hookCaller, isHeadless } from "../../core/terminal/processes.ts";
import { appendBinding } from "../../io/binding-files.ts";
import { statOf } from "../../io/files.ts";
import { type Host, xdgFolder } from "../../io/host.ts";
import { readAncestors } from "../../io/process-table.ts";
import { ownPane } from "../../io/tmux.ts";

const EVENTS = new Map([
  ["SessionStart", "session.start"],
  ["UserPromptSubmit", "session.observed"],
  ["SessionEnd", "session.end"],
]);
/** A session's end leaves its hook 1.5 s in all. */
const TMUX_DEADLINE_MS = 500;

/** Puts a hook's event on disk, then leaves the record to a process that outlives the pane. */
export async function noteEvent(
  host: Host,
  harness: string,
  payload: JsonObject,
  ledgerFlags: string[],
): Promise<void> {
  const event = EVENTS.get(asText(payload.hook_event_name) ?? "");
  const id = cleanId(asText(payload.session_id) ?? "");
  if (!event || !isSessionId(id, harness)) return;
  // Only the first prompt after a start is news, so that turns do not each make a commit.
  const prompted = join(xdgFolder(host, "STATE"), "prompted", idKey(id));
  const isPrompt = event === "session.observed";
  if (isPrompt && statOf(prompted)) return;

  const at = new Date(host.now()).toISOString();
  const [pane, ancestors] = await Promise.all([ownPane(host, TMUX_DEADLINE_MS), readAncestors(host)]);
  const agent = hookCaller(ancestors);
  const { SESSLEDGER_TEAM, SESSLEDGER_LAUNCH_ALIAS = "" } = host.variables;
  const prompt = isPrompt ? asText(payload.prompt) : undefined;
  const line = {
    at,
    event,
    source: isPrompt ? "prompt" : (asText(payload.source) ?? asText(payload.reason) ?? ""),
    agent: harness,
    session_id: id,
    host: host.hostname,
    pid: agent?.pid ?? null,
    pid_stamp: agent?.stamp,
    cwd: asText(payload.cwd) ?? "",
    transcript_path: asText(payload.transcript_path) ?? "",
    launch_alias: SESSLEDGER_LAUNCH_ALIAS,
    argv: agent?.argv.map((word) => word.slice(0, 4000)) ?? [],
    name: null,
    tmux: pane
      ? {
          session: pane.sessions[0],
          window: pane.window,
          pane: pane.index,
          pane_id: pane.id,
          socket: pane.socket,
          server_started: pane.serverStarted,
        }
      : null,
    team: SESSLEDGER_TEAM
      ? { id: SESSLEDGER_TEAM, source: "env" }
      : pane?.team
        ? { id: pane.team, source: "tmux" }
        : null,
    // The transcript may not hold the prompt yet.
    title: prompt && (await import("../../core/transcript/title.ts")).deriveTitle(prompt),
  };
  appendBinding(host, maskRecord(asObject(line)).record);

  if (isPrompt) {
    mkdirSync(dirname(prompted), { recursive: true });
    writeFileSync(prompted, "");
  } else if (line.source !== "compact") rmSync(prompted, { force: true });
  if (!isHeadless(harness, line.argv) && line.source !== "startup") {
    host.startDetached(["sweep", "--background", ...ledgerFlags]);
  }
}
