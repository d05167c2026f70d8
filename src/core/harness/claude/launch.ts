import type { Flag } from "../flags.ts";
import type { Role, Variables } from "../harness.ts";

/** Some flags take a file's path, or inline JSON that often holds a server's key. This matches only a path. */
const A_FILE = /^(?!\s*[{[])/;

/** `--resume` forgets every one of these but the model and plan mode. */
export const FLAGS: Flag[] = [
  {
    names: ["--disallowedTools", "--disallowed-tools", "--tools"],
    takes: "many",
    repeat: true,
    restricts: true,
  },
  {
    names: ["--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-chrome"],
    takes: "nothing",
    repeat: true,
    restricts: true,
  },
  {
    names: ["--permission-mode"],
    takes: "one",
    repeat: true,
    restricts: /^(?:plan|default|manual|dontAsk)$/,
  },
  { names: ["--allowedTools", "--allowed-tools", "--add-dir", "--betas"], takes: "many", repeat: true },
  { names: ["--mcp-config"], takes: "many", repeat: A_FILE },
  { names: ["--settings", "--agents"], takes: "one", repeat: A_FILE },
  {
    names: [
      "--model",
      "--fallback-model",
      "--effort",
      "--agent",
      "--setting-sources",
      "--plugin-dir",
      "--system-prompt-file",
      "--append-system-prompt-file",
      "--autocompact",
      "--permission-prompts",
    ],
    takes: "one",
    repeat: true,
  },
  {
    names: [
      "--dangerously-skip-permissions",
      "--allow-dangerously-skip-permissions",
      "--bare",
      "--brief",
      "--chrome",
      "--ide",
      "--ax-screen-reader",
    ],
    takes: "nothing",
    repeat: true,
  },
  { names: ["--system-prompt", "--append-system-prompt", "--plugin-url"], takes: "one" },
];

/** How a prompt reached it. `claude -p` and `echo … | claude` are `sdk-cli`, and programs on the SDK have their own. */
export function promptedBy(entrypoint: string | undefined): "person" | "program" | "script" {
  return entrypoint === "sdk-cli" ? "script" : entrypoint?.startsWith("sdk") ? "program" : "person";
}

export function roleOf(args: string[], { CLAUDE_CODE_ENTRYPOINT }: Variables): Role {
  const by = promptedBy(CLAUDE_CODE_ENTRYPOINT);
  if (["daemon", "bg-pty-host", "mcp"].includes(args[0] ?? "")) return "service";
  if (args[0] === "bg-spare" || by === "program") return "background";
  return by === "script" || args.includes("-p") || args.includes("--print") ? "headless" : "interactive";
}
