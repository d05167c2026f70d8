import { asList, asObject, asText, isObject, type Json, type JsonObject } from "../base/json/value.ts";

/** Something that a record says exists. */
export interface Claim {
  kind: "commit" | "file";
  /** As the record has it. */
  text: string;
  /** The hash, or the path. */
  target: string;
}

export interface Verdict extends Claim {
  verified: boolean;
  /** A commit's subject, or where the file was found. */
  detail?: string;
  /** Later `_v###` siblings. */
  newer: string[];
}

const COMMIT = /^(?:commit[ :] ?|[\w.-]+\/[\w.-]+@)?([0-9a-f]{7,40})$/i;
const PATH =
  /^(?![a-z][\w+.-]*:(?!\d)|[\w.-]+\/[\w.-]+#\d+$|v?[\d./]+$)\S*(?:\/\S+|\.[a-z]\w{0,9}(?:[:#]L?\d[\d:L-]*)?)$/i;

function textOfItem(item: Json): string | undefined {
  const { commit, sha, path, file, ref } = asObject(item);
  return [item, commit, sha, path, file, ref].map(asText).find(Boolean);
}

/** `kind` is given where the field says what its items are. Evidence that is prose claims nothing. */
function claimIn(item: Json, kind?: Claim["kind"]): Claim | undefined {
  const text = textOfItem(item);
  if (text === undefined || text.length > 4096 || text.includes("\0")) return undefined;
  const { commit, sha, path, file } = asObject(item);
  const known = kind ?? ((commit ?? sha) ? "commit" : (path ?? file) ? "file" : undefined);
  const hash = known === "file" ? undefined : COMMIT.exec(text)?.[1];
  if (hash || known === "commit") {
    return { kind: "commit", text, target: hash ?? /\b[0-9a-f]{7,40}\b/.exec(text)?.[0] ?? "" };
  }
  const target = text.replace(/^file:(?:\/\/)?/, "");
  return (known || target !== text || PATH.test(text)) && !target.includes("://")
    ? { kind: "file", text, target }
    : undefined;
}

const claimsIn = (items: Json | undefined, kind?: Claim["kind"]): Claim[] =>
  asList(items).flatMap((item) => claimIn(item, kind) ?? []);

export function claimsOfWork(work: Json): Claim[] {
  return [...claimsIn(asObject(work).related_files, "file"), ...claimsIn(asObject(work).evidence)];
}

/** Commits and files that the tool observed are facts, so of those lists only the patch's are claims. */
export function claimsOf(record: JsonObject, patch: JsonObject): Claim[] {
  const doubted = (field: string): Json[] =>
    asList(record[field]).filter((item) => asObject(item).verified === false);
  const all = [
    ...asList(record.work_completed).flatMap(claimsOfWork),
    ...claimsIn(record.artifacts),
    ...claimsIn([...asList(patch.commits), ...doubted("commits")], "commit"),
    ...claimsIn([...asList(patch.files_touched), ...doubted("files_touched")], "file"),
  ];
  return [...new Map(all.map((claim) => [claim.text, claim])).values()];
}

/** Marks what is not there with `verified: false`, and takes that back once it is. */
export function markClaims(record: JsonObject, verdicts: Verdict[]): JsonObject {
  const verdictOn = new Map(verdicts.map((verdict) => [verdict.text, verdict]));
  const mark = (item: Json): Json => {
    const verdict = verdictOn.get(textOfItem(item) ?? "");
    if (!verdict || (verdict.verified && asObject(item).verified === undefined)) return item;
    return {
      ...(isObject(item) ? item : { [verdict.kind === "file" ? "path" : "ref"]: item }),
      verified: verdict.verified,
    };
  };
  const markAll = (items: Json | undefined): Json | undefined =>
    Array.isArray(items) ? items.map(mark) : items;
  const markWork = (work: Json): Json => {
    if (!isObject(work)) return work;
    const cited = asList(work.evidence).map(textOfItem);
    // related_files holds only strings, which cannot carry `verified`, so a missing file is added to the evidence.
    const missing = asList(work.related_files).filter(
      (path) => verdictOn.get(asText(path) ?? "")?.verified === false && !cited.includes(asText(path)),
    );
    return {
      ...work,
      evidence: markAll(missing.length > 0 ? [...asList(work.evidence), ...missing] : work.evidence),
    };
  };
  return {
    ...record,
    work_completed: record.work_completed && asList(record.work_completed).map(markWork),
    artifacts: markAll(record.artifacts),
    commits: markAll(record.commits),
    files_touched: markAll(record.files_touched),
  };
}

/** Among a folder's names, the later versions of one, oldest first. A name with no version is the first. */
export function newerVersions(name: string, siblings: string[]): string[] {
  const partsOf = (text: string): [family: string, version: number] => {
    const [, stem, version, rest] = /^(.*)_v(\d+)(\..*)?$/i.exec(text) ?? [];
    return stem === undefined ? [text, -1] : [stem + (rest ?? ""), Number(version)];
  };
  const [family, version] = partsOf(name);
  return siblings
    .filter((sibling) => partsOf(sibling)[0] === family && partsOf(sibling)[1] > version)
    .sort((a, b) => partsOf(a)[1] - partsOf(b)[1]);
}
