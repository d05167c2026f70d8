// Codex has no flag for "no tools". They come from its features, its settings, its MCP servers and its catalogue of
// models, so each is turned off by itself. The user's config stays in force, since it names the provider.

import { asList, asObject, asText, type JsonObject, parseObject } from "../../base/json/value.ts";
import type { OneAnswer } from "../harness.ts";

const FEATURES_OFF = [
  "hooks",
  "shell_tool",
  "unified_exec",
  "shell_snapshot",
  "code_mode",
  "code_mode_only",
  "view_image",
  "image_generation",
  "apps",
  "plugins",
  "multi_agent",
  "multi_agent_v2",
  "goals",
  "sleep_tool",
  "browser_use",
  "computer_use",
  "tool_suggest",
  "request_permissions_tool",
  "memories",
  "unbounded_connection_retries",
];

const SETTINGS = [
  "web_search=disabled",
  "tools.experimental_request_user_input.enabled=false",
  "tools.update_plan.enabled=false",
  "skills.include_instructions=false",
  "include_environment_context=false",
  "project_doc_max_bytes=0",
  "approval_policy=never",
  "notify=[]",
];

const EXEC = ["exec", "--ephemeral", "--sandbox", "read-only", "--skip-git-repo-check", "--json"];

const withoutTools = (model: JsonObject): JsonObject => ({
  ...model,
  tool_mode: undefined,
  multi_agent_version: undefined,
  shell_type: "disabled",
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
});

export const ONE_ANSWER: OneAnswer = {
  program: "codex",
  sessionVariables: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  async ask(prompt, launcher) {
    // It refuses the name of a feature that its release does not have.
    const features = await launcher.run(["features", "list"]);
    if (!features.ok) return { failure: features.stderr };
    const known = new Set(features.stdout.match(/^\S+/gm));
    const disabled = FEATURES_OFF.filter((name) => known.has(name)).flatMap((name) => ["--disable", name]);

    const listed = await launcher.run([...disabled, "mcp", "list", "--json"]);
    const servers = parseObject(`{"servers":${listed.stdout}}`)?.servers;
    if (!Array.isArray(servers)) return { failure: `It did not list its MCP servers. ${listed.stderr}` };
    // Tables are merged, so an empty one would leave every server on.
    const serversOff = servers.map((server) => `${JSON.stringify(asObject(server).name)}={enabled=false}`);

    const catalogue = await launcher.run(["debug", "models"]);
    const models = asList(parseObject(catalogue.stdout)?.models).map((one) => withoutTools(asObject(one)));
    if (models.length === 0) return { failure: `It did not list its models. ${catalogue.stderr}` };

    const settings = [
      ...SETTINGS,
      `mcp_servers={${serversOff.join(",")}}`,
      `model_catalog_json=${JSON.stringify(launcher.write("models.json", JSON.stringify({ models })))}`,
    ].flatMap((setting) => ["-c", setting]);
    const { ok, stdout, stderr } = await launcher.run([...EXEC, ...disabled, ...settings, "-"], prompt);
    const events = stdout.split("\n").map((line) => parseObject(line) ?? {});
    const failed = events.find(({ type }) => type === "turn.failed");
    if (!ok || failed) return { failure: asText(asObject(failed?.error).message) ?? stderr };
    const said = events.map(({ item }) => asObject(item)).findLast(({ type }) => type === "agent_message");
    return { text: asText(said?.text) ?? "" };
  },
};
