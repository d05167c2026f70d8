import { asObject, asText } from "../../base/json/value.ts";
import { textOf } from "../content.ts";
import { type DialogHook, permissionDialog, questionDialog } from "../dialog.ts";
import { DIALOG_HOOK_SECONDS, scriptPlugin, USUAL_EVENTS } from "../hooks.ts";
import { ASKING_TOOLS, SERVER_NAME } from "../mcp-tools.ts";

export const SESSION_VARIABLE = "SESSLEDGER_OPENCODE_SESSION";

/** The plug-in passes OpenCode's own event on as `asked`, and gets the verdict as it is. */
export const DIALOG_HOOK: DialogHook = {
  event: "Dialog",
  read({ asked, cwd }) {
    const { questions, permission, patterns, metadata } = asObject(asked);
    if (questions) return questionDialog({ questions });
    return permissionDialog(textOf(permission), { ...asObject(metadata), patterns }, asText(cwd));
  },
  reply: (_, verdict) => verdict,
};

/** OpenCode has no start or end for one session. One starts at its prompt, and ends once it is idle and another has one. */
export const PLUGIN = scriptPlugin(`
export const sessledger = async ({ client, directory }) => {
  const [open, busy, compacted, parents] = [new Set(), new Set(), new Set(), new Map()];
  let current, settings;
  const say = (hook_event_name, session_id, more) => tell({ hook_event_name, session_id, cwd: directory, ...more });
  const end = (id, reason) => open.delete(id) && say("${USUAL_EVENTS.end}", id, { reason });

  /** The session that a subagent works for, or nothing where OpenCode does not say. */
  async function rootOf(id) {
    if (!parents.has(id)) {
      const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
      if (!data) return undefined;
      parents.set(id, data.parentID);
    }
    return parents.get(id) ? rootOf(parents.get(id)) : id;
  }

  const stopWatching = watchBell(
    () => (busy.has(current) ? undefined : current),
    // Without the last prompt's settings, a session that only plans would go on as one that builds.
    (id, text) => client.session.promptAsync({ path: { id }, body: { ...settings, parts: [{ type: "text", text, synthetic: true }] } }),
  );

  /** What ends the hook that waits for each open dialog. */
  const dialogs = new Map();
  async function answerFromOutside(asked) {
    const { signal } = dialogs.set(asked.id, new AbortController()).get(asked.id);
    const payload = { hook_event_name: "${DIALOG_HOOK.event}", session_id: await rootOf(asked.sessionID), cwd: directory, asked };
    const { allows, refuses, answers } = await callHook(payload, {}, { signal, timeout: ${DIALOG_HOOK_SECONDS * 1000} });
    if (!dialogs.delete(asked.id) || !(allows || refuses || answers)) return;
    // The public client can neither answer a question nor give a reason.
    const [kind, body] = asked.questions
      ? ["question", { answers: answers ?? asked.questions.map(() => [refuses]) }]
      : ["permission", { reply: allows ? "once" : "reject", message: refuses }];
    await client._client.post({ url: \`/\${kind}/\${asked.id}/reply\`, body, headers: { "Content-Type": "application/json" } });
  }

  return {
    // OpenCode runs a server's tools without asking. The last rule that fits counts, and one for this very tool stays.
    async config(config) {
      const rules = { ...config.permission };
      for (const tool of ${JSON.stringify(ASKING_TOOLS.map((tool) => `${SERVER_NAME}_${tool}`))}) {
        const own = rules[tool];
        delete rules[tool];
        rules[tool] = own ?? "ask";
      }
      config.permission = rules;
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      if ((await rootOf(sessionID)) !== sessionID) return;
      const [former, said] = [current, []];
      current = sessionID;
      settings = { agent: message.agent, model: message.model, variant: message.variant ?? message.model?.variant };
      busy.add(sessionID);
      if (former !== sessionID && !busy.has(former)) await end(former, "resume");
      if (compacted.delete(sessionID) || former !== sessionID) {
        open.add(sessionID);
        said.push(await say("${USUAL_EVENTS.start}", sessionID, { source: former === sessionID ? "compact" : "startup" }));
      }
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      said.push(await say("${USUAL_EVENTS.prompt}", sessionID, { prompt: typed.map(({ text }) => text).join("\\n") }));
      const text = said.filter(Boolean).join("\\n\\n");
      // Parts are sorted by their ids.
      const id = \`\${parts.at(-1)?.id}s\`;
      if (text && parts.length > 0) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "shell.env"({ sessionID }, { env }) {
      const id = sessionID && (await rootOf(sessionID));
      if (id) env.${SESSION_VARIABLE} = id;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.compacted") compacted.add(properties.sessionID);
      if (type === "permission.asked" || type === "question.asked") answerFromOutside(properties).catch(() => {});
      if (/^(?:permission|question)\\.(?:replied|rejected)$/.test(type)) dialogs.get(properties.requestID)?.abort();
      if (type !== "session.idle") return;
      busy.delete(properties.sessionID);
      if (properties.sessionID === current) void say("${USUAL_EVENTS.turnEnd}", current);
      else await end(properties.sessionID, "resume");
    },
    async dispose() {
      stopWatching();
      for (const dialog of dialogs.values()) dialog.abort();
      await Promise.all([...open].map((id) => end(id, "other")));
    },
  };
};
`);
