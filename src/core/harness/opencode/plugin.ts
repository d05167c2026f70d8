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

const ASKING = JSON.stringify(ASKING_TOOLS.map((tool) => `${SERVER_NAME}_${tool}`));

/** OpenCode has no start or end for one session. One starts at its prompt, and ends once it is idle and another has one. */
const FOR_FIRST = `
const server = async ({ client, directory }) => {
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
      for (const tool of ${ASKING}) {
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
`;

/** OpenCode 2 runs this in one server for all panes, so it only speaks to the model. `CLIENT_PLUGIN` knows the pane. */
const FOR_SECOND = `
async function setup({ session, permission, agent }) {
  if (!session?.hook) return;
  const [briefed, compacted] = [new Set(), new Set()];
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const { parentID, location, agent: chosen } = await session.get({ sessionID }).catch(() => ({}));
    // \`opencode run\` chooses no agent, and a script reads its answer.
    if (parentID || !(chosen ?? prompt.agents)) return;
    const say = (hook_event_name, source) => tell({ hook_event_name, session_id: sessionID, cwd: location?.directory, source, only: "speak" });
    const said = briefed.has(sessionID) ? [] : [await say("${USUAL_EVENTS.start}", compacted.delete(sessionID) ? "compact" : "startup")];
    briefed.add(sessionID);
    const text = [...said, await say("${USUAL_EVENTS.prompt}")].filter(Boolean).join("\\n\\n");
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await session.hook("compaction", ({ sessionID }) => {
    briefed.delete(sessionID);
    compacted.add(sessionID);
  });
  // It runs a server's tools without asking, unless a rule names the very tool.
  await permission.hook("evaluate", async (request) => {
    if (request.effect !== "allow" || !${ASKING}.includes(request.action)) return;
    const { data } = await agent.get({ agentID: request.agent }).catch(() => ({}));
    if (!data?.permissions?.some(({ action }) => action === request.action)) request.effect = "ask";
  });
}
`;

export const PLUGIN = scriptPlugin(`${FOR_FIRST}${FOR_SECOND}
export default { id: "sessledger", server, setup };
`);

/** For the terminal program of OpenCode 2. It hears the events of every pane's sessions, and passes on those of its own. */
export const CLIENT_PLUGIN = scriptPlugin(`
function setup({ client, data, ui }) {
  const [open, dialogs] = [new Set(), new Map()];
  let current, queue;
  const about = (session_id) => ({ session_id, cwd: data.session.get(session_id)?.location?.directory });
  // One after another, since binding lines count in their order.
  const note = (hook_event_name, id, more) => (queue = Promise.resolve(queue).then(() => tell({ hook_event_name, ...about(id), only: "note", ...more })));
  const end = (id, reason) => open.delete(id) && note("${USUAL_EVENTS.end}", id, { reason });
  const isIdle = (id) => data.session.status(id) === "idle";

  function prompted(id, prompt) {
    const former = current;
    current = id;
    if (former && former !== id && isIdle(former)) end(former, "resume");
    if (former !== id) note("${USUAL_EVENTS.start}", id, { source: "startup" });
    open.add(id);
    note("${USUAL_EVENTS.prompt}", id, { prompt });
  }

  async function answerFromOutside({ id, sessionID }, asked, reply) {
    const root = data.session.root(sessionID);
    if (!open.has(root)) return;
    const { signal } = dialogs.set(id, new AbortController()).get(id);
    const payload = { hook_event_name: "${DIALOG_HOOK.event}", ...about(root), asked };
    const verdict = await callHook(payload, {}, { signal, timeout: ${DIALOG_HOOK_SECONDS * 1000} });
    if (dialogs.delete(id) && (verdict.allows || verdict.refuses || verdict.answers)) await reply(verdict);
  }

  function askedPermission(request) {
    const { id: requestID, sessionID, action, resources, metadata, source } = request;
    // The resources are only the parts of a command that no rule allows.
    const call = data.session.message.get(sessionID, source?.messageID)?.content?.find(({ id }) => id === source.id);
    const asked = { permission: action, patterns: resources, metadata: { ...metadata, ...call?.state?.input } };
    return answerFromOutside(request, asked, ({ allows, refuses }) =>
      client.permission.reply({ sessionID, requestID, decision: allows ? "once" : "reject", message: refuses }));
  }

  function askedQuestions(form) {
    const { id: formID, sessionID, fields } = form;
    const questions = fields.map(({ description, options }) => ({ question: description, options }));
    return answerFromOutside(form, { questions }, ({ answers, refuses }) => {
      const answer = fields.map(({ key, type }, at) => {
        const given = answers ? (answers[at] ?? []) : [refuses];
        return [key, type === "string" ? given.join(", ") : given];
      });
      return client.session.form.reply({ sessionID, formID, answer: Object.fromEntries(answer) });
    });
  }

  const stopListening = data.listen(({ details: { type, data: event } }) => {
    const id = event?.sessionID;
    const isShown = id !== undefined && ui.router.current().sessionID === id && data.session.root(id) === id;
    if (type === "session.inbox.enqueued" && event.item.type === "user" && isShown) prompted(id, event.item.payload.text);
    if (/^session\\.execution\\.(?:succeeded|failed|interrupted)$/.test(type)) {
      if (id === current) note("${USUAL_EVENTS.turnEnd}", id);
      else end(id, "resume");
    }
    if (type === "permission.asked") askedPermission(event).catch(() => {});
    if (type === "form.created" && event.form.metadata?.kind === "question") askedQuestions(event.form).catch(() => {});
    if (/^(?:permission\\.replied|form\\.(?:replied|cancelled))$/.test(type)) dialogs.get(event.requestID ?? event.id)?.abort();
  });
  const stopWatching = watchBell(
    () => (current && isIdle(current) ? current : undefined),
    // A turn that a plug-in starts passes no prompt hook.
    async (sessionID, prompt) => {
      const news = await tell({ hook_event_name: "${USUAL_EVENTS.prompt}", ...about(sessionID), only: "speak" });
      await client.session.synthetic({ sessionID, text: news || prompt });
    },
  );
  return async () => {
    stopListening();
    stopWatching();
    for (const dialog of dialogs.values()) dialog.abort();
    await Promise.all([...open].map((id) => end(id, "other")));
  };
}

export default { id: "sessledger-pane", setup };
`);
