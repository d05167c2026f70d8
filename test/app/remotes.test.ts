import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { forgeOf, upstreamOf } from "../../src/app/ledger/remote/upstream.ts";
import { apiUrlOf } from "../../src/io/forge/pulls.ts";
import { tokenFor } from "../../src/io/git/tokens.ts";
import { clones, pathOf, sandbox, uuid } from "../support/sandbox.js";

describe("the forge behind a remote", () => {
  const ALIASES = {
    work: "ssh.github.com",
    "github.com-lab": "git.lab.example",
    "git.corp.example": "10.0.0.5",
    "tenant.work": "octo.ghe.com",
  };

  it.each([
    ["git@github.com-work:acme/l", "github.com"],
    ["ssh://git@ssh.github.com:443/acme/l.git", "github.com"],
    ["git@GitHub.com:acme/l.git", "github.com"],
    ["https://www.github.com/acme/l", "github.com"],
    ["work:acme/l", "github.com"],
    ["gh:acme/l", "github.com"],
    ["git@github.com-lab:acme/l", "git.lab.example"],
    ["git@git.corp.example:acme/l", "git.corp.example"],
    ["git@github.com-x.other.example:acme/l", "github.com-x.other.example"],
    ["octo@octo.ghe.com:acme/l.git", "octo.ghe.com"],
    ["git@tenant.work:acme/l.git", "octo.ghe.com"],
  ])("%s is on %s", (url, site) => {
    const box = sandbox();
    box.write(
      "home/.ssh/config",
      Object.entries(ALIASES)
        .map(([alias, real]) => `Host ${alias}\n  HostName ${real}\n`)
        .join(""),
    );
    const config = new Map([
      ["remote.origin.url", url],
      ["url.git@github.com:.insteadof", "gh:"],
    ]);
    const forge = forgeOf(upstreamOf({ config, host: { home: box.env.HOME, variables: box.env } }, "main"));
    expect(forge).toEqual({ server: `https://${site}`, repo: "acme/l" });
    expect(tokenFor({ GH_TOKEN: "t" }, forge.server)?.value).toBe(site === "github.com" ? "t" : undefined);
  });

  it("has its API on a host of its own at ghe.com", async () => {
    expect(await apiUrlOf("https://octo.ghe.com")).toBe("https://api.octo.ghe.com");
    const variables = { GH_TOKEN: "t", GITHUB_API_URL: "https://api.octo.ghe.com" };
    expect(tokenFor(variables, "https://octo.ghe.com")?.value).toBe("t");
    expect(tokenFor(variables, "https://other.ghe.com")).toBeUndefined();
  });
});

describe("a push that breaks a rule of the repository", () => {
  const LINK =
    "https://github.com/acme/l/security/secret-scanning/unblock-secret/2hQx7LmZp0Rt5VbN8cKd3WfYs1J";

  async function refusing(report) {
    const {
      remote,
      ledgers: [ledger],
    } = await clones(1);
    remote.write(
      "report",
      `error: GH013: Repository rule violations found for refs/heads/main.\n${report}\n`,
    );
    remote.script(
      "hooks/pre-receive",
      'read old new ref\nif git log -p "$old..$new" | grep -q pelican; then cat report >&2; exit 1; fi',
    );
    await ledger.record(uuid(1), { title: "Uses pelican" });
    await ledger.record(uuid(2), { title: "Harmless" });
    return { remote, ledger };
  }

  it("names the secret's place, and its remedy delivers every record", async () => {
    const { remote, ledger } = await refusing(
      `- GITHUB PUSH PROTECTION\n  ——————\n    - Push cannot contain secrets\n${"    (?) Learn more\n".repeat(40)}      —— Bird Key ——————\n       locations:\n         - commit: ${"a".repeat(40)}\n           path: ${pathOf(uuid(1))}:4\n\n       ${LINK}`,
    );
    const { error } = await ledger.run(["sync"]);
    expect(error.message).toBe(
      `The remote's secret scanning refused the push: Bird Key · path: ${pathOf(uuid(1))}:4 · ${LINK}`,
    );
    expect((await ledger.run(["sync"])).status).not.toBe(0);

    ledger.edit(pathOf(uuid(1)), { title: "Uses a key" });
    ledger.git("config", "user.name", "Owner");
    ledger.git("config", "user.email", "owner@example.com");
    const env = { PATH: process.env.PATH, HOME: ledger.dir };
    execFileSync("sh", ["-c", /`(git reset[^`]+)`/.exec(error.hint)[1]], { cwd: ledger.dir, env });
    await ledger.sync();
    expect([1, 2].map((n) => remote.stored(uuid(n)).title)).toEqual(["Uses a key", "Harmless"]);
  });

  it("keeps the advice on branch rules for any other rule", async () => {
    const { ledger } = await refusing("- Changes must be made through a pull request.");
    expect((await ledger.run(["sync"])).error.hint).toContain("a bypass in the branch's rules");
  });
});
