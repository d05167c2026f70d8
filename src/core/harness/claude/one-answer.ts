import { asText, parseObject } from "../../base/json/value.ts";
import type { OneAnswer } from "../harness.ts";

const ARGS = [
  ["-p", "--output-format", "json", "--model", "haiku"],
  ["--tools", ""],
  // Hooks, plug-ins and CLAUDE.md all come with the settings.
  ["--setting-sources", ""],
  ["--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ["--system-prompt", "You answer one request, in the form that it asks for."],
].flat();

export const ONE_ANSWER: OneAnswer = {
  program: "claude",
  billedKeys: ["ANTHROPIC_AUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"],
  sessionVariables: ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT"],
  async ask(prompt, launcher) {
    const { ok, stdout, stderr } = await launcher.run(ARGS, prompt);
    const { result, is_error } = parseObject(stdout) ?? {};
    const text = asText(result);
    // It can fail and still exit 0.
    return ok && !is_error ? { text: text ?? "" } : { failure: text ?? stderr };
  },
};
