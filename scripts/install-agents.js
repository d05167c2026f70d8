// Installs the real agents for the live suite into .tools. With `latest` it takes their newest versions.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** By folder: the two OpenCodes name their programs alike. */
const PINNED = {
  agents: {
    "@anthropic-ai/claude-code": "2.1.358",
    "@openai/codex": "0.177.4",
    "@google/gemini-cli": "0.72.0",
    "opencode-ai": "1.19.5",
    "@earendil-works/pi-coding-agent": "1.11.0",
    "@github/copilot": "1.0.102",
  },
  "opencode-2": { "@opencode/cli": "2.2.5" },
};
/** These install scripts put a program in place. */
const allowScripts = { "@anthropic-ai/claude-code": true, "opencode-ai": true, "@opencode/cli": true };

for (const [name, packages] of Object.entries(PINNED)) {
  const folder = fileURLToPath(new URL(`../.tools/${name}`, import.meta.url));
  const wanted = Object.entries(packages).map(([agent, pinned]) => `${agent}@${process.argv[2] ?? pinned}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, JSON.stringify({ private: true, allowScripts }));
  const npm = (...args) => execFileSync("npm", [...args, "--prefix", folder], { stdio: "inherit" });
  npm("install", "--no-audit", "--no-fund", "--save-exact", ...wanted);
  npm("ls");
}
