import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hostOf } from "../../src/io/base/host.ts";
import { DIST } from "./sandbox.js";

/** The Host that `dist/cli.js` would make, had it been started in `cwd` with `env`. */
export function hostFor({ cwd, env }) {
  const entry = join(DIST, "cli.js");
  return {
    ...hostOf(process, entry, false),
    cwd,
    variables: env,
    home: env.HOME,
    columns: Number(env.COLUMNS) || undefined,
    progress: () => {},
    startDetached: (args) =>
      spawn(process.execPath, [entry, ...args], { detached: true, stdio: "ignore", cwd: "/", env }).unref(),
  };
}

/** Node's options, the time zone and the private words hold for a whole process, and would reach other tests. */
function needsOwnProcess(env) {
  const config = join(env.XDG_CONFIG_HOME || join(env.HOME ?? "", ".config"), "sessledger/config.json");
  return (
    !env.HOME ||
    env.TZ !== process.env.TZ ||
    Object.keys(env).some((name) => name.startsWith("NODE_")) ||
    (existsSync(config) && readFileSync(config, "utf8").includes('"mask"'))
  );
}

let isBusy = false;

/**
 * Runs a command line from the source, and gives what a process would: status, stdout and stderr. Gives nothing for
 * one that needs a process, as does any that overlaps another: a test of writers that race is about processes.
 */
export function runInProcess(args, { cwd, env, input = "" }) {
  if (isBusy || needsOwnProcess(env)) return undefined;
  isBusy = true;
  return runCommand(hostFor({ cwd, env }), args, input).finally(() => (isBusy = false));
}

async function runCommand(host, args, input) {
  const { dispatch } = await import("../../src/cli/dispatch.ts");
  const printed = { stdout: "", stderr: "" };
  const print = async ({ stdout, stderr }) => {
    printed.stdout += typeof stdout === "string" ? stdout : [...stdout].join("");
    printed.stderr += stderr;
    return true;
  };
  const progress = (text) => (printed.stderr += `${text}\n`);
  const output = await dispatch({ ...host, progress }, args, {
    readStandardInput: async () => Buffer.from(input),
    print,
  });
  await print(output);
  return { status: output.status, ...printed };
}
