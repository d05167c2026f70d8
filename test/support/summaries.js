// Sessions for `summarise`, and a stand-in for the program that it asks.
import { sandbox, uuid } from "./sandbox.js";
import { claudeLines, jsonl } from "./transcripts.js";

export const SUMMARY = { title: "Slow uploads", outcome: "The proxy buffers each body." };
export const CONFIG = "home/.config/sessledger/config.json";

/** Imports a session that has just ended, of one prompt and its reply. */
export async function endedSession({ box, ledger }, n, { prompt = `Why is upload ${n} slow?`, cwd } = {}) {
  const lines = claudeLines(cwd ?? box.at("home/app"), uuid(n));
  const at = { timestamp: new Date(Date.now() - 3_600_000 + n * 1000).toISOString() };
  const path = box.write(lines.path, jsonl([lines.prompt(prompt, at), lines.reply("It is the proxy.", at)]));
  await ledger.must(["import", "transcripts", path]);
  return uuid(n);
}

export async function summaryMachine(variables) {
  const box = sandbox(variables);
  box.env.PATH = `${box.at("bin")}:${box.env.PATH}`;
  const ledger = box.ledger();
  await ledger.must(["init"]);
  /** The stand-in notes what it was given, and then runs `body`. */
  const agentDoes = (body) =>
    box.script(
      "bin/claude",
      `env >${box.at("variables")}; cat >${box.at("input")}; echo "$*" >>${box.at("calls")}\n${body}`,
    );
  const agentSays = (result, more) => agentDoes(`cat ${box.write("answer.json", { result, ...more })}`);
  agentSays(JSON.stringify(SUMMARY));
  const calls = () => (box.has("calls") ? box.read("calls").trimEnd().split("\n") : []);
  return { box, ledger, agentDoes, agentSays, calls };
}
