import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { machine, PROMPT, START } from "./machine.js";
import { DIST, pathOf, until, uuid } from "./sandbox.js";
import { claudeLines, jsonl } from "./transcripts.js";

/** A machine whose monitor forwards a wait as soon as it can, and stand-ins for Claude Code with all its hooks. */
export async function monitoredMachine({ config = {}, init = [], variables, atEnd } = {}) {
  const here = machine(variables, atEnd);
  const { box, ledger } = here;
  const configure = (more) =>
    box.write("home/.config/sessledger/config.json", { waits: { after_minutes: 0 }, ...config, ...more });
  configure();
  await ledger.must(["init", ...init]);
  const stored = (n) =>
    ledger.has(pathOf(uuid(n))) && ledger.read(pathOf(uuid(n))) ? ledger.stored(uuid(n)) : {};
  let lines = 0;

  async function claude(n, name = `pane-${n}`) {
    let id = uuid(n);
    const say = claudeLines(box.root, id);
    const transcriptOf = () => claudeLines(box.root, id).path;
    const stamp = (line) => ({
      ...line,
      sessionId: id,
      uuid: `line-${++lines}`,
      timestamp: new Date().toISOString(),
    });
    const append = (...more) => appendFileSync(box.at(transcriptOf()), jsonl(more.flat().map(stamp)));
    box.write(transcriptOf(), "");
    append(say.prompt("Go"));
    const hook = `${here.hookCommand("claude")} --brief`;
    const agent = await here.agent(name, { id, hook, events: [START, PROMPT], status: "busy" });
    const register = (status, waitingFor) =>
      box.edit(`home/.claude/sessions/${agent.pid}.json`, {
        sessionId: id,
        status,
        waitingFor,
        statusUpdatedAt: Date.now(),
      });
    const fire = (event) => agent.fire({ session_id: id, ...event });
    const bell = () => `home/.local/state/sessledger/inboxes/${id}/bell`;
    await until(() => stored(n).status);
    await fire({ hook_event_name: "Stop" });
    return {
      ...agent,
      say,
      append,
      register,
      fire,
      isRung: () => box.has(bell()),
      /** What the hook says that Claude Code runs when the bell rings. */
      wake: async () => (await fire({ hook_event_name: "FileChanged" })).stderr,
      async prompt(text) {
        append(say.prompt(text));
        register("busy");
        return (await fire({ ...PROMPT, prompt: text })).stdout;
      },
      endTurn(reply, ...after) {
        append(say.reply(reply), ...after);
        register("idle");
      },
      /** Shows a dialog. `ending` gives its hook's result, and `goesOn` is the person's answer in the pane. */
      async dialog(tool_name, tool_input, result = "") {
        const [call, output] = say.call(tool_name, tool_input, result);
        append(call);
        register("waiting", "permission prompt");
        const ending = await agent.begin({ hook_event_name: "PermissionRequest", tool_name, tool_input });
        const goesOn = () => [append(output), register("busy")];
        return { ending, goesOn };
      },
      async clear(next) {
        await fire({ hook_event_name: "SessionEnd", reason: "clear" });
        id = uuid(next);
        box.write(transcriptOf(), "");
        register("idle");
        await fire({ ...START, source: "clear" });
      },
    };
  }

  return {
    ...here,
    configure,
    stored,
    claude,
    /** The held decision at that place in a session's record, once it is there. */
    held: async (n, at = 0) => {
      await until(() => stored(n).held_decisions?.[at]);
      return stored(n).held_decisions[at];
    },
    /** Runs a command as a person does, in a terminal, and gives its exit status. */
    atTerminal: async (...args) => {
      const result = `status-${++lines}`;
      const command = [process.execPath, join(DIST, "cli.js"), ...args, "--ledger", ledger.dir];
      here.pane("person", ["sh", "-c", '"$@"; echo $? >"$0"', box.at(result), ...command]);
      await until(() => box.has(result) && box.read(result));
      return Number(box.read(result));
    },
  };
}
