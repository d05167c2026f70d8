#!/usr/bin/env node
import { hostOf } from "../io/base/host.ts";
import { firstWordAt } from "./first-word.ts";
import type { HookOutput } from "./hook.ts";
import type { Output } from "./output.ts";

async function readStandardInput(limit: number): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return Buffer.concat(chunks);
}

/** Waits for each part to be taken, so that a long answer does not pile up in memory. */
async function print({ stdout, stderr }: Output): Promise<boolean> {
  let isOpen = true;
  for (const part of typeof stdout === "string" ? [stdout] : stdout) {
    isOpen = await new Promise((resolve) => process.stdout.write(part, (error) => resolve(!error)));
    if (!isOpen) break;
  }
  process.stderr.write(stderr);
  return isOpen;
}

async function runCommand(argv: string[]): Promise<void> {
  // Node warns on standard error that its own SQLite is experimental.
  process.removeAllListeners("warning");
  // A reader that has closed its pipe, such as head, has all that it wants.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const { isatty } = await import("node:tty");
  const host = hostOf(process, __filename, isatty(0) && isatty(1) && isatty(2));
  host.columns = (isatty(1) && process.stdout.columns) || Number(process.env.COLUMNS) || undefined;
  const output = await (await import("./dispatch.ts")).dispatch(host, argv, { readStandardInput, print });
  await print(output);
  // All is written and flushed, so exit at once: a natural exit first frees the heap, which takes time.
  process.stderr.write("", () => process.exit(output.status));
}

async function runHook(args: string[]): Promise<void> {
  const host = hostOf(process, __filename, false);
  // A hook exits 0 whatever goes wrong, even when an upgrade has taken its code away.
  const {
    stdout = "",
    wakeWith,
    heard,
  } = await import("./hook.ts")
    .then((hook) => hook.runHook(host, args, process.stdin))
    .catch((): HookOutput => ({}));
  // It does not wait for work that it has given up on.
  const finish = (error?: Error | null): void => {
    try {
      if (!error) heard?.();
    } finally {
      process.exit(wakeWith ? 2 : 0);
    }
  };
  if (!stdout && !wakeWith) return finish();
  const stream = wakeWith ? process.stderr : process.stdout;
  stream.on("error", () => {}).write(wakeWith ?? stdout, finish);
}

const argv = process.argv.slice(2);
const at = firstWordAt(argv);
if (argv[at] === "hook" && !argv.includes("--help")) void runHook(argv.toSpliced(at, 1));
else void runCommand(argv);
