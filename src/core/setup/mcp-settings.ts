import { patch } from "@decimalturn/toml-patch";
import { getNodeValue, type ParseError, parse } from "jsonc-parser";
import { LedgerError } from "../base/errors.ts";
import { asList, asObject, isObject, type Json, type JsonObject, sameJson } from "../base/json/value.ts";
import type { McpSetup } from "../harness/harness.ts";
import { LEDGER_TOOLS, SERVER_NAME } from "../harness/mcp-tools.ts";
import { settingAt, withoutEmpty, withSetting } from "./json-settings.ts";
import { readToml } from "./list-setting.ts";
import { isYaml, readYaml, withYamlEntry } from "./yaml-settings.ts";

// In each of these, `undefined` as a file's text means that there is no file, and every byte that is not ours stays.

/** A harness's list of servers with our entry, or without it. Keys that the user has added to the entry stay. */
export function withServer(
  file: string,
  before: string | undefined,
  table: string,
  entry: JsonObject | undefined,
): string | undefined {
  const isToml = file.endsWith(".toml");
  const text = before?.trim() ? before : isToml || isYaml(file) ? "" : "{}\n";
  const settings = (isToml ? readToml : isYaml(file) ? readYaml : readJson)(file, text);
  const servers = settings[table] ?? {};
  if (!isObject(servers)) throw new LedgerError("config", `${file} has a ${table} that is not a table.`);
  const present = servers[SERVER_NAME];
  // A variable that the user has set for the server keeps its value.
  const env = entry?.env ? { env: { ...asObject(entry.env), ...asObject(asObject(present).env) } } : {};
  const wanted = entry && { ...asObject(present), ...entry, ...env };
  if (wanted ? sameJson(present, wanted) : present === undefined) return before;
  if (isYaml(file)) return withYamlEntry(file, text, [table, SERVER_NAME], wanted);
  if (!isToml) return withoutEmpty(withSetting(text, [table, SERVER_NAME], wanted), [table]);

  // The library would write a new table on one long line, and leave blank lines where it takes one out.
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" ? "" : text.endsWith("\n") ? newline : newline.repeat(2);
  const ownTable = (values: Json | undefined): string => tomlTable(table, asObject(values), newline);
  const isInline = new RegExp(`^[ \\t"']*${table}["' \\t]*[=.]`, "m").test(text);
  if (present === undefined && !isInline) return text + gap + ownTable(wanted);
  if (!wanted && text.includes(ownTable(present))) {
    return text.replace(newline + ownTable(present), "").replace(ownTable(present), "") || undefined;
  }
  if (wanted) servers[SERVER_NAME] = wanted;
  else delete servers[SERVER_NAME];
  return patch(text, settings);
}

/** A JSON string, number or list of those is also TOML. */
function tomlTable(table: string, values: JsonObject, newline: string): string {
  const lines = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return [`[${table}.${SERVER_NAME}]`, ...lines, ""].join(newline);
}

/** With no limit on its size: a harness may keep megabytes of its own state beside its servers. */
function readJson(file: string, text: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const line = text.slice(0, errors[0]?.offset ?? 0).split("\n").length;
  if (errors.length === 0 && isObject(value as Json)) return asObject(JSON.parse(JSON.stringify(value)));
  throw new LedgerError("config", `${file}:${line} is not a valid JSON object.`);
}

const POLICY_MARK = "# Written by `sessledger setup`, and removed by `sessledger setup --undo`.";

/** The policy file that lets our tools run without a prompt. One that the user has written in its place stays. */
export function withPolicy(
  before: string | undefined,
  { render }: NonNullable<McpSetup["policy"]>,
  isWanted: boolean,
): string | undefined {
  if (before !== undefined && !before.startsWith(POLICY_MARK)) return before;
  return isWanted ? `${POLICY_MARK}\n${render(SERVER_NAME, LEDGER_TOOLS)}` : undefined;
}

/** Settings that let our tools run without a prompt, or no longer do. */
export function withAllowedTools(
  file: string,
  before: string | undefined,
  { path, rule }: NonNullable<McpSetup["allow"]>,
  isWanted: boolean,
): string | undefined {
  const text = before?.trim() ? before : "{}\n";
  const types = path.map((_, at) => settingAt(text, path.slice(0, at + 1))?.type);
  if (types.some((type, at) => type && type !== (at === path.length - 1 ? "array" : "object"))) {
    throw new LedgerError("config", `${file} has a ${path.join(".")} that is not a list.`);
  }
  const node = settingAt(text, path);
  const listed = asList(node && (getNodeValue(node) as Json));
  const ours: Json[] = LEDGER_TOOLS.map((tool) => rule(SERVER_NAME, tool));
  const wanted = isWanted
    ? [...listed, ...ours.filter((one) => !listed.includes(one))]
    : listed.filter((one) => !ours.includes(one));
  return wanted.length === listed.length ? before : withoutEmpty(withSetting(text, path, wanted), path);
}
