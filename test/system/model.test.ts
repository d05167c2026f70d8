import { expect, it } from "vitest";
import { answersIn, repeatedNumbers, waitingIn, wordsOf } from "../core/words-oracle.js";
import { actionRig } from "../support/action-rig.js";
import { asAgent, backupsIn, converse, placesOf } from "../support/private-session.js";
import { clones, pathOf, seeded, uuid } from "../support/sandbox.js";

const SEEDS = (process.env.SESSLEDGER_TEST_SEEDS ?? "1,2").split(",").map(Number);
const STEPS = 90;

it.each(SEEDS)(
  "random work on three clones converges, loses no text and moves no answer (seed %i)",
  async (seed) => {
    const random = seeded(seed);
    const { box, remote, ledgers } = await clones(3);
    const [acknowledged, answers] = [new Set(), []];
    // Questions that every clone has, so that one can answer what another rewords.
    for (const id of [uuid(0), uuid(1)]) {
      await ledgers[0].record(id, {
        held_decisions: ["First?", "Second?"],
        agent_proposal: { recommendation: "First" },
      });
    }
    for (const clone of ledgers) await clone.sync();

    for (let step = 0; step < STEPS; step++) {
      const [clone, id, text] = [ledgers[random(3)], uuid([0, 0, 0, 1, 2][random(5)]), `<text ${step}>`];
      const path = [pathOf(id), pathOf(id, "ONGOING-")].find(clone.has);
      const record = path ? JSON.parse(clone.read(path)) : {};
      const pick = (items = []) => items[random(items.length || 1)];
      const write = async (args, patch = {}) => {
        const { notices } = await clone.must([...args, id, "--from", "-"], { input: JSON.stringify(patch) });
        acknowledged.add(text);
        // A text may go only where the writer was told so.
        for (const notice of notices) acknowledged.delete(/which was "(.*)"/.exec(notice)?.[1]);
      };
      const byHand = (commit) => {
        if (!path) return;
        clone.edit(path, { tags: [...(record.tags ?? []), text] });
        if (commit) clone.git(...commit, path);
        acknowledged.add(text);
      };
      const reorder = () => {
        if (!path) return;
        clone.edit(path, {
          held_decisions: record.held_decisions?.toReversed(),
          next_steps: record.next_steps?.toReversed(),
        });
        if (clone.git("diff", "HEAD", "--", path)) clone.git("commit", "-q", "-m", "reorder", path);
      };
      const answer = async () => {
        const { name, question } = pick(waitingIn(record)) ?? {};
        if (!name) return;
        await clone.must(["decide", id, name, text, "--by", `owner ${step}`]);
        answers.push({ id, text, by: `owner ${step}`, words: wordsOf(question) });
      };
      const reword = (key) => {
        const decision = pick(record.held_decisions);
        return decision && write(["record"], { held_decisions: [{ id: decision.id, [key]: text }] });
      };
      const wrap = async () => {
        const texts = [text, `<text ${step} too>`];
        const next_steps = texts.map((description) => ({ title: "Follow up", description }));
        await write(["wrap", "--force", "--approve", pick(["all", "none"])], {
          next_steps,
          next: pick(record.next_steps)?.title,
        });
        acknowledged.add(texts[1]);
      };
      // A field is written at most once a machine, because a write may replace what its own machine has seen.
      const field = `own_${random(4)}`;
      const isNew = !path || !clone.read(path).includes(field);
      const actions = [
        () => write(["record", "--observe", text]),
        () => write(["record"], { held_decisions: [{ title: text }] }),
        () => write(["record"], isNew ? { [field]: text } : { failures: [text] }),
        () => write(["record", "--reopen", "--ongoing"], { next_steps: [text] }),
        () => write(["close", "--force"], { work_completed: [{ title: text }] }),
        () => write(["record"], { next_steps: [{ id: 1, title: text, done: random(2) === 0 }] }),
        () => write(["record"], { agent_proposal: { recommendation: text } }),
        () => reword("title"),
        () => reword("description"),
        ...Array(3).fill(answer),
        reorder,
        wrap,
        () => byHand(),
        () => byHand(["add"]),
        () => byHand(["commit", "-q", "-m", "by hand"]),
        () => clone.git("remote", "set-url", "origin", random(2) ? remote.dir : box.at("down")),
        ...Array(4).fill(async () => expect([0, 6]).toContain((await clone.run(["sync"])).status)),
      ];
      await actions[random(actions.length)]();
    }

    for (const clone of ledgers) {
      clone.git("remote", "set-url", "origin", remote.dir);
      if (clone.status()) clone.commitAll();
    }
    for (const clone of [...ledgers, ...ledgers]) await clone.sync();
    for (const clone of ledgers) {
      expect([clone.git("rev-parse", "HEAD^{tree}"), clone.status()]).toEqual([
        remote.git("rev-parse", "main^{tree}"),
        "",
      ]);
    }
    expect((await ledgers[0].run(["check"])).data.errors).toBe(0);
    const everything = remote.git("grep", "-h", "<text", "main", "--", "sessions");
    expect([...acknowledged].filter((text) => !everything.includes(text))).toEqual([]);

    const [clone] = ledgers;
    for (const id of [0, 1, 2]
      .map(uuid)
      .filter((one) => [pathOf(one), pathOf(one, "ONGOING-")].some(clone.has))) {
      // An answer that lost a merge comes back when its conflict is taken.
      const { conflicts } = (await clone.must(["settle", id])).data;
      for (const { number } of conflicts.filter(({ pointer }) => pointer.endsWith("/answer")).toReversed()) {
        await clone.must(["settle", id, String(number), "--take"]);
      }
      const record = JSON.parse(clone.read([pathOf(id), pathOf(id, "ONGOING-")].find(clone.has)));
      const byText = (a, b) => a.text.localeCompare(b.text);
      expect(
        answersIn(record)
          .map((one) => ({ id, ...one }))
          .sort(byText),
      ).toEqual(answers.filter((one) => one.id === id).sort(byText));
      expect(repeatedNumbers(record)).toEqual([]);
    }
  },
);

it.each(SEEDS)(
  "what three clones remove and purge at random is found nowhere, and nothing else is lost (seed %i)",
  async (seed) => {
    const random = seeded(seed);
    const { box, remote, forge, run: runAction } = await actionRig();
    const ledgers = [0, 1, 2].map((at) => box.ledger(`clone-${at}`));
    for (const clone of ledgers) {
      await clone.must(["init", "--remote", remote.dir, "--owner", "owner"], {
        env: { SESSLEDGER_SYNC: "" },
      });
    }
    let before = "0".repeat(40);
    const tellAction = async () => {
      expect(await runAction({ payload: { before } })).toMatchObject({ status: 0 });
      before = remote.git("rev-parse", "main");
    };
    const issues = () => JSON.stringify(forge.issuesOf("acme/ledger"));
    const ids = [1, 2, 3, 4, 5].map(uuid);
    const saidIn = (id) => `plumtart${ids.indexOf(id)}`;
    const named = new Set();
    // Each clone is a machine with a state folder of its own. All can read every transcript.
    const machines = ledgers.map((clone, at) => {
      const state = `state-${at}`;
      for (const id of ids) converse(box, id, "/srv/app", { said: saidIn(id), state });
      const run = async (args, { env } = {}) => {
        const reply = await clone.run(args, { env: { ...env, XDG_STATE_HOME: box.at(state) } });
        for (const backup of backupsIn(reply.notices)) named.add(backup);
        expect({ args, ...reply }).not.toMatchObject({ status: expect.toBeOneOf([1, 2, 70]) });
        return reply;
      };
      const sync = async () => {
        const reply = await run(["sync"]);
        return reply.status === 0 ? reply : run(["sync", "--rewritten", "accept"]);
      };
      // A watch that has nothing to tell prints nothing.
      const watch = (id) =>
        box.command(["watch", id, "--seat", "one", "--timeout", "0", "--ledger", clone.dir], {
          env: { XDG_STATE_HOME: box.at(state) },
        });
      return { clone, state: box.at(state), run, sync, watch };
    });
    for (const { run, sync } of machines) {
      await run(["sweep"]);
      await sync();
    }
    for (const id of [ids[0], ids[1], ids[3]]) await machines[0].run(["ask", ".", "Go on?"], asAgent(id));
    await machines[0].sync();
    await tellAction();
    for (const id of [ids[0], ids[1], ids[3]]) expect(issues()).toContain(saidIn(id));

    const [written, removed, redacted, purged] = [new Map(), new Set(), new Set(), new Set()];
    for (let step = 0; step < 60; step++) {
      const [{ run, sync, watch }, id, text] = [machines[random(3)], ids[random(5)], `<text ${step}>`];
      // Two sessions are never removed, and one of those keeps its words.
      const [toRemove, toRedact] = [ids[random(3)], ids[random(4)]];
      const noteIn = async (set, one, args) => (await run(args)).status === 0 && set.add(one);
      const write = async (args) => (await run(args, asAgent(id))).status === 0 && written.set(text, id);
      const actions = [
        ...Array(3).fill(() => write(["record", ".", "--did", text])),
        () => write(["ask", ".", text]),
        () => run(["dismiss", "--yes"]),
        () => run(["sweep"]),
        () => run(["import", "transcripts", "--harvest"]),
        () => run(["list", saidIn(id)]),
        () => watch(id),
        () => noteIn(removed, toRemove, ["remove", toRemove]),
        () => noteIn(redacted, toRedact, ["remove", toRedact, "--words"]),
        () => noteIn(purged, toRedact, ["purge", toRedact, "--yes"]),
        ...Array(3).fill(sync),
        tellAction,
      ];
      await actions[random(actions.length)]();
    }

    const syncAll = async () => {
      for (const { sync } of [...machines, ...machines]) expect(await sync()).toMatchObject({ status: 0 });
    };
    await syncAll();
    const present = remote.git("grep", "-h", "", "main", "--", "sessions");
    for (const id of removed) expect(present).not.toContain(id);
    for (const id of [...redacted, ...purged]) expect(present).not.toContain(saidIn(id));
    expect(present).toContain(saidIn(ids[4]));
    expect([...written].filter(([text, id]) => !removed.has(id) && !present.includes(text))).toEqual([]);

    for (const id of new Set([...removed, ...redacted].filter((one) => !purged.has(one)))) {
      const { run, sync } = machines[random(3)];
      await sync();
      expect(await run(["purge", id, "--yes"])).toMatchObject({ status: 0 });
      purged.add(id);
    }
    await syncAll();
    for (const { run } of machines) await run(["sweep"]);
    await syncAll();
    remote.git("gc", "--quiet", "--prune=now");
    await tellAction();
    expect(purged.size).toBeGreaterThan(0);
    const found = (words) => [
      ...placesOf(
        words,
        [remote, ...ledgers],
        machines.map(({ state }) => state),
      ),
      ...(issues().includes(words) ? ["an issue"] : []),
    ];
    for (const id of purged) expect({ id, in: found(saidIn(id)) }).toEqual({ id, in: [] });
    for (const [text] of [...written].filter(([, id]) => removed.has(id))) {
      expect({ text, in: found(text).filter((place) => !named.has(place)) }).toEqual({ text, in: [] });
    }
    for (const { clone } of machines) {
      expect({ tree: clone.git("rev-parse", "HEAD^{tree}"), status: clone.status() }).toEqual({
        tree: remote.git("rev-parse", "main^{tree}"),
        status: "",
      });
      clone.git("fsck", "--strict");
    }
    const after = remote.git("grep", "-h", "", "main", "--", "sessions");
    expect([...written].filter(([text, id]) => !removed.has(id) && !after.includes(text))).toEqual([]);
  },
);
