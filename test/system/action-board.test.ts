import { expect, it } from "vitest";
import { ago, boardOf, onBoard, putBoard } from "../support/boards.js";
import { askingRig, isObeyed, STRANGER } from "../support/phone.js";
import { pathOf, uuid } from "../support/sandbox.js";

const WAITING = onBoard(1, "build", {
  title: "Rename the zebra",
  state: "waiting",
  since: ago(12),
  waits_on: { kind: "question", text: "Which zebra?" },
});
const dead = (count, minutes) =>
  Array.from({ length: count }, (_, n) =>
    onBoard(n + 100, `s${n}`, { state: "died", since: ago(minutes), title: `Zebra ${n}` }),
  );

async function rigWithBoard(fields) {
  const rig = await askingRig(fields);
  rig.work.write("sessledger.json", { owners: ["owner"], recap: "words" });
  rig.push();
  putBoard(rig.remote, "desk", boardOf("desk", [WAITING]));
  return rig;
}

it("answers /status once and only to a writer, and takes a removed session out of every post", async () => {
  const { remote, work, say, onComment, replies, elsewhere, questions, tracking, run, push, actionCommits } =
    await rigWithBoard();
  putBoard(remote, "torn", "{");
  say("/status", { on: elsewhere, by: STRANGER });
  const asked = say("/status", { on: elsewhere });
  for (const _ of ["once", "again"]) expect((await onComment()).status).toBe(0);
  expect(replies(elsewhere)).toHaveLength(1);
  expect(replies(elsewhere)[0]).toContain(
    `- \`build\` Rename the zebra<br>question: Which zebra?<br>[Answer H1](https://github.com/acme/ledger/issues/${questions()[0].number}) · waiting 12m · [\`00000001\`]`,
  );
  expect(replies(elsewhere)[0]).toContain("The board torn is passed over");
  expect(isObeyed(asked)).toBe(true);
  expect(actionCommits()).toEqual([]);

  putBoard(
    remote,
    "desk",
    boardOf("desk", [{ ...WAITING, waits_on: { kind: "error", text: "No zebra left" } }]),
  );
  await run();
  expect(tracking()[0].body.split("\n")[2]).toMatch(/^### Machines at /);
  expect(replies(tracking()[0])).toEqual([
    expect.stringMatching(/^@owner 1 session stopped on an error on `desk`.*No zebra left/s),
  ]);

  work.git("rm", "-q", pathOf(uuid(1)));
  work.write(`removed/${uuid(1)}.txt`, "");
  push(`remove\n\nRemoves: ${uuid(1)}`);
  await run();
  expect(JSON.stringify([tracking(), elsewhere])).not.toMatch(/zebra|`build`/);
});

it("shows no word of a conversation in a public ledger", async () => {
  const { say, onComment, replies, elsewhere } = await rigWithBoard();
  say("/status", { on: elsewhere });
  await onComment({ payload: { repository: { default_branch: "main", private: false } } });
  expect(replies(elsewhere)[0]).toContain("- `build`<br>question<br>");
});

it("mentions 70 deaths once, also after a run that could not post, and a silent machine once", async () => {
  const { remote, forge, run, tracking, replies } = await rigWithBoard();
  await run();
  putBoard(remote, "desk", boardOf("desk", dead(70, 26 * 60), { at: ago(23 * 60) }));
  forge.fault = ({ method, path }) =>
    method === "POST" && path.endsWith("/comments") ? [403, { message: "No" }] : undefined;
  expect((await run()).log).toContain("Trouble on a machine could not be told");
  forge.fault = () => undefined;
  for (const event of ["push", "schedule"]) await run({ event });
  const firstLines = () =>
    replies(tracking()[0])
      .map((body) => body.split("\n")[0])
      .filter((line) => !line.includes("overdue"));
  expect(firstLines()).toEqual(["@owner 70 sessions died on `desk`."]);
  expect(tracking()[0].state).toBe("open");

  putBoard(remote, "desk", boardOf("desk", dead(70, 26 * 60), { at: ago(25 * 60) }));
  for (const _ of ["once", "again"]) await run({ event: "schedule" });
  expect(firstLines().slice(1)).toEqual(["@owner `desk` has been silent for 1d, with 70 sessions open."]);
});

it("notes on the session in the pane, names both of a tie, and writes an audit for a phone", async () => {
  const { remote, put, push, say, onComment, replies, elsewhere, stored, run, tracking, questions } =
    await rigWithBoard({
      tmux_session_name: "build",
      host: "desk",
      title: "Fix `npm run build`",
    });
  put(2, {
    tmux_session_name: "build",
    host: "desk",
    do_not_close: true,
    last_activity_at: ago(30 * 24 * 60),
  });
  push();
  putBoard(remote, "desk", boardOf("desk", [onBoard(2, "build")]));
  say("/note build First", { on: elsewhere });
  await onComment();
  expect(remote.git("show", `main:${pathOf(uuid(2), "ONGOING-")}`)).toContain("First");

  await run({ event: "schedule" });
  const audit = tracking()[0]
    .body.split("### Audit")[1]
    .replace(/\]\(\S+\.json\)/g, "]");
  expect(audit).toContain(
    "- `build` · Fix `npm run build` · [`00000001`]\n  - overdue · held · no longer runs on desk",
  );
  expect(audit).toContain(
    `Decide: H1 Which database? · (1) Postgres (2) SQLite · [Answer](https://github.com/acme/ledger/issues/${questions()[0].number})`,
  );
  expect(audit).toContain("ONGOING · still runs in `desk:build`");
  expect(audit).not.toContain(uuid(2));

  putBoard(remote, "laptop", boardOf("laptop", [onBoard(1, "build")]));
  say("/note build Second", { on: elsewhere });
  say("/note laptop:build Third", { on: elsewhere });
  await onComment();
  expect(replies(elsewhere)).toEqual([expect.stringMatching(/in `desk:build`.* in `laptop:build`/)]);
  expect(stored(1).observations).toMatchObject([{ what: "Third" }]);
});
