import { scriptPlugin, USUAL_EVENTS } from "../hooks.ts";

/** `SESSION_VARIABLE` reaches shell calls, and `HEADLESS_VARIABLE` only the hook. */
export const SESSION_VARIABLE = "SESSLEDGER_PI_SESSION";
export const HEADLESS_VARIABLE = "SESSLEDGER_PI_HEADLESS";

export const EXTENSION = scriptPlugin(`
export default function (pi) {
  let brief, stopWatching;
  const say = (hook_event_name, { sessionManager, cwd, hasUI }, more) =>
    tell(
      {
        hook_event_name,
        session_id: sessionManager.getSessionId(),
        transcript_path: sessionManager.getSessionFile(),
        cwd,
        args: process.argv.slice(2),
        ...more,
      },
      { ${HEADLESS_VARIABLE}: hasUI ? "" : "1" },
    );
  const usualWord = (reason) => ({ new: "clear", reload: "resume" })[reason] ?? reason;
  async function newsAt(context, prompt) {
    const said = [await brief, await say("${USUAL_EVENTS.prompt}", context, { prompt })];
    brief = undefined;
    return said.filter(Boolean).join("\\n\\n");
  }

  pi.on("session_start", ({ reason }, context) => {
    // A subagent is a headless pi that inherits the variable, and works for the session that started it.
    if (context.hasUI || !process.env.${SESSION_VARIABLE}) {
      process.env.${SESSION_VARIABLE} = context.sessionManager.getSessionId();
    }
    brief = say("${USUAL_EVENTS.start}", context, { source: usualWord(reason) });
    stopWatching?.();
    if (!context.hasUI) return;
    stopWatching = watchBell(
      () => (context.isIdle() ? context.sessionManager.getSessionId() : undefined),
      // A turn that an extension starts fires no before_agent_start.
      async (_, prompt) => {
        const content = (await newsAt(context)) || prompt;
        pi.sendMessage({ customType: "sessledger", content, display: true }, { triggerTurn: true });
      },
    );
  });
  pi.on("session_compact", (_, context) => {
    brief = say("${USUAL_EVENTS.start}", context, { source: "compact" });
  });
  pi.on("before_agent_start", async ({ prompt }, context) => {
    const content = await newsAt(context, prompt);
    return content ? { message: { customType: "sessledger", content, display: false } } : undefined;
  });
  pi.on("agent_end", (_, context) => void say("${USUAL_EVENTS.turnEnd}", context));
  pi.on("session_shutdown", async ({ reason }, context) => {
    stopWatching?.();
    await brief;
    if (reason !== "reload") await say("${USUAL_EVENTS.end}", context, { reason: usualWord(reason) });
  });
}
`);
