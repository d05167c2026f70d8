import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { likelyPaths } from "../../../core/record/format/layout.ts";
import { idKey } from "../../../core/record/id.ts";
import { attempt, fingerprint, statOf } from "../../../io/base/files.ts";
import { type Host } from "../../../io/base/host.ts";
import { machinePath } from "../../../io/base/state/stores.ts";

/**
 * - `handed-KEY`: a wait gave this news as its result, which the agent may never have seen.
 * - `rung-KEY`: how often the agent was woken for it.
 * - `briefed`: the keys in the last brief, which the model sees only with its next request.
 * - `reminded-…`: when the agent was last reminded of something.
 * - `asked-…`: a script or another session asked this, and has not had the answer.
 * - `due-KEY`: this message, or reply to a forwarded wait, is to wake the agent now. Until then such a reply is no news,
 *   since the pane may have moved on.
 * - `local-KEY`: this message was sent on this machine. Its record cannot say so, since anyone who can push writes that.
 * - `wait-ID`: how far the monitor has got with a forwarded wait.
 */
type NoteName =
  "briefed" | `${"handed" | "rung" | "reminded" | "asked" | "due" | "local" | "wait"}-${string}`;

/** What this machine has told one session's agent. It is a folder of small files, and holds no record text. */
interface Inbox {
  /** The harness, or our plug-in in it, watches this file and wakes the agent when it changes. */
  bell: string;
  /** `telling` guards giving the agent news, and `ringing` waking it. The other two are held while `ask` waits. */
  lock(name: "telling" | "ringing" | "agent-waits" | "other-waits"): string;
  /** Whether the session's hooks give it news. */
  hasHooks(): boolean;
  wasTold(key: string): boolean;
  /** Notes that the agent has this news. Call it only after the news was delivered. */
  markTold(key: string): void;
  read: (name: NoteName) => { text: string; at: number } | undefined;
  write(name: NoteName, text?: string): void;
  ring(): void;
  /** The `recordMark` at which nothing was left to tell. Empty while a brief is owed. */
  readMark(): string;
  saveMark(mark: string): void;
}

export function inboxOf(host: Host, id: string): Inbox {
  const folder = machinePath(host, "inboxes", idKey(id));
  const made = (name: string): string => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return join(folder, name);
  };
  const textOf = (name: string): string => attempt(() => readFileSync(join(folder, name), "utf8")) ?? "";
  return {
    bell: join(folder, "bell"),
    lock: (name) => made(`${name}.lock`),
    hasHooks: () => statOf(join(folder, "mark")) !== undefined,
    wasTold: (key) => statOf(join(folder, key)) !== undefined,
    markTold: (key) => writeFileSync(made(key), ""),
    read(name) {
      const at = statOf(join(folder, name))?.mtimeMs;
      return at === undefined ? undefined : { text: textOf(name), at };
    },
    write: (name, text = "") => writeFileSync(made(name), text),
    ring: () => writeFileSync(made("bell"), `${host.now()}\n`),
    readMark: () => textOf("mark"),
    saveMark: (mark) => writeFileSync(made("mark"), mark),
  };
}

/** A mark that matches no record, so that the next prompt checks for news again. */
export const RECHECK_MARK = "untold";

/** Changes whenever a session's record does. Every prompt asks, so it reads no file and starts no git. */
export function recordMark(root: string, id: string): string {
  return likelyPaths(id)
    .map((path) => fingerprint(join(root, path)))
    .join();
}
