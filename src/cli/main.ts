#!/usr/bin/env node
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { hostOf } from "../io/host.ts";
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

const host = hostOf(
  process,
  fileURLToPath(new URL("..", import.meta.url)),
  isatty(0) && isatty(1) && isatty(2),
);
const argv = process.argv.slice(2);
const verbAt = argv.findIndex((arg, index) => !arg.startsWith("-") && argv[index - 1] !== "--ledger");

if (argv[verbAt] === "hook" && !argv.includes("--help")) {
  // A hook exits 0 even when an upgrade has taken its code away.
  await import("./hook.ts")
    .then(({ runHook }) => runHook(host, argv.toSpliced(verbAt, 1), process.stdin))
    .catch(() => {});
} else {
  // Node warns on standard error that its own SQLite is experimental.
  process.removeAllListeners("warning");
  // A reader that has closed its pipe, such as head, has all that it wants.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  host.columns = (isatty(1) && process.stdout.columns) || Number(process.env.COLUMNS) || undefined;
  const output = await (await import("./dispatch.ts")).dispatch(host, argv, { readStandardInput, print });
  process.exitCode = output.status;
  await print(output);
}
