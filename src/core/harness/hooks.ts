// What the hooks of most harnesses have in common.

import { asText, parseObject } from "../base/json/value.ts";
import type { HookEvents, Plugin, Setup, WakeMethod } from "./harness.ts";

export const USUAL_EVENTS: HookEvents = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  turnEnd: "Stop",
  end: "SessionEnd",
};
const HOOK_SECONDS = 3;
/** After a reboot dozens of agents start at once, and their hooks share the cores. */
const START_HOOK_SECONDS = 30;
/** How long a hook may wait to answer a dialog. After that, only the pane can. */
export const DIALOG_HOOK_SECONDS = 7 * 24 * 60 * 60;

/** How long a harness is told to wait for the hook of an event. After that it shows its person an error. */
export const hookSeconds = (kind: string): number => (kind === "start" ? START_HOOK_SECONDS : HOOK_SECONDS);

export const eventsOf = (setup: Setup | undefined): HookEvents => setup?.events ?? USUAL_EVENTS;

/** `watch` is given only for a harness that is woken by a hook. */
export const usualReply: Setup["reply"] = (hookEventName, { context, watch }) => ({
  hookSpecificOutput: { hookEventName, additionalContext: context, watchPaths: watch && [watch] },
});

/** Stands around the prompt that wakes an agent whose harness has no other way. */
export const WAKE_TAG = "sessledger-wake";

const PLUGIN_WAKE_EVENT = "Wake";

export const wakeEventOf = (wake: WakeMethod | undefined): string | undefined =>
  wake?.by === "hook" ? wake.event : wake?.by === "plugin" ? PLUGIN_WAKE_EVENT : undefined;

/** For a harness that fills in `${NAME}` in a server's `env` from its own variables. */
export const placeholderOf = (name: string): string => `\${${name}}`;
export const envPlaceholders = (names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, placeholderOf(name)]));

const RUNS = "// Runs: ";

/**
 * A plug-in in JavaScript, for a harness that has no hooks. `body` can call `tell(payload, variables)`, which runs the
 * hook and gives the context for the model, if there is any. It never throws, so that it cannot stop the agent.
 * `watchBell(idleSession, wake)` calls `wake(id, prompt)` when the session that `idleSession()` names is to be woken,
 * and gives what stops it. A ring that comes while the agent is busy is kept until it is idle.
 */
export function scriptPlugin(body: string): Plugin {
  return {
    // U+2028 and U+2029 would end a comment, and JSON leaves them as they are.
    render: (words, line) => `// Written by \`sessledger setup\`, and removed by \`sessledger setup --undo\`.
${RUNS}${JSON.stringify(line).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`)}
import { execFile } from "node:child_process";
import { statSync } from "node:fs";

const [PROGRAM, ...ARGS] = ${JSON.stringify(words)};

function callHook(payload, variables, patience) {
  const seconds = payload.hook_event_name === "${USUAL_EVENTS.start}" ? ${START_HOOK_SECONDS} : ${HOOK_SECONDS};
  const options = { timeout: seconds * 1000, ...patience, env: { ...process.env, ...variables } };
  return new Promise((resolve) => {
    const hook = execFile(PROGRAM, ARGS, options, (_, printed) => resolve(printed));
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((printed) => JSON.parse(printed))
    .catch(() => ({}));
}

const tell = async (payload, variables) => (await callHook(payload, variables)).context;

function watchBell(idleSession, wake) {
  let [known, isLooking] = [{}, false];
  const rungAt = () => known.bell && statSync(known.bell, { throwIfNoEntry: false })?.mtimeMs;
  async function look() {
    const id = idleSession();
    const at = rungAt();
    if (!id || (id === known.id && (known.bell ? at === known.at : Date.now() < known.retryAt))) return;
    const { bell, prompt } = await callHook({ hook_event_name: "${PLUGIN_WAKE_EVENT}", session_id: id });
    if (id !== idleSession()) return;
    known = { id, bell, at, retryAt: Date.now() + 60_000 };
    if (prompt) await wake(id, prompt);
  }
  const timer = setInterval(() => {
    if (isLooking) return;
    isLooking = true;
    look().catch(() => {}).finally(() => (isLooking = false));
  }, 1000);
  timer.unref();
  return () => clearInterval(timer);
}
${body}`,
    lineIn(text) {
      const quoted = text.split(/\r?\n/).find((line) => line.startsWith(RUNS));
      return asText(parseObject(`{"line":${quoted?.slice(RUNS.length)}}`)?.line);
    },
  };
}
