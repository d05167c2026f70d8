import { expect, it, onTestFinished } from "vitest";
import { act } from "../support/act.js";
import { ago, asMachine, boardsOn, putBoard, REFS } from "../support/boards.js";
import { startGitea } from "../support/gitea.js";
import { endProcessesOf, until } from "../support/sandbox.js";
import { claude, codex } from "./agents.js";
import { describeLive, liveMachine } from "./rig.js";

describeLive("two machines", () => {
  it("answer /status, and make one mention when one's tmux is killed, and one for its silence a day later", async () => {
    const gitea = await startGitea();
    onTestFinished(() => gitea.stop());
    const url = await gitea.createRepo("ledger");
    const [init, variables] = [["--remote", url], { SESSLEDGER_TOKEN: gitea.token, SESSLEDGER_SYNC: "" }];
    const desk = await liveMachine({ init, variables });
    const laptop = await liveMachine({
      init,
      variables: { ...variables, ...asMachine("laptop") },
      agents: [claude],
    });
    const credentials = ["-c", `http.extraheader=Authorization: token ${gitea.token}`];
    laptop.box.git(...credentials, "clone", "-q", "--mirror", url, "mirror.git");
    const mirror = laptop.box.folder("mirror.git");
    const refresh = () => mirror.git(...credentials, "fetch", "-q");
    const deskBoard = () => Object.values(boardsOn(mirror)).find(({ machine }) => machine !== "laptop");
    const jobsForTrouble = () =>
      mirror.subjects("main").filter((subject) => subject.includes("trouble")).length;
    const workflow = async (event, payload) =>
      expect(await act(desk.box, gitea, { repo: "acme/ledger", event, payload })).toMatchObject({
        status: 0,
      });
    const posts = async (kind) =>
      (await gitea.api("GET", "/repos/acme/ledger/issues/comments"))
        .map(({ body }) => body)
        .filter((body) => body.startsWith(`<!-- sessledger:${kind} `));

    await (await desk.open(claude, "build")).turn("Retry the uploads");
    await (await desk.open(codex, "docs", { folder: desk.lib })).turn("Explain the retries");
    const [done, review] = [await desk.open(claude, "done"), await laptop.open(claude, "review")];
    await review.turn("Read the diff");
    await done.turn("Before the clearing");
    await done.say("/clear");
    await done.turn("After the clearing");
    const cleared = await desk.idGiven("After the clearing");
    await desk.recorded(cleared);
    for (const { ledger } of [desk, laptop]) await ledger.must(["sweep"]);
    expect((await laptop.ledger.must(["status", "done"])).data.panes).toMatchObject([
      { session_id: cleared, evidence: "board" },
    ]);
    for (const { ledger } of [desk, laptop]) {
      expect((await ledger.cli(["show", "done"])).stdout).toContain(cleared);
    }

    await workflow("push");
    const comment = await gitea.api("POST", "/repos/acme/ledger/issues/1/comments", {
      body: "/note done Seen on the phone\n/status",
    });
    await workflow("issue_comment", { comment: { user: { type: "User" }, id: comment.id } });
    const [status] = await posts("status");
    for (const name of ["build", "docs", "done", "review", "laptop"]) expect(status).toContain(`\`${name}\``);
    await desk.ledger.sync();
    expect(desk.stored(cleared).observations).toMatchObject([{ what: "Seen on the phone" }]);

    await done.say("/exit");
    await done.isLeft();
    await desk.killTmux();
    // Nobody runs a command: the sweep of a hook pushes the board once its two minutes are up.
    await until(async () => {
      await new Promise((resolve) => setTimeout(resolve, 3000));
      refresh();
      return jobsForTrouble() > 0;
    }, 6);
    expect(
      deskBoard()
        .sessions.map(({ pane, state }) => `${pane} ${state}`)
        .sort(),
    ).toEqual(["build:0.0 died", "docs:0.0 died"]);
    for (const _ of ["once", "again"]) await workflow("push");
    expect(await posts("trouble")).toEqual([expect.stringMatching(/\n@acme 2 sessions died on /)]);

    await endProcessesOf(desk.box);
    const { ref, ...board } = deskBoard();
    const dayOld = putBoard(mirror, ref.slice(REFS.length), { ...board, at: ago(25 * 60) });
    mirror.git(...credentials, "push", "-q", url, `+${dayOld}:${ref}`);
    for (const _ of ["once", "again"]) await laptop.ledger.must(["sweep"]);
    refresh();
    expect(jobsForTrouble()).toBe(2);
    for (const event of ["push", "schedule"]) await workflow(event);
    expect((await posts("trouble")).slice(1)).toEqual([
      expect.stringMatching(/\n@acme .* has been silent for 1d, with 2 sessions open/),
    ]);
  }, 600_000);
}, ["gitea", "act", "node24"]);
