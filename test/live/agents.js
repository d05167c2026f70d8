// What each real agent needs to start with no account, and the tool calls that its model would make.
import { FOUND } from "../support/needs.js";

const KEY = "a-made-up-key-for-the-scripted-model";

export const claude = {
  name: "claude",
  ready: /^❯/m,
  variables: (url) => ({
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  files: (_, projects) => ({
    ".claude.json": {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(projects.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
    },
    ".claude/settings.json": {
      permissions: {
        defaultMode: "acceptEdits",
        allow: ["git", "echo", "sed", "sessledger"].map((name) => `Bash(${name} *)`),
      },
    },
  }),
  write: (file_path) => ({ tool: "Write", input: { file_path, content: "made\n" } }),
  shell: (command) => ({ tool: "Bash", input: { command, description: "Run it" } }),
};

const script = (call, argument) => ({
  tool: "exec",
  input: `text(await tools.${call}(${JSON.stringify(argument)}))`,
});

export const codex = {
  name: "codex",
  // It shows its input box before it has connected, and its model and folder after.
  ready: /Ask Codex[^]* · ~\//,
  variables: () => ({ SCRIPTED_KEY: KEY }),
  files: (url, projects) => ({
    ".codex/config.toml": `# The user's own comment
model_provider = "scripted"
check_for_update_on_startup = false
# A script calls a tool whether it is offered or not. With 0, a turn waits until the servers have started.
mcp_optional_startup_grace_ms = 0

[features]
daemon_updates = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
${projects.map((folder) => `\n[projects."${folder}"]\ntrust_level = "trusted"\n`).join("")}`,
  }),
  write: (path) => script("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+made\n*** End Patch`),
  shell: (cmd) => script("exec_command", { cmd }),
  plan: (plan) => script("update_plan", { plan }),
  /** Its sandbox lets nothing write to `.git`, so a commit needs a person's approval. */
  escalated: (cmd) =>
    script("exec_command", { cmd, sandbox_permissions: "require_escalated", justification: "May I?" }),
};

export const gemini = {
  name: "gemini",
  // It shows its input box before it takes an Enter, and counts its skills after.
  ready: /1 skill[^]*Type your message/,
  variables: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
  files: (_, projects) => ({
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-flash" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    },
    ".gemini/trustedFolders.json": Object.fromEntries(projects.map((folder) => [folder, "TRUST_FOLDER"])),
  }),
  write: (file_path) => ({ tool: "write_file", input: { file_path, content: "made\n" } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  mcp: (tool, input) => ({ tool: `mcp_sessledger_${tool}`, input }),
  subagent: (prompt) => ({ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }),
  subagentEnd: { tool: "complete_task", input: { result: { response: "The subagent is done." } } },
  unattended: "--yolo",
  anew: "/clear",
  headless: (prompt) => `gemini -p '${prompt}'`,
};

export const opencode = {
  name: "opencode",
  ready: /ctrl\+p commands/,
  variables: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // It installs a package for plug-ins, and would wait for the network.
    npm_config_offline: "true",
  }),
  files: (url) => ({
    ".config/opencode/opencode.json": {
      share: "disabled",
      model: "scripted/one",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { one: {} },
        },
      },
    },
  }),
  write: (filePath) => ({ tool: "write", input: { filePath, content: "made\n" } }),
  mcp: (tool, input) => ({ tool: `sessledger_${tool}`, input }),
  subagent: (prompt) => ({ tool: "task", input: { description: "Help", prompt, subagent_type: "general" } }),
  unattended: "--auto",
  anew: "/new",
  headless: (prompt) => `opencode run '${prompt}'`,
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
};

/** Its terminal program is only a client of one server for all panes. */
export const opencode2 = {
  ...opencode,
  release: "2",
  program: FOUND.opencode2,
  // It takes a prompt before it has the server's tools.
  connected: "⊙ 1 MCP",
  files: (...args) => ({
    ...opencode.files(...args),
    // Its service has one port for every home, and test files run side by side.
    ".config/opencode/service.json": { port: 20_000 + Number(process.env.VITEST_POOL_ID) },
  }),
  write: (path) => ({ tool: "write", input: { path, content: "made\n" } }),
  mcp: (tool, input) => ({
    tool: "execute",
    input: { code: `return await tools.sessledger.${tool}(${JSON.stringify(input)})` },
  }),
  headless: (prompt) => `opencode run '${prompt}' </dev/null`,
  subagent: (prompt) => ({ tool: "subagent", input: { description: "Help", prompt, agent: "general" } }),
  shell: (command) => ({ tool: "shell", input: { command } }),
};

export const pi = {
  name: "pi",
  // It needs a newer Node than sessledger does.
  node: FOUND.node24,
  ready: /\(auto\)/,
  variables: () => ({ PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" }),
  files: (url) => ({
    ".pi/agent/models.json": {
      providers: {
        scripted: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "one" }] },
      },
    },
    ".pi/agent/settings.json": {
      defaultProvider: "scripted",
      defaultModel: "one",
      enableInstallTelemetry: false,
    },
  }),
  write: (path) => ({ tool: "write", input: { path, content: "made\n" } }),
  /** It has none built in. Its makers' example starts a headless pi. */
  subagent: (prompt) => pi.shell(pi.headless(prompt)),
  unattended: "--thinking off",
  anew: "/new",
  headless: (prompt) => `pi -p '${prompt}' </dev/null`,
  shell: (command) => ({ tool: "bash", input: { command } }),
};

export const copilot = {
  name: "copilot",
  ready: /\/ commands/,
  variables: (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "one",
  }),
  files: (_, projects) => ({ ".copilot/config.json": { trustedFolders: projects } }),
  write: (path) => ({ tool: "create", input: { path, file_text: "made\n" } }),
  mcp: (tool, input) => ({ tool: `sessledger-${tool}`, input }),
  subagent: (prompt) => ({
    tool: "task",
    input: { description: "Help", name: "helper", prompt, agent_type: "general-purpose", mode: "sync" },
  }),
  unattended: "--allow-all-tools",
  anew: "/clear",
  headless: (prompt) => `copilot -p '${prompt}'`,
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
};
