import { onTestFinished } from "vitest";
import { until } from "./sandbox.js";

/** Starts a watcher, and returns once it is armed. */
export async function armWatcher(ledger, seat, ...args) {
  const run = ledger.cli(["watch", ...args, "--seat", seat, "--interval", "0.05", "--json"]);
  onTestFinished(() => void run.kill());
  await until(() => run.output.stderr.includes("watches") || run.output.stdout);
  const events = () =>
    run.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line).data);
  const next = async (number) =>
    until(() => events().length >= number).then(events, () => {
      throw new Error(`The watcher told of fewer than ${number} events:\n${run.output.stdout}`);
    });
  return { run, events, next };
}

/** All that is queued for a seat now. */
export async function queuedEvents(ledger, seat, ...args) {
  const flags = ["--seat", seat, "--once", "--timeout", "0", "--json"];
  const { status, stdout } = await ledger.cli(["watch", ...args, ...flags]);
  if (status !== 0 && status !== 4) throw new Error(`The watch ended with ${status}: ${stdout}`);
  return stdout
    .split("\n")
    .slice(0, -1)
    .flatMap((line) => JSON.parse(line).data ?? []);
}
