import { expect, it } from "vitest";
import { until, uuid } from "../support/sandbox.js";
import { warmBrief } from "../support/speaking.js";
import { claude, copilot, gemini, opencode, opencode2, pi } from "./agents.js";
import { describeLive, gate, liveMachine } from "./rig.js";

const EARLIER = uuid(1);

describeLive("the other agents", () => {
  it.each([gemini, opencode, opencode2, pi, copilot])(
    "$name $release is briefed, recorded, found, told from its subagent, watched, restored and closed",
    async (agent) => {
      // Copilot CLI reads some of Claude Code's files, and must not run the hooks in them.
      const live = await liveMachine({ agents: agent === copilot ? [agent, claude] : [agent] });
      const { ledger, model, app } = live;
      await ledger.record(EARLIER, { repo: "acme/app", status: "complete", next_steps: ["Add jitter"] });
      await warmBrief(ledger);
      const recordedIds = () =>
        ledger
          .git("ls-files", "sessions")
          .split("\n")
          .map((path) => path.replace(/.*\/|\.json$/g, ""))
          .filter((id) => id !== EARLIER);
      const requestWith = (words) =>
        model.requests.find((body) => body.includes(words) && body.includes('"tools":[{'));
      // A plug-in's hooks need not hold the turn, and until they have run the pane's name is refused.
      const idOnceHeard = async () => {
        let found;
        await until(async () => typeof (found = await live.idIn("build")) === "string");
        return found;
      };

      const pane = await live.open(agent, "build", { flags: agent.unattended });
      const held = gate();
      const firstEnd = await pane.prompt(
        "Make the uploader",
        { ...agent.write(app.at("upload.js")), after: held },
        agent.shell("git add upload.js && git commit -q -m 'Add the uploader'"),
      );
      await until(() => recordedIds().length > 0 && requestWith("Make the uploader"));
      const [id] = recordedIds();
      expect(live.stored(id)).toMatchObject({
        harness: agent.name,
        status: "in_progress",
        cwd: app.dir,
        tmux_session_name: "build",
      });
      expect(requestWith("Make the uploader")).toContain("Add jitter");
      expect(requestWith("Make the uploader")).toMatch(/<name>sessledger<\/name>/);
      expect((await ledger.run(["send", "build", "Too early"])).status).toBe(4);
      const watcher = await live.watch("build");
      held.open();
      await pane.finishes(firstEnd);

      model.scripts.set("Write the notes", [
        agent.write(app.at("notes.md")),
        agent.shell("sessledger record . --did 'Notes by the helper'"),
        agent.subagentEnd ?? { say: "The subagent is done." },
      ]);
      const secondEnd = await pane.turn(
        "Delegate the rest",
        agent.subagent("Write the notes"),
        agent.shell("sessledger record . --did 'Uploader by the agent'"),
        ...(agent.mcp ? [agent.mcp("checkpoint", { next: ["Retry over MCP"] })] : []),
      );
      expect(await idOnceHeard()).toBe(id);
      const { record } = (await ledger.must(["record", "--tmux", "build", "--dry-run"])).data;
      expect(record).toMatchObject({
        repo: "acme/app",
        commits: [`acme/app@${app.git("rev-parse", "--short=7", "HEAD")}`],
        work_completed: [{ title: "Notes by the helper" }, { title: "Uploader by the agent" }],
        recap: {
          prompts: [{ quote: "Make the uploader" }, { quote: "Delegate the rest" }],
          reply: { quote: secondEnd },
        },
      });
      // A headless pi is a session of its own, which nothing but its variable ties to this one.
      expect(record.files_touched.toSorted()).toEqual(
        agent === pi ? [app.at("upload.js")] : [app.at("notes.md"), app.at("upload.js")],
      );
      expect(JSON.stringify(record.next_steps ?? []).includes("Retry over MCP")).toBe(
        agent.mcp !== undefined,
      );

      await ledger.must(["snapshot"]);
      await pane.kill();
      expect(await watcher.next(3)).toMatchObject([
        { event: "idle", reply: firstEnd },
        { event: "idle", reply: secondEnd },
        { event: "died" },
      ]);
      await live.killTmux();
      expect((await ledger.must(["restore"])).data.panes).toMatchObject([
        { session_id: id, command: expect.stringMatching(`^${agent.name} ${agent.unattended} .*${id}$`) },
      ]);
      // The restored pane shows the old screen, which would pass for a ready agent.
      pane.keys("-R");
      pane.keys("Enter");
      // From here on the brief quotes the earlier prompts, and the model would play their scripts again.
      model.scripts.clear();
      await pane.isReady(agent);
      await pane.turn("After the restore");
      expect(requestWith("After the restore")).toContain("Make the uploader");
      expect(await idOnceHeard()).toBe(id);

      await pane.say(agent.anew);
      await until(async () => (await live.idIn("build")) !== id);
      await pane.isReady(agent);
      model.scripts.clear();
      await pane.turn("Something else");
      const next = await idOnceHeard();
      expect(next).not.toBe(id);
      model.scripts.clear();
      model.scripts.set("Nobody attends this", [{ say: "Done alone." }]);
      expect((await live.run(agent.headless("Nobody attends this"))).stdout).toContain("Done alone.");
      expect((await ledger.must(["close", "--tmux", "build", "--exit"])).data).toMatchObject({
        session_id: next,
        exit: { gone: true },
      });
      await ledger.must(["sweep"]);
      expect(new Set(recordedIds())).toEqual(new Set([id, next]));
      expect(live.stored(id).status).toBe("unreviewed");
    },
    360_000,
  );
});
