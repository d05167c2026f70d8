#!/usr/bin/env node
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { hostOf } from "../io/host.ts";
import { dispatch } from "./dispatch.ts";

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

const host = hostOf(
  process,
  fileURLToPath(new URL("..", import.meta.url)),
  isatty(0) && isatty(1) && isatty(2),
);
const { stdout, stderr, status } = await dispatch(host, process.argv.slice(2), readStandardInput);
process.exitCode = status;
// A reader that has closed its pipe, such as head, has all that it wants.
if (stdout) process.stdout.on("error", () => {}).write(stdout);
if (stderr) process.stderr.on("error", () => {}).write(stderr);
