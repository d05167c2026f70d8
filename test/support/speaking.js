import { existsSync, readdirSync } from "node:fs";
import { END, PROMPT, START } from "./machine.js";

/** Fires `hook claude --brief` as one session's harness would. This process stands for the agent. */
export function hooksOf(ledger, session_id, cwd, env = {}) {
  const fire = (payload, flags = ["--brief"]) =>
    ledger.cli(["hook", "claude", ...flags], { input: JSON.stringify({ session_id, cwd, ...payload }), env });
  const output = async (payload) => {
    const { status, stdout, stderr } = await fire(payload);
    if (status !== 0 || stderr) throw new Error(`The hook ended with ${status}: ${stderr}`);
    return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
  };
  const told = async (payload) => (await output(payload)).additionalContext ?? "";
  return {
    fire,
    output,
    start: (source = "startup") => told({ ...START, source }),
    prompt: () => told(PROMPT),
    end: (reason = "other") => told({ ...END, reason }),
    wake: () => fire({ hook_event_name: "FileChanged" }),
  };
}

/** Makes the brief's cache now. A hook would wait only a moment for it, which a busy machine can outlast. */
export const warmBrief = (ledger) => ledger.must(["background", "shortlists"]);

/** A lock is a folder, which holds a file for as long as it is held. */
export const isHeld = (lock) => existsSync(lock) && readdirSync(lock).length > 0;
