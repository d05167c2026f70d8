// A stand-in for Claude Code or Codex. It draws an input box, keeps a registry file, fires hooks and obeys /exit.
// STAND_IN holds its settings as JSON. Every key that it receives is appended to `keys`. At SIGUSR2 it fires the event
// that stands beside `ready`, and goes on while that hook runs.
const { execFileSync, spawn } = require("node:child_process");
const { appendFileSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } = require("node:fs");

const {
  id,
  registry,
  status = "idle",
  name,
  hook,
  events = [],
  transcript,
  holdsOpen,
  draft = "",
  footer = "",
  keys,
  ready,
} = JSON.parse(process.env.STAND_IN);
const entry = `${registry}/${process.pid}.json`;
let typed = draft;

function fire(event) {
  const input = JSON.stringify({ session_id: id, cwd: process.cwd(), transcript_path: transcript, ...event });
  if (hook) execFileSync("sh", ["-c", hook], { input });
}

process.on("SIGUSR2", () => {
  const { event, result } = JSON.parse(readFileSync(`${ready}.event`, "utf8"));
  rmSync(`${ready}.event`);
  const [child, output] = [spawn("sh", ["-c", hook]), { stdout: "", stderr: "" }];
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (output[stream] += text));
  child.stdin.end(
    JSON.stringify({ session_id: id, cwd: process.cwd(), transcript_path: transcript, ...event }),
  );
  child.on("close", (code) => writeFileSync(result, JSON.stringify({ status: code, ...output })));
});

function draw() {
  const rule = "─".repeat(20);
  process.stdout.write(
    `\x1b[2J\x1b[H${footer}\r\n${rule}\r\n❯ ${typed || '\x1b[2mTry "fix the tests"\x1b[22m'}\r\n${rule}\r\n  ? for shortcuts`,
  );
}

if (registry) {
  mkdirSync(registry, { recursive: true });
  writeFileSync(entry, JSON.stringify({ pid: process.pid, sessionId: id, cwd: process.cwd(), status, name }));
}
if (holdsOpen) openSync(transcript, "r");
events.forEach(fire);
process.stdin.setRawMode?.(true);
process.stdin.setEncoding("utf8").on("data", (text) => {
  appendFileSync(keys, text);
  typed += text;
  if (typed !== "/exit\r") return draw();
  fire({ hook_event_name: "SessionEnd", reason: "prompt_input_exit" });
  rmSync(entry, { force: true });
  process.stdout.write(`\r\nResume this session with:\r\nclaude --resume ${id}\r\n`);
  process.exit(0);
});
draw();
writeFileSync(ready, String(process.pid));
