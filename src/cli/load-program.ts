import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { digest } from "../core/base/digest.ts";
import { loadEveryLibrary } from "../io/base/library.ts";
import { readChecked, writeChecked } from "../io/base/state/cache.ts";
import { machinePath } from "../io/base/state/stores.ts";
import { firstWordAt } from "./first-word.ts";

type Wrapped = (module: { exports: unknown }, require: unknown, file: string, folder: string) => void;

/**
 * `require` for one of the programs beside `cli.js`, with V8's compiled code kept between runs: parsing and compiling
 * are a third of a command's time. The bundler puts a call of this in place of `main.ts`'s imports of them.
 * Node has such a cache of its own from 22.8 on, and this can go once that is the oldest Node.
 */
export function loadProgram(running: NodeJS.Process, file: string): unknown {
  const [bytes, args] = [readFileSync(file), running.argv.slice(2)];
  const [word = "", job] = args.slice(firstWordAt(args));
  // The background jobs run different code, so each has a cache of its own.
  const command = word === "background" ? `${word}-${job}` : word;
  // A watcher runs for days, so it loads at once all that an upgrade could take away. An MCP server does not: there
  // is one for each agent, and a library that is gone fails one call with a clear message.
  if (command === "watch") loadEveryLibrary();
  const program = basename(file, ".js");
  // V8 compares only the source's length, and would run damaged code.
  const key = `${running.version} ${createHash("sha1").update(bytes).digest("hex")}`;
  const cache = cacheFileFor(
    running,
    program === "commands" || program === command ? command : command + program,
    key,
  );
  const cachedData = cache ? readChecked(cache, key) : undefined;
  const source = `(function (module, require, __filename, __dirname) {${bytes.toString()}\n})`;
  const script = new Script(source, { filename: file, cachedData });

  const isDryRunOrHelp = args.some((arg) => ["--dry-run", "--help", "-h"].includes(arg));
  if (cache && !isDryRunOrHelp && (!cachedData || script.cachedDataRejected)) {
    // V8 compiles lazily, so only at exit does the script hold every function that the command called.
    running.once("exit", (status) => status === 0 && writeChecked(cache, key, script.createCachedData()));
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapped)(module, createRequire(file), file, dirname(file));
  return module.exports;
}

/** One for each command, release and Node, so that two which run side by side do not replace each other's. */
function cacheFileFor({ env }: NodeJS.Process, command: string, key: string): string | undefined {
  const chosen = env.SESSLEDGER_CODE_CACHE;
  if (chosen === "off" || !/^[a-z]+(?:-[a-z]+)?$/.test(command)) return undefined;
  return join(
    chosen || machinePath({ variables: env, home: homedir() }, "compiledCode"),
    `${command}-${digest(key)}`,
  );
}
