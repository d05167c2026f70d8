import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeWith, FOUND } from "../support/needs.js";
import { DIST, pathOf, sandbox, start, until, uuid } from "../support/sandbox.js";
import { claudeLines, jsonl } from "../support/transcripts.js";

// This runs as process 1 of its own mount and process namespaces. It hides every crontab of the machine, and gives root
// the test's home. cron gets a time zone in which the next quarter of an hour is seconds away, so that the installed
// line fires as it is. A loaded machine may miss that moment, and then gets another.
const SCRIPT = `
for folder in /var/spool/cron /etc/cron.d /etc/pam.d /run; do mount -t tmpfs none $folder; done
mkdir -m 700 /var/spool/cron/crontabs
mount --bind empty /etc/crontab
mount --bind passwd /etc/passwd
printf '%s required pam_permit.so\\n' auth account session > /etc/pam.d/cron

echo '0 3 31 2 * mine' | crontab -
"$@" setup --yes --timer cron > setup.txt
crontab -l > crontab.txt
"$@" doctor --json > before.json || true
until [ -e delivered ]; do
  ahead=$(( 900 - ($(date +%s) + 3) % 900 ))
  TZ=TEST-0:$(( ahead / 60 )):$(( ahead % 60 )) cron -f &
  for tick in $(seq 100); do [ -e delivered ] || sleep 0.2; done
  kill $!
  wait $! || true
done
until grep -q timerAt "$HOME/.local/state/sessledger/health.json"; do sleep 0.2; done
"$@" doctor --json > after.json || true
"$@" setup --undo --yes > undo.txt
crontab -l > undone.txt
`;

describeWith(["cron", "namespace"], "under a real cron", () => {
  // cron sets a job's groups, which a user namespace forbids.
  it.runIf(process.getuid() === 0)("the timer fires, records a session and pushes it", async () => {
    const box = sandbox({ SESSLEDGER_SYNC: "" });
    const [ledger, remote] = [box.ledger("my 100% $ledger's"), box.remote()];
    await ledger.must(["init", "--remote", remote.dir]);
    box.write("empty", "");
    box.write("passwd", `root:x:0:0:root:${box.env.HOME}:/bin/sh\n`);
    const lines = claudeLines(box.root);
    const binding = {
      at: new Date(Date.now() + 600_000).toISOString(),
      event: "session.end",
      session_id: uuid(1),
      transcript_path: box.write(lines.path, jsonl([lines.prompt("Go"), lines.reply("Gone")])),
    };
    const env = {
      ...box.env,
      PATH: `${box.env.PATH}:${dirname(FOUND.cron)}`,
      SESSLEDGER_DIR: ledger.dir,
      SESSLEDGER_BINDINGS: box.write("bindings.jsonl", jsonl([binding])),
    };
    const namespaces = ["--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
    const script = ["sh", "-ec", SCRIPT, "sh", process.execPath, join(DIST, "cli.js")];
    const running = start("unshare", [...namespaces, ...script], { cwd: box.root, env });
    onTestFinished(() => void running.kill());
    let hasEnded = false;
    void running.then(() => (hasEnded = true));
    await until(() => hasEnded || remote.git("ls-tree", "-r", "main").includes(pathOf(uuid(1))), 200);
    box.write("delivered", "");
    expect(await running).toMatchObject({ status: 0 });

    expect(box.read("crontab.txt")).toMatch(/^0 3 31 2 \* mine\n\*\/15 \* \* \* \* .* # sessledger\n$/);
    expect(remote.stored(uuid(1))).toMatchObject({ title: "Go", status: "unreviewed" });
    const [before, after] = ["before.json", "after.json"].map((file) => JSON.parse(box.read(file)).data);
    const timerIn = ({ checks }) => checks.find(({ link }) => link === "timer").detail;
    expect(before.broken).toEqual(["timer"]);
    expect(timerIn(before)).toContain("no cron is running");
    expect(after.broken).toEqual([]);
    expect(timerIn(after)).toContain("last fired");
    expect(box.read("undone.txt")).toBe("0 3 31 2 * mine\n");
  });
});
