import { join } from "node:path";
import { startFaultForge } from "./fault-forge.js";
import { DIST, pathOf, sandbox, start, uuid } from "./sandbox.js";

const ZEROS = "0".repeat(40);

/** A ledger edited with plain git, its remote, a fault forge, and the built Action run in depth-1 checkouts. */
export async function actionRig() {
  const box = sandbox();
  const forge = await startFaultForge();
  const remote = box.remote();
  remote.git("config", "uploadpack.allowAnySHA1InWant", "true");
  box.git("init", "-q", "-b", "main", "work");
  const work = box.folder("work");
  work.write("sessledger.json", {});
  let [runs, before, after] = [0, ZEROS, ZEROS];

  const put = (n, fields = {}) =>
    work.write(pathOf(uuid(n), fields.do_not_close ? "ONGOING-" : ""), {
      session_id: uuid(n),
      status: "in_progress",
      date: "2026-01-05",
      ...fields,
    });
  const push = (message, ...flags) => {
    if (work.git("status", "--porcelain")) work.commitAll(message);
    work.git("push", "-q", ...flags, remote.dir, "HEAD:refs/heads/main");
    [before, after] = [after, work.git("rev-parse", "HEAD")];
  };

  async function run({
    event = "push",
    inputs = {},
    payload = {},
    branch = "main",
    env = {},
    dist = DIST,
  } = {}) {
    const name = `run-${++runs}`;
    box.git("clone", "-q", "--depth=1", "--branch", branch, `file://${remote.dir}`, name);
    forge.requests.length = 0;
    const given = { token: "workflow-token", "link-token": "link-token", ...inputs };
    const { status, stdout, stderr } = await start(process.execPath, [join(dist, "action.js")], {
      cwd: box.at(name),
      env: {
        ...box.env,
        ...Object.fromEntries(
          Object.entries(given).map(([key, value]) => [`INPUT_${key.toUpperCase()}`, value]),
        ),
        GITHUB_API_URL: forge.url,
        GITHUB_SERVER_URL: "https://github.com",
        GITHUB_REPOSITORY: "acme/ledger",
        GITHUB_EVENT_NAME: event,
        GITHUB_REF: `refs/heads/${branch}`,
        GITHUB_RUN_ID: String(runs),
        GITHUB_EVENT_PATH: box.write(`${name}.json`, {
          before: event === "push" ? before : undefined,
          repository: { default_branch: "main", private: true },
          ...payload,
        }),
        GITHUB_OUTPUT: box.write(`${name}.out`, ""),
        GITHUB_STEP_SUMMARY: box.write(`${name}.md`, ""),
        SESSLEDGER_WRITE_GAP_MS: "1",
        ...env,
      },
    });
    const outputs = Object.fromEntries(
      [...box.read(`${name}.out`).matchAll(/^(\S+)<<(\S+)\n([^]*?)\n\2$/gm)].map(([, key, , value]) => [
        key,
        value,
      ]),
    );
    return { status, log: stdout + stderr, summary: box.read(`${name}.md`), outputs };
  }

  /** Makes a pull request from `change`, and runs the Action on its merge commit, as GitHub does. */
  async function review(change, options = {}) {
    const base = work.git("rev-parse", "main");
    work.git("switch", "-q", "--detach", "main");
    change();
    work.commitAll(options.message);
    const head = work.git("rev-parse", "HEAD");
    const merge = work.git("commit-tree", "-p", base, "-p", head, "-m", "merge", "HEAD^{tree}");
    work.git("push", "-q", "-f", remote.dir, `${merge}:refs/heads/merge`);
    work.git("switch", "-q", "main");
    const payload = {
      pull_request: { number: 5, base: { sha: base }, head: { sha: head } },
      ...options.payload,
    };
    return { head, ...(await run({ event: "pull_request", branch: "merge", ...options, payload })) };
  }

  return {
    box,
    forge,
    remote,
    work,
    put,
    push,
    run,
    review,
    tracking: () => forge.issuesOf("acme/ledger").filter(({ title }) => title === "Session ledger audit"),
  };
}
