import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MAX_BYTES } from "../../../core/base/json/parse.ts";
import {
  asObject,
  asText,
  entriesOf,
  isObject,
  type Json,
  type JsonObject,
  parseObject,
  sameJson,
} from "../../../core/base/json/value.ts";
import { identityOf } from "../../../core/export/stamp.ts";
import { parseBinding } from "../../../core/machine/binding.ts";
import { keptFlags } from "../../../core/machine/launch.ts";
import { sessionIn } from "../../../core/record/format/read.ts";
import { idKey } from "../../../core/record/id.ts";
import { shortenBindings } from "../../../io/base/binding-files.ts";
import { isWithin, listFolder, readIfPresent, readUpTo, writeAtomically } from "../../../io/base/files.ts";
import { type Host } from "../../../io/base/host.ts";
import { dropCaches } from "../../../io/base/state/prune.ts";
import { clonePath, machinePath, receiptsFolder } from "../../../io/base/state/stores.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { backupsFolder } from "../backup.ts";
import { setAsideFolder } from "./set-aside.ts";

// The one list of the places outside git where this machine keeps text of a session.

/** Takes a purged session's text out of every cache and state file. What was set aside is unpushed work, and stays. */
export function clearTraces(repo: Repository, id: string): void {
  const { host } = repo;
  shortenBindings(host, (line) => bindingWithoutWords(line, id));
  for (const file of filesUnder(machinePath(host, "snapshots"))) {
    blankIn(file, (node) => withoutScreen(node, id));
  }
  for (const file of filesUnder(machinePath(host, "seats"))) blankIn(file, (node) => withoutTurn(node, id));
  dropCaches(host, repo);
  rmSync(clonePath(repo, "passingObjects"), { recursive: true, force: true });
  for (const path of [machinePath(host, "sweepReport"), ...copiesOf(host, id)]) rmSync(path, { force: true });
}

/** The files that are about this session alone: backups of its record, its wrap's plan and receipt, and its harvest's log. */
export function copiesOf(host: Host, id: string): string[] {
  const isIt = (other: string | undefined): boolean => idKey(other ?? "") === idKey(id);
  const backups = filesUnder(backupsFolder(host))
    .filter((path) => /\.json$/i.test(path) && !isWithin(setAsideFolder(host), path))
    .filter((path) => isIt(sessionIn(path, readUpTo(path, MAX_BYTES))));
  const named = [machinePath(host, "plans"), receiptsFolder(host)].flatMap((folder) =>
    listFolder(folder)
      .filter(({ name }) => isIt(name.replace(/\.(?:json|md)$/, "")))
      .map(({ name }) => join(folder, name)),
  );
  const pages = filesUnder(machinePath(host, "logs")).map((path) => ({
    path,
    ...identityOf(readFileSync(path, "utf8")),
  }));
  const logs = pages.filter((page) => isIt(page.id));
  // The index has the log's title, and the next export writes it anew. It goes first, so that a kill cannot leave it behind.
  const index = pages.filter(({ kind }) => logs.length > 0 && kind === "index");
  return [...backups, ...named, ...[...index, ...logs].map(({ path }) => path)];
}

function filesUnder(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
  });
}

/** A line has the first prompt as its title, and may have it among the arguments. The flags of a resume stay. */
function bindingWithoutWords(line: string, id: string): string | undefined {
  if (!idKey(line).includes(idKey(id))) return undefined;
  const [fields, binding] = [parseObject(line), parseBinding(line, true)];
  // A line that a crash cut short is of no use to anyone.
  if (!fields || !binding) return "";
  if (idKey(binding.session_id) !== idKey(id)) return undefined;
  const { harness, argv = [] } = binding;
  const without = (kept: string[] | undefined): string =>
    JSON.stringify({ ...fields, title: undefined, name: undefined, argv: kept });
  const shorter = without(argv.length > 0 ? [harness, ...keptFlags(harness, argv).flags] : undefined);
  return Buffer.byteLength(shorter) <= Buffer.byteLength(line) ? shorter : without(undefined);
}

/** A snapshot's pane shows the session if its agent runs there, or has left its id on the screen. */
function withoutScreen(node: JsonObject, id: string): JsonObject {
  const shown = `${asText(asObject(node.agent).id)} ${asText(node.screen)?.replace(/\s/g, "")}`;
  return asText(node.screen) && idKey(shown).includes(idKey(id)) ? { ...node, screen: "" } : node;
}

/** A seat keeps the reply and the calls of the turn that it has read up to. Its place in the transcript stays. */
function withoutTurn(node: JsonObject, id: string): JsonObject {
  const isIt = isObject(node.turn) && idKey(asText(node.id) ?? "") === idKey(id);
  return isIt ? { ...node, turn: { ended: asObject(node.turn).ended } } : node;
}

/** Passes each object of a JSON file through `blank`, and writes the file if that has changed it. */
function blankIn(path: string, blank: (node: JsonObject) => JsonObject): void {
  const visit = (node: Json): Json => {
    if (Array.isArray(node)) return node.map(visit);
    if (!isObject(node)) return node;
    return Object.fromEntries(entriesOf(blank(node)).map(([key, item]) => [key, visit(item)]));
  };
  const before = parseObject(readIfPresent(path)?.toString() ?? "");
  const after = before && visit(before);
  if (!sameJson(before, after)) writeAtomically(path, JSON.stringify(after), { mode: 0o600 });
}
