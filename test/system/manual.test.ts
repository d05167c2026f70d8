import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { machine } from "../support/machine.js";
import { describeWith } from "../support/needs.js";
import { PROJECT, start, uuid } from "../support/sandbox.js";

const read = (path) => readFileSync(join(PROJECT, path), "utf8");
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(PROJECT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

it.each(PAGES)("every link in %s leads to a file and a heading", (page) => {
  const anchors = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = [
    ...read(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g),
  ];
  const broken = links.filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(PROJECT, path)) || (anchor && !anchors(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

describeWith(["tmux"], "the README", () => {
  it("takes a new user from the install to an answered and closed record on the remote", async () => {
    const { box, agent, transcript } = machine();
    const remote = box.remote();
    box.write("home/.gitconfig", `[url "${remote.dir}"]\ninsteadOf = git@github.com:acme/ledger.git\n`);
    // The real schedulers act on the real account.
    box.script("prefix/bin/systemctl", "exit 0");
    box.script("prefix/bin/crontab", "exit 1");
    await agent("build", { id: uuid(1), transcript: transcript(uuid(1)) });
    const env = { ...box.env, PATH: `${box.at("home/.local/bin")}:${box.at("prefix/bin")}:${box.env.PATH}` };
    const [, block] = /```sh\n([^]*?)```/.exec(read("README.md"));
    const script = [
      // As from a clone. In a terminal, setup asks.
      `node dist/cli.js ${/^npx \S+ (setup .*)/m.exec(block)[1]} --yes`,
      "sessledger record --tmux build --from docs/examples/work.json",
      'sessledger decide build H1 "After the third try"',
      "sessledger close --tmux build",
      "sessledger export html ~/ledger-page",
      // This stands for the delivery that tests turn off.
      "sessledger sync",
    ].join("\n");
    expect(await start("sh", ["-ec", script], { cwd: PROJECT, env })).toMatchObject({ status: 0 });
    expect(remote.stored(uuid(1))).toMatchObject({
      status: "complete",
      held_decisions: [{ answer: { text: "After the third try" } }],
    });
    expect(box.has("home/ledger-page/index.html")).toBe(true);
    expect(box.has(`home/${/`~\/(workspace.*?)`/.exec(read("docs/start.md"))[1]}/sessledger.json`)).toBe(
      true,
    );
  });
});
