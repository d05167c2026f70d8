import {
  DATA_FILE_NAME,
  dataPath,
  FRONT_ELEMENT,
  type IndexData,
  type PageEntry,
  SCRIPT_POLICY,
  type SplitList,
} from "../core/reading/page/data.ts";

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

function request(name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const script: HTMLScriptElement & { json?: string } = document.createElement("script");
    const settle = (): void => {
      script.remove();
      if (script.json !== undefined) return resolve(script.json);
      requested.delete(name);
      reject(
        new Error(`${dataPath(name)} did not load. Reload the page, and keep that folder beside index.html.`),
      );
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

let catalogue: PageEntry[] | undefined;

export async function loadCatalogue(): Promise<PageEntry[]> {
  return (catalogue ??= await loadList<PageEntry>(front.catalogue));
}
