import type { JsonObject } from "../../../core/base/json/value.ts";
import { harnessNamed, roleOf } from "../../../core/harness/all.ts";
import { hookSeconds } from "../../../core/harness/hooks.ts";
import { hookCaller } from "../../../core/harness/terminal/processes.ts";
import type { HookCall } from "../../../core/machine/hook-call.ts";
import type { Host } from "../../../io/base/host.ts";
import { readAncestors } from "../../../io/machine/process-table.ts";
import { inboxOf, RECHECK_MARK, recordMark } from "../answers/inbox.ts";

/** The part of its time limit after which a hook gives up. Starting and ending take the rest. */
const USABLE_PART = 5 / 6;

interface HookReply {
  /** For standard output. */
  reply?: JsonObject;
  /** The words that wake an idle agent. */
  wakeWith?: string;
  /** To be called once the harness has taken the words. */
  heard?: () => void;
}

/** What `hook --brief` prints. Most calls are prompts with nothing new, and those load no other code. */
export async function speak(host: Host, root: string, call: HookCall, startedAt: number): Promise<HookReply> {
  const { harness, kind, event, id } = call;
  const { reply, wake, hearsOnlyAtPrompt } = harnessNamed(harness)?.setup ?? {};
  if (!reply || kind === "end") return {};
  const inbox = inboxOf(host, id);
  if (kind === "wake" && wake?.by === "plugin") {
    return { reply: await (await import("./tell-agent.ts")).answerPlugin({ host, root }, id) };
  }
  if (kind === "start" && hearsOnlyAtPrompt) {
    inbox.saveMark("");
    return {};
  }
  const mark = kind === "start" ? "" : inbox.readMark();
  if (kind === "prompt" && mark === recordMark(root, id)) return {};
  // A script reads a headless run's answer, and the person's own session is still to hear its news.
  if (roleOf(harness, hookCaller(await readAncestors(host))?.argv ?? [], host.variables) === "headless") {
    return {};
  }

  const owesBrief = mark === "" && kind !== "wake";
  // A brief that fails at the start is tried once more, and never at every prompt.
  if (owesBrief) inbox.saveMark(kind === "start" ? "" : RECHECK_MARK);
  const { prepareMessage } = await import("./tell-agent.ts");
  const deadline = startedAt + hookSeconds(kind) * 1000 * USABLE_PART;
  const message = await Promise.race([
    prepareMessage({ host, root }, call, owesBrief).catch(() => undefined),
    host.sleep(Math.max(0, deadline - host.now())).then(() => undefined),
  ]);
  const [context, heard] = [message?.text || undefined, message?.heard];
  if (kind === "wake") return { wakeWith: context, heard };
  const watch = kind === "start" && wake?.by === "hook" ? inbox.bell : undefined;
  return { reply: (context ?? watch) ? reply(event, { context, watch }) : undefined, heard };
}
