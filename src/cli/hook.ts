import manifest from "../../package.json" with { type: "json" };
import { noteEvent } from "../app/live/note-event.ts";
import { noteHeard } from "../app/machine/health/heard.ts";
import { keepMonitoring } from "../app/machine/monitor-state.ts";
import { speak } from "../app/questions/brief/speak.ts";
import { type JsonObject, parseObject } from "../core/base/json/value.ts";
import { DEFAULT_HARNESS } from "../core/harness/all.ts";
import { readHookCall } from "../core/machine/hook-call.ts";
import { type Host, resolvePath } from "../io/base/host.ts";
import { firstWordAt } from "./first-word.ts";

/** For the whole event, however it trickles in. */
const INPUT_DEADLINE_MS = 1500;
const MAX_INPUT_BYTES = 16 * 1024 * 1024;
/** A read of this size has more behind it. */
const FULL_READ_BYTES = 64 * 1024;

export interface HookOutput {
  stdout?: string;
  /** With this the hook exits 2, which only a wake event takes for anything but an order to block the agent. */
  wakeWith?: string;
  /** To be called once the output has been written. */
  heard?: () => void;
}

/** Never fails. Without --brief it prints only a dialog's answer, since other output enters the conversation. */
export async function runHook(host: Host, args: string[], input: NodeJS.ReadStream): Promise<HookOutput> {
  const startedAt = host.now();
  const at = args.indexOf("--ledger");
  const named =
    at < 0 ? args.find((arg) => arg.startsWith("--ledger="))?.slice("--ledger=".length) : args[at + 1];
  const ledger = named && resolvePath(host, named);
  const harness = (args[firstWordAt(args)] ?? DEFAULT_HARNESS).toLowerCase();
  // `doctor` runs the installed line with this variable, since silence would prove nothing.
  if (host.variables.SESSLEDGER_PROBE) {
    return { stdout: `${JSON.stringify({ version: manifest.version, harness, ledger })}\n` };
  }
  const payload = await readPayload(input);
  const call = payload && readHookCall(harness, payload);
  if (!call || args.includes("--dry-run")) return {};
  if (call.kind !== "wake") noteHeard(host, harness);
  const noSync = args.includes("--no-sync");
  const findRoot = async () =>
    ledger ?? (await import("../app/ledger/location.ts")).locateLedger(host, undefined);
  if (call.kind === "turnEnd" || call.kind === "dialog") {
    keepMonitoring({ host, root: await findRoot(), delivery: noSync ? "offline" : undefined });
    if (call.kind === "turnEnd") return {};
    const reply = await (await import("../app/live/waits/held-dialogs.ts")).holdDialog(host, call, payload);
    return { stdout: reply && `${JSON.stringify(reply)}\n` };
  }
  // The timer's sweep makes up for a record. A lost line has nowhere to be reported.
  if (call.only !== "speak") await noteEvent(host, call, { ledger, noSync }).catch(() => {});
  // A subagent would take news that is meant for its session.
  if (!args.includes("--brief") || payload.agent_id || call.only === "note") return {};
  const { reply, ...speech } = await speak(host, await findRoot(), call, startedAt);
  return { stdout: reply && `${JSON.stringify(reply)}\n`, ...speech };
}

/** Goes on as soon as the JSON is whole, because a harness may leave standard input open. */
function readPayload(input: NodeJS.ReadStream): Promise<JsonObject | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const parsed = () =>
      length > MAX_INPUT_BYTES ? undefined : parseObject(Buffer.concat(chunks).toString());
    const finish = (payload = parsed()): void => {
      clearTimeout(timer);
      input.destroy();
      resolve(payload);
    };
    // On a busy machine the timer can be due before input that has long been waiting is read.
    const timer = setTimeout(() => setImmediate(finish), INPUT_DEADLINE_MS);
    input.on("end", finish).on("error", () => finish());
    input.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      const mayBeWhole = chunk.length < FULL_READ_BYTES && chunks[0]?.includes("{") && chunk.includes("}");
      const payload = mayBeWhole ? parsed() : undefined;
      if (payload || length > MAX_INPUT_BYTES) finish(payload);
    });
  });
}
