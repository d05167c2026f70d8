// A scripted model on loopback. It speaks Anthropic's Messages API, OpenAI's Responses and Chat APIs, and Google's.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const GENERATED_TITLE = "A generated title";
export const SUGGESTION = "run the linter";

const textOf = (content) =>
  typeof content === "string"
    ? content
    : (content ?? []).map((part) => part.text ?? part.encrypted_content ?? "").join("\n");

/**
 * `scripts` maps a prompt to its steps, one for each request. A step is `{ say }`, `{ tool, input }` or `{ error }`,
 * and is held back until its `after` has settled.
 */
export async function startModel() {
  const [scripts, requests] = [new Map(), []];
  let serial = 0;

  /** `items` are `{ asked }` for what a user said, and `{ step: true }` for each step that has been played. */
  function nextStep(items) {
    const promptIn = ({ asked = "" }) =>
      [...scripts.keys()]
        .filter((prompt) => asked.includes(prompt))
        .sort((a, b) => asked.lastIndexOf(a) - asked.lastIndexOf(b))
        .at(-1);
    const at = items.findLastIndex(promptIn);
    const played = items.slice(at).filter(({ step }) => step).length;
    return (at >= 0 && scripts.get(promptIn(items[at]))[played]) || { say: "Nothing more." };
  }

  async function answer(request, response) {
    const body = await json(request).catch(() => ({}));
    const api = [messagesApi, responsesApi, chatApi, contentApi].find(({ path }) => path.test(request.url));
    if (!api) return response.writeHead(404).end("{}");
    requests.push(JSON.stringify(body));
    const step = api.sideAnswer(body) ?? nextStep(api.items(body));
    await step.after;
    if (step.error) {
      const error = { type: "invalid_request_error", message: step.error };
      return response
        .writeHead(400, { "content-type": "application/json" })
        .end(JSON.stringify({ type: "error", error }));
    }
    const events = api.events(step, `${++serial}`, body);
    if (api.isWhole?.(request.url)) {
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(events[0]));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    scripts,
    requests,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

const TITLE = { say: JSON.stringify({ title: GENERATED_TITLE }) };

const messagesApi = {
  path: /^\/v1\/messages(?:\?|$)/,
  sideAnswer({ tools = [], messages }) {
    const last = textOf(messages.findLast(({ role }) => role === "user").content);
    // Claude Code drops a suggestion that comes while the hooks of a turn's end still run.
    if (last.includes("SUGGESTION MODE")) return { say: SUGGESTION, after: sleep(2000) };
    if (last.includes("create a detailed summary")) return { say: "<summary>So far, so good.</summary>" };
    return tools.length === 0 && !last.includes("Summarise the coding session") ? TITLE : undefined;
  },
  items: ({ messages }) =>
    messages.map(({ role, content }) => (role === "assistant" ? { step: true } : { asked: textOf(content) })),
  events({ say, tool, input }, serial, { model }) {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const [block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${serial}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: say },
        ];
    return [
      {
        type: "message_start",
        message: { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responsesApi = {
  path: /^\/v1\/responses$/,
  sideAnswer: ({ text }) => (text?.format?.schema ? TITLE : undefined),
  items: ({ input }) =>
    input.map(({ type = "", role, content }) =>
      role === "user" || type === "agent_message"
        ? { asked: textOf(content) }
        : { step: type.endsWith("_output") },
    ),
  events({ say, tool, input, namespace = "functions" }, serial) {
    const call = { call_id: `call_${serial}`, name: tool, namespace };
    const item = !tool
      ? {
          type: "message",
          role: "assistant",
          id: `msg_${serial}`,
          phase: "final_answer",
          content: [{ type: "output_text", text: say }],
        }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...call, input }
        : { type: "function_call", ...call, arguments: JSON.stringify(input) };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return [
      { type: "response.created", response: { id: `resp_${serial}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${serial}`, usage } },
    ];
  },
};

const chatApi = {
  path: /^\/v1\/chat\/completions$/,
  sideAnswer: ({ tools = [] }) => (tools.length === 0 ? { say: GENERATED_TITLE } : undefined),
  items: ({ messages }) =>
    messages.map(({ role, content }) =>
      role === "user" ? { asked: textOf(content) } : { step: role === "assistant" },
    ),
  events({ say, tool, input }, serial, { model }) {
    const call = {
      index: 0,
      id: `call_${serial}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    const chunk = (choice) => ({
      id: `chat_${serial}`,
      object: "chat.completion.chunk",
      created: 1,
      model,
      choices: [{ index: 0, ...choice }],
    });
    return [
      chunk({
        delta: { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: say }) },
        finish_reason: null,
      }),
      {
        ...chunk({ delta: {}, finish_reason: tool ? "tool_calls" : "stop" }),
        usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
      },
    ];
  },
};

const contentApi = {
  path: /:(?:streamG|g)enerateContent/,
  isWhole: (url) => url.includes(":generateContent"),
  sideAnswer: ({ tools = [] }) => (tools.length === 0 ? { say: GENERATED_TITLE } : undefined),
  items: ({ contents }) =>
    contents.map(({ role, parts }) => (role === "model" ? { step: true } : { asked: textOf(parts) })),
  events: ({ say, tool, input }) => [
    {
      candidates: [
        {
          content: {
            role: "model",
            parts: [tool ? { functionCall: { name: tool, args: input } } : { text: say }],
          },
          finishReason: "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    },
  ],
};
