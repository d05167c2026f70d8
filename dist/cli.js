#!/usr/bin/env node
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// src/core/base/errors.ts
function systemCode(error) {
  if (!(error instanceof Error) || !("code" in error)) return void 0;
  return typeof error.code === "string" && /^E[A-Z]+$/.test(error.code) ? error.code : void 0;
}
var LedgerError;
var init_errors = __esm({
  "src/core/base/errors.ts"() {
    "use strict";
    LedgerError = class extends Error {
      code;
      hint;
      findings;
      data;
      passing;
      constructor(code, message, { hint = "", findings = [], data: data2 = null, passing = false } = {}) {
        super(message);
        this.code = code;
        this.hint = hint;
        this.findings = findings;
        this.data = data2;
        this.passing = passing;
      }
    };
  }
});

// src/io/base/host.ts
function hostOf(running, entry, interactive) {
  const installRoot = (0, import_node_path.dirname)((0, import_node_path.dirname)(entry));
  return {
    cwd: currentFolder(running),
    variables: running.env,
    home: (0, import_node_os.homedir)(),
    // It can change under a watcher, as when a laptop joins another network.
    get hostname() {
      return (0, import_node_os.hostname)();
    },
    user: userName(running.env),
    uid: running.getuid?.(),
    pid: running.pid,
    platform: running.platform,
    nodePath: running.execPath,
    progress: (text) => void running.stderr.write(`${text}
`),
    interactive,
    installRoot,
    entry,
    now: Date.now,
    sleep: (ms) => (0, import_promises.setTimeout)(ms),
    random: Math.random,
    signal(pid, signal) {
      try {
        return running.kill(pid, signal);
      } catch (error) {
        return systemCode(error) === "EPERM";
      }
    },
    catchInterrupt() {
      const interrupt = new AbortController();
      running.once("SIGINT", () => interrupt.abort());
      return interrupt.signal;
    },
    startDetached(args) {
      const options = { detached: true, stdio: "ignore", cwd: "/" };
      (0, import_node_child_process.spawn)(running.execPath, [(0, import_node_path.join)(installRoot, "dist/cli.js"), ...args], options).on("error", () => {
      }).unref();
    }
  };
}
function currentFolder(running) {
  try {
    return running.cwd();
  } catch {
    running.chdir("/");
    return "/";
  }
}
function userName(variables) {
  try {
    return (0, import_node_os.userInfo)().username;
  } catch {
    return variables.USER || "unknown";
  }
}
function xdgFolder(host, kind) {
  const set = host.variables[`XDG_${kind}_HOME`];
  return (0, import_node_path.join)(set && (0, import_node_path.isAbsolute)(set) ? set : (0, import_node_path.join)(host.home, XDG_FOLDERS[kind]), "sessledger");
}
var import_node_child_process, import_node_os, import_node_path, import_promises, XDG_FOLDERS;
var init_host = __esm({
  "src/io/base/host.ts"() {
    "use strict";
    import_node_child_process = require("node:child_process");
    import_node_os = require("node:os");
    import_node_path = require("node:path");
    import_promises = require("node:timers/promises");
    init_errors();
    XDG_FOLDERS = { CONFIG: ".config", STATE: ".local/state", DATA: ".local/share" };
  }
});

// src/cli/first-word.ts
function firstWordAt(args) {
  return args.findIndex((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--ledger");
}
var init_first_word = __esm({
  "src/cli/first-word.ts"() {
    "use strict";
  }
});

// src/core/base/digest.ts
function digest(text) {
  return hashOf(text).toString(36);
}
function hashOf(text) {
  let hash = 2166136261;
  for (let at2 = 0; at2 < text.length; at2++) hash = Math.imul(hash ^ text.charCodeAt(at2), 16777619);
  return hash >>> 0;
}
var init_digest = __esm({
  "src/core/base/digest.ts"() {
    "use strict";
  }
});

// src/io/base/library.ts
function loadLibrary(folder) {
  try {
    if (!loaded.has(folder)) loaded.set(folder, (0, import_node_module.createRequire)(__filename)(`./lib/${folder}/index.js`));
    return loaded.get(folder);
  } catch (error) {
    if (!["MODULE_NOT_FOUND", "ENOENT"].includes(error.code ?? "")) throw error;
    throw new LedgerError(
      "disk",
      `sessledger was upgraded or removed while this command ran, and its ${folder} is gone.`,
      { hint: "Start the command again. If this repeats, install sessledger again." }
    );
  }
}
function loadEveryLibrary() {
  for (const folder of (0, import_node_fs.readdirSync)((0, import_node_path2.join)((0, import_node_path2.dirname)(__filename), "lib"))) {
    if (!folder.startsWith(".")) loadLibrary(folder);
  }
}
var import_node_fs, import_node_module, import_node_path2, loaded;
var init_library = __esm({
  "src/io/base/library.ts"() {
    "use strict";
    import_node_fs = require("node:fs");
    import_node_module = require("node:module");
    import_node_path2 = require("node:path");
    init_errors();
    loaded = /* @__PURE__ */ new Map();
  }
});

// src/io/base/files.ts
function unlessMissing(read) {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) return void 0;
    throw error;
  }
}
function attempt(read) {
  try {
    return read();
  } catch {
    return void 0;
  }
}
function statOf(path) {
  return unlessMissing(() => (0, import_node_fs2.lstatSync)(path, { throwIfNoEntry: false }));
}
function writeAtomically(path, content, options = {}) {
  const replaced = options.mode === void 0 ? statOf(options.like ?? path) : void 0;
  const { mode = replaced?.mode, durable = true, temporaryPrefix = ".sessledger-" } = options;
  const folder = (0, import_node_path3.dirname)(path);
  if ((0, import_node_fs2.mkdirSync)(folder, { recursive: true }) && durable) flush((0, import_node_path3.dirname)(folder));
  const temporary = (0, import_node_path3.join)(folder, temporaryPrefix + Math.random().toString(36).slice(2));
  try {
    (0, import_node_fs2.writeFileSync)(temporary, content, { mode, flag: "wx", flush: durable });
    if (replaced?.isFile()) {
      attempt(() => (0, import_node_fs2.chownSync)(temporary, replaced.uid, replaced.gid));
      attempt(() => (0, import_node_fs2.chmodSync)(temporary, replaced.mode));
    }
    (0, import_node_fs2.renameSync)(temporary, path);
  } catch (error) {
    (0, import_node_fs2.rmSync)(temporary, { force: true });
    throw error;
  }
  if (durable) flush(folder);
}
function flush(path) {
  const handle = unlessMissing(() => (0, import_node_fs2.openSync)(path, "r"));
  if (handle === void 0) return;
  try {
    (0, import_node_fs2.fsyncSync)(handle);
  } catch (error) {
    if (!["EINVAL", "EPERM", "ENOTSUP"].includes(systemCode(error) ?? "")) throw error;
  } finally {
    (0, import_node_fs2.closeSync)(handle);
  }
}
var import_node_fs2, import_node_path3, scratch;
var init_files = __esm({
  "src/io/base/files.ts"() {
    "use strict";
    import_node_fs2 = require("node:fs");
    import_node_path3 = require("node:path");
    init_errors();
    scratch = Buffer.alloc(0);
  }
});

// src/io/base/ownership.ts
function ownerOf(path) {
  return attempt(() => (0, import_node_fs3.statSync)(path).uid) ?? ((0, import_node_path4.dirname)(path) === path ? void 0 : ownerOf((0, import_node_path4.dirname)(path)));
}
function isRootAsGuest(path) {
  return attempt(() => (0, import_node_os2.userInfo)().uid) === 0 && ownerOf(path) !== 0;
}
var import_node_fs3, import_node_os2, import_node_path4;
var init_ownership = __esm({
  "src/io/base/ownership.ts"() {
    "use strict";
    import_node_fs3 = require("node:fs");
    import_node_os2 = require("node:os");
    import_node_path4 = require("node:path");
    init_files();
  }
});

// src/io/base/state/stores.ts
var import_node_path5, cache, data, lock, CLONE_STORES, MACHINE_STORES, machineHome, machinePath;
var init_stores = __esm({
  "src/io/base/state/stores.ts"() {
    "use strict";
    import_node_path5 = require("node:path");
    init_host();
    cache = (name, days) => ({
      name,
      kind: "cache",
      readers: "owner",
      pruned: days
    });
    data = (name, readers, pruned = "bounded") => ({
      name,
      kind: "data",
      readers,
      pruned
    });
    lock = (name, pruned = "bounded") => ({
      name,
      kind: "lock",
      readers: "anyone",
      pruned
    });
    CLONE_STORES = {
      /** A folder for each release: the catalogue's tables, the brief's shortlists, and what sweeps and imports have read. */
      caches: cache("caches", 14),
      /** The move of the branch that is under way. Whoever finds it finishes it. */
      journal: data("move.json", "anyone"),
      /** What our `index.lock` holds, to tell it from git's own. */
      indexLockText: data("index-lock-text", "anyone"),
      /** How the last sync went. */
      delivery: data("delivery.json", "owner"),
      /** Which version each hand edit started from. */
      editBases: data("unseen.json", "anyone"),
      /** The ids in `Removes:` lines, also of commits that a forced push has taken away. */
      removed: data("removed.json", "anyone"),
      /** The purges that this clone has followed. */
      purges: data("purges.json", "anyone"),
      /** The backups that no person has been told of yet. */
      untoldBackups: data("untold-backups", "anyone", 365),
      /** For each machine that uses this clone: which sessions its last board showed, and how its push went. */
      boardStates: data("boards", "owner", 90),
      /** There while a board on the remote may hold what was removed. */
      boardsOwed: data("boards-owed", "anyone"),
      /** The objects of boards, for as long as one fetch or push takes. Only a killed process leaves any. */
      passingObjects: data("passing-objects", "owner", 1),
      boardLock: lock("board.lock"),
      boardQueueLock: lock("board-queue.lock"),
      writeLock: lock("write.lock"),
      syncLock: lock("sync.lock"),
      delivererLock: lock("deliverer.lock"),
      shortlistsLock: lock("shortlists.lock")
    };
    MACHINE_STORES = {
      /** A folder for each release: the parsed binding lines, and what each export derived from the records. */
      caches: cache("caches", 14),
      /** V8's compiled code. It is here, since sandboxes often let a program write to the user's cache folder. */
      compiledCode: cache("code-cache", 30),
      /** The lines of our own hooks. The sweep drops those of sessions that ended over a year ago. */
      bindings: data("terminal_bindings.jsonl", "owner"),
      /** When `setup` first ran. Older sessions are recorded only by an import. */
      baseline: data("baseline.json", "anyone"),
      installation: data("installation.json", "anyone"),
      /** There while `setup --no-wake` holds. */
      noWake: data("no-wake", "anyone"),
      health: data("health.json", "owner"),
      /** A file for each test record that `doctor --loop` has yet to remove. */
      loopTests: data("loop-tests", "anyone", 90),
      /** For each harness, when it last called a hook. */
      heard: data("heard", "anyone"),
      /** What went wrong in the last sweep. */
      sweepReport: data("sweep.json", "owner"),
      /** The names that this machine has had. */
      hostNames: data("host-names", "anyone"),
      /** A file for each session that has had a prompt since its start. */
      prompted: data("prompted", "anyone", 90),
      /** What each session's agent has been told. Without its inbox, a session hears its answers again. */
      inboxes: data("inboxes", "anyone", 90),
      /** For each ledger, the sessions that the listener listens for. */
      waiting: data("waiting", "anyone", 90),
      /** For each session: the dialogs that its hooks hold open, and a sign that a wait of it was forwarded. */
      waits: data("waits", "owner", 30),
      /** For each ledger, the lock of its monitor and what that has failed at. */
      monitors: data("monitors", "owner", 30),
      seats: data("seats", "owner", 365),
      snapshots: data("snapshots", "owner"),
      /** The plan of a wrap that was shown, and how far an approved one has got. */
      plans: data("plans", "owner", 90),
      wraps: data("wraps", "owner", 90),
      /** Files as they were before the tool changed them, and words that a removal overruled. */
      backups: data("backups", "owner", 365),
      /** Where `wrap --harvest-only` writes its log, unless the user names a folder. */
      logs: data("logs", "owner", "never"),
      /** An empty file for each session that a model was asked about, dated when it was. */
      summariesTried: data("summaries-tried", "anyone", 365),
      /** Why the sweep's last summary failed. */
      summariesFault: data("summaries-fault.json", "owner"),
      summariesLock: lock("summaries.lock"),
      /** One for each destination. */
      exportLocks: lock("exports", 30),
      sweepLock: lock("sweep.lock"),
      sweepQueueLock: lock("sweep-queue.lock"),
      restoreLock: lock("restore.lock")
    };
    machineHome = (user) => xdgFolder(user, "STATE");
    machinePath = (user, store, ...inner) => (0, import_node_path5.join)(machineHome(user), MACHINE_STORES[store].name, ...inner);
  }
});

// src/io/base/state/cache.ts
function readChecked(path, key) {
  const bytes = attempt(() => (0, import_node_fs4.readFileSync)(path));
  const content = bytes?.subarray(CHECKSUM_LENGTH);
  return content && bytes?.toString("latin1", 0, CHECKSUM_LENGTH) === checksumOf(key, content) ? content : void 0;
}
function writeChecked(path, key, content) {
  if (isRootAsGuest((0, import_node_path6.dirname)(path))) return;
  attempt(() => {
    (0, import_node_fs4.mkdirSync)((0, import_node_path6.dirname)(path), { recursive: true });
    const bytes = Buffer.concat([Buffer.from(checksumOf(key, content)), content]);
    writeAtomically(path, bytes, { mode: 384, durable: false });
  });
}
var import_node_crypto, import_node_fs4, import_node_path6, CHECKSUM_LENGTH, checksumOf;
var init_cache = __esm({
  "src/io/base/state/cache.ts"() {
    "use strict";
    import_node_crypto = require("node:crypto");
    import_node_fs4 = require("node:fs");
    import_node_path6 = require("node:path");
    init_files();
    init_ownership();
    CHECKSUM_LENGTH = 40;
    checksumOf = (key, content) => (0, import_node_crypto.createHash)("sha1").update(`${key}\0`).update(content).digest("hex");
  }
});

// src/cli/load-program.ts
var load_program_exports = {};
__export(load_program_exports, {
  loadProgram: () => loadProgram
});
function loadProgram(running, file) {
  const [bytes, args] = [(0, import_node_fs5.readFileSync)(file), running.argv.slice(2)];
  const [word = "", job] = args.slice(firstWordAt(args));
  const command = word === "background" ? `${word}-${job}` : word;
  if (command === "watch") loadEveryLibrary();
  const program = (0, import_node_path7.basename)(file, ".js");
  const key = `${running.version} ${(0, import_node_crypto2.createHash)("sha1").update(bytes).digest("hex")}`;
  const cache2 = cacheFileFor(
    running,
    program === "commands" || program === command ? command : command + program,
    key
  );
  const cachedData = cache2 ? readChecked(cache2, key) : void 0;
  const source = `(function (module, require, __filename, __dirname) {${bytes.toString()}
})`;
  const script = new import_node_vm.Script(source, { filename: file, cachedData });
  const isDryRunOrHelp = args.some((arg) => ["--dry-run", "--help", "-h"].includes(arg));
  if (cache2 && !isDryRunOrHelp && (!cachedData || script.cachedDataRejected)) {
    running.once("exit", (status) => status === 0 && writeChecked(cache2, key, script.createCachedData()));
  }
  const module2 = { exports: {} };
  script.runInThisContext()(module2, (0, import_node_module2.createRequire)(file), file, (0, import_node_path7.dirname)(file));
  return module2.exports;
}
function cacheFileFor({ env }, command, key) {
  const chosen = env.SESSLEDGER_CODE_CACHE;
  if (chosen === "off" || !/^[a-z]+(?:-[a-z]+)?$/.test(command)) return void 0;
  return (0, import_node_path7.join)(
    chosen || machinePath({ variables: env, home: (0, import_node_os3.homedir)() }, "compiledCode"),
    `${command}-${digest(key)}`
  );
}
var import_node_crypto2, import_node_fs5, import_node_module2, import_node_os3, import_node_path7, import_node_vm;
var init_load_program = __esm({
  "src/cli/load-program.ts"() {
    "use strict";
    import_node_crypto2 = require("node:crypto");
    import_node_fs5 = require("node:fs");
    import_node_module2 = require("node:module");
    import_node_os3 = require("node:os");
    import_node_path7 = require("node:path");
    import_node_vm = require("node:vm");
    init_digest();
    init_library();
    init_cache();
    init_stores();
    init_first_word();
  }
});

// program:commands
var require_commands = __commonJS({
  "program:commands"(exports2, module2) {
    var { loadProgram: loadProgram2 } = (init_load_program(), __toCommonJS(load_program_exports));
    module2.exports = loadProgram2(process, __dirname + "/commands.js");
  }
});

// program:hook
var require_hook = __commonJS({
  "program:hook"(exports2, module2) {
    var { loadProgram: loadProgram2 } = (init_load_program(), __toCommonJS(load_program_exports));
    module2.exports = loadProgram2(process, __dirname + "/hook.js");
  }
});

// src/cli/main.ts
init_host();
init_first_word();
async function readStandardInput(limit) {
  const chunks = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return Buffer.concat(chunks);
}
async function print({ stdout, stderr }) {
  let isOpen = true;
  for (const part of typeof stdout === "string" ? [stdout] : stdout) {
    isOpen = await new Promise((resolve3) => process.stdout.write(part, (error) => resolve3(!error)));
    if (!isOpen) break;
  }
  process.stderr.write(stderr);
  return isOpen;
}
async function runCommand(argv2) {
  process.removeAllListeners("warning");
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {
  });
  const { isatty } = await Promise.resolve().then(() => __toESM(require("node:tty"), 1));
  const host = hostOf(process, __filename, isatty(0) && isatty(1) && isatty(2));
  host.columns = isatty(1) && process.stdout.columns || Number(process.env.COLUMNS) || void 0;
  const output = await (await Promise.resolve().then(() => __toESM(require_commands(), 1))).dispatch(host, argv2, { readStandardInput, print });
  await print(output);
  process.stderr.write("", () => process.exit(output.status));
}
async function runHook(args) {
  const host = hostOf(process, __filename, false);
  const {
    stdout = "",
    wakeWith,
    heard
  } = await Promise.resolve().then(() => __toESM(require_hook(), 1)).then((hook) => hook.runHook(host, args, process.stdin)).catch(() => ({}));
  const finish = (error) => {
    try {
      if (!error) heard?.();
    } finally {
      process.exit(wakeWith ? 2 : 0);
    }
  };
  if (!stdout && !wakeWith) return finish();
  const stream = wakeWith ? process.stderr : process.stdout;
  stream.on("error", () => {
  }).write(wakeWith ?? stdout, finish);
}
var argv = process.argv.slice(2);
var at = firstWordAt(argv);
if (argv[at] === "hook" && !argv.includes("--help")) void runHook(argv.toSpliced(at, 1));
else void runCommand(argv);
