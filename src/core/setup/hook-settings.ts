import * as z from "zod/mini";
import { LedgerError } from "../base/errors.ts";
import { encode } from "../base/json/decode.ts";
import { parseForgiving } from "../base/json/parse.ts";
import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  sameJson,
} from "../base/json/value.ts";
import { shellWord } from "../base/shell-word.ts";
import type { Plugin, Setup } from "../harness/harness.ts";
import { DIALOG_HOOK_SECONDS, eventsOf, hookSeconds } from "../harness/hooks.ts";
import { parseSettings } from "../text/findings/parse-settings.ts";
import { withoutEmpty, withSetting } from "./json-settings.ts";
import { isYaml, readYaml, withYamlEntry } from "./yaml-settings.ts";

/**
 * Ends each command that setup installs, so that it is found again wherever the program has moved.
 * With no shell it is two more arguments, which the hook ignores.
 */
export const OURS = "# sessledger";

const lineOf = (words: string[]): string => `${words.map(shellWord).join(" ")} ${OURS}`;
const jsonHooks = (settings: string) => asObject(asObject(parseForgiving(encode(settings)).value).hooks);
const isOurs = (hook: Json): boolean => asText(asObject(hook).command)?.endsWith(OURS) === true;

/** The command lines of our hooks in a harness's file of hooks, or of those for one event, each once. */
export function ourHooksIn(
  file: string,
  text: string | undefined,
  { plugin }: Setup,
  event?: string,
): string[] {
  if (text === undefined) return [];
  if (plugin) return [plugin.lineIn(text) ?? ""].filter((line) => line.endsWith(OURS));
  const table = isYaml(file) ? asObject(readYaml(file, text).hooks) : jsonHooks(text);
  const listed = event ? asList(table[event]) : Object.values(table).flatMap(asList);
  const hooks = isYaml(file) ? listed : listed.flatMap((group) => asList(asObject(group).hooks));
  return [...new Set(hooks.filter(isOurs).flatMap((hook) => asText(asObject(hook).command) ?? []))];
}

/** A harness's file of hooks with ours set to run `words`, or without them. `undefined` means no file. */
export function withHooks(
  file: string,
  before: string | undefined,
  setup: Setup,
  words: string[] | undefined,
  wakes = false,
): string | undefined {
  if (setup.plugin) return withPlugin(file, before, setup.plugin, words);
  const hook = (seconds: number, options?: JsonObject) =>
    words && { command: lineOf(words), timeout: seconds, ...setup.hookOptions?.(seconds), ...options };
  const wanted = new Map<string, Json | undefined>(
    Object.entries(eventsOf(setup)).map(([kind, event]) => [event, hook(hookSeconds(kind))]),
  );
  if (setup.wake?.by === "hook") {
    wanted.set(setup.wake.event, wakes ? hook(hookSeconds("wake"), setup.wake.options) : undefined);
  }
  if (setup.dialogHook) wanted.set(setup.dialogHook.event, hook(DIALOG_HOOK_SECONDS));
  return isYaml(file) ? withYamlHooks(file, before, wanted) : withJsonHooks(file, before, wanted);
}

export function withPlugin(
  file: string,
  before: string | undefined,
  plugin: Plugin,
  words: string[] | undefined,
): string | undefined {
  if (!before?.trim() || plugin.lineIn(before)?.endsWith(OURS)) {
    return words && plugin.render(words, lineOf(words));
  }
  if (words) throw new LedgerError("config", `${file} is not a file that setup wrote.`);
  return before;
}

/** Each event has a list of groups, and each group a list of hooks. */
function withJsonHooks(
  file: string,
  before: string | undefined,
  ours: Map<string, Json | undefined>,
): string | undefined {
  let text = before?.trim() ? before : "{}\n";
  const lists = Object.fromEntries(
    [...ours.keys()].map((event) => [event, z.optional(z.array(z.unknown()))]),
  );
  parseSettings(z.looseObject({ hooks: z.optional(z.looseObject(lists)) }), file, encode(text));
  const original = text;
  for (const [event, hook] of ours) {
    const groups = asList(jsonHooks(text)[event]);
    const wanted = hook ? [{ hooks: [{ type: "command", ...asObject(hook) }] }] : [];
    const withOurs = groups.filter((group) => asList(asObject(group).hooks).some(isOurs));
    if (sameJson(withOurs, wanted)) continue;
    const theirs = groups.flatMap((group) => {
      const hooks = asList(asObject(group).hooks).filter((one) => !isOurs(one));
      return !withOurs.includes(group) ? [group] : hooks.length > 0 ? [{ ...asObject(group), hooks }] : [];
    });
    text = withSetting(
      text,
      ["hooks", event],
      theirs.length + wanted.length > 0 ? [...theirs, ...wanted] : undefined,
    );
  }
  return text === original ? before : withoutEmpty(text, ["hooks"]);
}

/** Each event has a list of hooks. */
function withYamlHooks(
  file: string,
  before: string | undefined,
  ours: Map<string, Json | undefined>,
): string | undefined {
  let text = before;
  for (const [event, hook] of ours) {
    const table = readYaml(file, text ?? "").hooks ?? {};
    const listed = asObject(table)[event] ?? [];
    if (!isObject(table) || !Array.isArray(listed)) {
      throw new LedgerError("config", `${file} has a hooks.${event} that is not a list.`);
    }
    if (sameJson(listed.filter(isOurs), hook ? [hook] : [])) continue;
    const wanted = [...listed.filter((one) => !isOurs(one)), ...(hook ? [hook] : [])];
    text = withYamlEntry(file, text ?? "", ["hooks", event], wanted.length > 0 ? wanted : undefined);
  }
  return text;
}
