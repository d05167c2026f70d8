import { describe, expect, it } from "vitest";
import { applyFacts, knownRepo } from "../../src/core/record/facts/apply-facts.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { threadsOf } from "../../src/core/record/session/threads.ts";
import { claimIn, mainSubjects, requestIn } from "../../src/core/text/gist.ts";
import { factsOf } from "../support/facts.js";
import { madeUpToken, uuid } from "../support/sandbox.js";
import { claudeLines, second } from "../support/transcripts.js";

const FOLDER = "/gone/shop/.worktrees/2";
const { prompt, reply, shell, call, line } = claudeLines(FOLDER);
const told = (...lines) => factsOf([prompt("Round the total"), ...lines, reply("Ok.")]);
const edit = (from = 0) => call("Edit", { file_path: `${FOLDER}/total.ts` }, "", { from });
const commit = (hash, subject, flags = "", from = 1) =>
  shell(`git commit ${flags} -m x`, `[round ${hash}] ${subject}`, { from });
const opened = shell('gh pr create --title "Round totals to cents"', "https://github.com/acme/shop/pull/7");

describe("the repository of a folder that has gone", () => {
  const pushed = (repo, command = "git push origin") => shell(command, `To github.com:${repo}.git`);
  it.each([
    ["a push", [pushed("acme/shop")], "acme/shop"],
    ["a pull request", [opened], "acme/shop"],
    ["origin, before a push to a fork", [pushed("me/shop", "git push"), pushed("acme/shop")], "acme/shop"],
    ["the tests of a Go module", [shell("make test", "ok  \tgithub.com/acme/shop/cart\t0.1s")], "acme/shop"],
    ["the tests of a dependency", [shell("go test github.com/x/y", "ok  \tgithub.com/x/y\t0.1s")], undefined],
    ["a push to another remote", [pushed("me/shop", "git push fork")], undefined],
    ["a push from another folder", [pushed("acme/lib", "cd /gone/lib && git push origin")], undefined],
    ["a question about a dependency", [shell("gh api repos/x/y/pulls/3", "{}")], undefined],
    ["an address in a file", [shell("cat go.mod", "require github.com/x/y v1.0.0")], undefined],
    ["signs that disagree", [pushed("acme/shop"), pushed("acme/lib")], undefined],
  ])("from %s", (_, lines, repo) => {
    expect(told(...lines).guessed_repo).toBe(repo);
  });

  it("is never a work tree's number", () => {
    expect(told().project).toBe("shop");
  });

  it("is a guess that makes no back-link, gives way to proof, and leaves what a person wrote", () => {
    const facts = told(pushed("acme/shop"), shell("gh issue close 4", ""));
    const guessed = applyFacts({}, facts).record;
    expect(guessed.repo).toBe("acme/shop");
    expect(guessed.related).toBeUndefined();
    expect(knownRepo(guessed)).toBeUndefined();
    expect(knownRepo(applyFacts(guessed, { repo: "acme/store" }).record)).toBe("acme/store");
    expect(applyFacts({ ...guessed, repo: "acme/mine" }, facts).record.repo).toBe("acme/mine");
  });
});

describe("the outcome", () => {
  const said = [edit(), reply("All tests pass. Totals are now rounded to cents.")];
  it.each([
    ["pull-request", [...said, commit("1a2b3c4", "Round"), opened], "Round totals to cents"],
    ["commits", [...said, commit("1a2b3c4", "fix lint"), commit("2a2b3c4", "Round cents")], "Round cents"],
    [
      "reply",
      [...said, prompt("Thanks"), reply("You are most welcome today.")],
      "Totals are now rounded to cents.",
    ],
  ])("comes from the %s", (from, lines, quote) => {
    expect(factsOf([prompt("Round the total"), ...lines]).recap.outcome).toEqual({ from, quote });
  });

  it("is neither a compaction's summary nor what was said in the middle of a turn", () => {
    const summary = line("user", "Summary: the user asked for rounding.", { isCompactSummary: true });
    const aside = line("assistant", [{ type: "text", text: "The totals come from the cart." }]);
    expect(factsOf([prompt("Round"), summary, prompt("Go on"), aside, edit()]).recap.outcome).toBeUndefined();
  });

  it("is masked", () => {
    const { outcome } = factsOf([prompt("Go"), reply(`The new key is ${madeUpToken()} for now.`)]).recap;
    expect(outcome.quote).toBe("The new key is [masked github-token] for now.");
  });

  it("counts an amended commit once", () => {
    const facts = told(commit("1a2b3c4", "Round"), commit("2a2b3c4", "Round cents", "--amend"));
    expect(facts).toMatchObject({ commits: ["2a2b3c4"], branch: "round" });
    expect(applyFacts({ commits: ["1a2b3c4"] }, facts).record.commits).toEqual(["2a2b3c4"]);
  });

  it("says when edits came after the last commit", () => {
    expect(told(edit(0), commit("1a2b3c4", "Round")).recap.uncommitted).toBeUndefined();
    expect(told(commit("1a2b3c4", "Round"), edit(5)).recap.uncommitted).toBe(true);
  });

  it("has each pull request with its title and the session's part, and links none that was only read", () => {
    const read = shell("gh pr view 9 -R acme/shop", "title:\tAdd coupons\nstate:\tOPEN");
    const { recap, related } = told(read, opened, shell("gh pr view 7 -R acme/shop", ""));
    expect(recap.pull_requests).toEqual([
      { ref: "acme/shop#7", role: "opened", quote: "Round totals to cents" },
      { ref: "acme/shop#9", role: "read", quote: "Add coupons" },
    ]);
    expect(related.issues).toEqual(["acme/shop#7"]);
  });

  it.each([
    ["Perfect! Here's a summary:\n\n- **Cookies** now last a week.", "Cookies now last a week."],
    ["## What You Have Now\n\nThe cart rounds each line.", "The cart rounds each line."],
    ["0 lint issues, all tests passing.\nThe changes look good.", undefined],
    ["The new test verifies that:\n```\nthe cart is never empty\n```", undefined],
    ["Shall I round each line too?", undefined],
    ["合計を小数点以下二桁に丸めました。", "合計を小数点以下二桁に丸めました。"],
  ])("of the reply %j is %j", (text, claim) => {
    expect(claimIn(text)).toBe(claim);
  });

  it("names two commits at most, and no chore", () => {
    expect(
      mainSubjects(["Merge main", "Round", "Address PR feedback", "more fixes", "Add tax", "Ship"]),
    ).toBe("Round; Add tax");
  });
});

describe("the title", () => {
  it("is the request without its courtesies and long paths", () => {
    expect(requestIn("Hey, can you fix src/shop/cart/total.ts for me?")).toBe("Fix total.ts");
  });

  it("of a bare command gains its branch", () => {
    const typed = "<command-name>/review</command-name>";
    const lines = [prompt(typed, { gitBranch: "round" }), reply("Fine.", { gitBranch: "round" })];
    expect(factsOf(lines).title).toBe("/review on round");
  });

  it("comes from a summary line only where that is about this file", () => {
    const titleWith = (leafUuid) =>
      factsOf([
        { type: "summary", summary: "Rounding", leafUuid },
        prompt("Go"),
        reply("Ok.", { uuid: "own" }),
      ]).title;
    expect(titleWith("own")).toBe("Rounding");
    expect(titleWith("another file's")).toBe("Go");
  });
});

describe("what is left", () => {
  const interrupted = prompt("[Request interrupted by user for tool use]", { timestamp: second(9) });
  it.each([
    ["a choice", [reply("Per line or per order? Which do you want?")], "question"],
    ["a turn that was cut off", [edit(), interrupted], "interruption"],
    ["an offer", [reply("Totals are rounded. Want me to commit this?")], undefined],
    [
      "a plan that was handed on",
      [call("ExitPlanMode", { plan: "# Round" }, "", { failed: true }), interrupted],
      undefined,
    ],
  ])("after %s", (_, lines, kind) => {
    expect(factsOf([prompt("Round the total"), ...lines]).recap.stopped_on?.kind).toBe(kind);
  });
});

it("joins a thread by branch, pull request and lineage, and never by the trunk or across two branches", () => {
  const pull = (role) => ({ recap: { pull_requests: [{ ref: "acme/shop#7", role }] } });
  const sessions = [
    { branch: "round", ...pull("opened") },
    { branch: "round" },
    { branch: "main", ...pull("updated") },
    { branch: "main", derived_from: uuid(2) },
    { branch: "main", ...pull("read") },
    { branch: "tax", derived_from: uuid(1) },
  ].map((fields, at) => toSession({ record: { session_id: uuid(at + 1), ...fields } }));
  const numbers = threadsOf(sessions).map((thread) =>
    thread.sessions.map((one) => sessions.indexOf(one) + 1),
  );
  expect(numbers).toEqual([[1, 2, 3, 4], [5], [6]]);
});
