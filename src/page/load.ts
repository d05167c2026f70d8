import {
  DATA_FILE_NAME,
  dataPath,
  FRONT_ELEMENT,
  type IndexData,
  type PageEntry,
  type PageRecord,
  SCRIPT_POLICY,
  type SplitList,
} from "../core/reading/page/data.ts";
import { recordFileOf } from "../core/reading/page/source.ts";
import { idKey } from "../core/record/id.ts";

interface ScriptPolicy {
  createScriptURL(name: string): string;
}

export const front = JSON.parse(document.getElementById(FRONT_ELEMENT)?.textContent ?? "") as IndexData;

const onlyDataFiles: ScriptPolicy = {
  createScriptURL(name) {
    if (!DATA_FILE_NAME.test(name)) throw new Error(`${name} is not a data file of this page.`);
    return dataPath(name);
  },
};
const { trustedTypes } = window as {
  trustedTypes?: { createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy };
};
const policy = trustedTypes?.createPolicy(SCRIPT_POLICY, onlyDataFiles) ?? onlyDataFiles;
const requested = new Map<string, Promise<string>>();

/** A data file did not load, and a reload may mend that. */
export class OutOfDate extends Error {}

/** The history's state outlasts a reload. */
const missingBeforeReload = (history.state as { missing?: string } | null)?.missing;

/**
 * An export removes the data files of the one before, which a tab left open still names. The page cannot read
 * index.html again, so only a reload that names the same file shows that the folder is at fault.
 */
function whyMissing(name: string): Error {
  if (name === missingBeforeReload) {
    return new Error(
      `${dataPath(name)} did not load, even after a reload. Keep that folder beside index.html, or export again.`,
    );
  }
  history.replaceState({ missing: name }, "");
  return new OutOfDate("A newer export has probably replaced this page. Reload the page to see it.");
}

function request(name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { json?: string } = document.createElement("script");
    const settle = (): void => {
      script.remove();
      if (script.json !== undefined) return resolve(script.json);
      requested.delete(name);
      reject(whyMissing(name));
    };
    script.addEventListener("load", settle);
    script.addEventListener("error", settle);
    script.src = policy.createScriptURL(name);
    document.head.append(script);
  });
}

export async function loadList<Item>(name: string): Promise<Item[]> {
  const json = requested.get(name) ?? request(name);
  requested.set(name, json);
  return JSON.parse(await json) as Item[];
}

export async function loadRest<Item>({ rest }: SplitList<Item>): Promise<Item[]> {
  return rest === undefined ? [] : loadList(rest);
}

export async function loadRecord(id: string): Promise<PageRecord | undefined> {
  const records = await loadList<PageRecord>(recordFileOf(front, id));
  return records.find((record) => idKey(record.id) === idKey(id));
}

let catalogue: PageEntry[] | undefined;

export async function loadCatalogue(): Promise<PageEntry[]> {
  return (catalogue ??= await loadList<PageEntry>(front.catalogue));
}
