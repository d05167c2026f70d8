import { join } from "node:path";
import * as z from "zod/mini";
import { timeOf } from "../../core/base/dates.ts";
import { LedgerError } from "../../core/base/errors.ts";
import { decode } from "../../core/base/json/decode.ts";
import { parseSettings } from "../../core/text/findings/parse-settings.ts";
import { setPrivateWords } from "../../core/text/secrets/private-words.ts";
import { readIfPresent } from "../../io/base/files.ts";
import { type Host, xdgFolder } from "../../io/base/host.ts";
import { readState } from "../../io/base/state/state-files.ts";
import { machinePath } from "../../io/base/state/stores.ts";
import { folderTest } from "./excluded-folders.ts";
import { type PrivacySettings, readPrivacySettings, settingNamed } from "./privacy-settings.ts";

const configModel = z.looseObject({
  ledger: z.optional(z.string()),
  sources: z.optional(z.record(z.string(), z.array(z.string()))),
});

export function configFile(host: Host): string {
  return join(xdgFolder(host, "CONFIG"), "config.json");
}

/** A missing file sets nothing. Each command brings its own model, so that a fault in its keys stops no other. */
export function readSettings<Model extends z.ZodMiniType>(model: Model, file: string): z.output<Model> {
  const bytes = readIfPresent(file);
  return bytes ? parseSettings(model, file, bytes) : z.parse(model, {});
}

/** `exclude` has its entries as they are written. `privacySettings` judges them, so that a fault there stops no reader. */
export function readConfig(host: Host): z.output<typeof configModel> & { exclude: string[] } {
  const config = readSettings(configModel, configFile(host));
  const lists = Object.entries(config).filter(([key]) => settingNamed(key) === "exclude");
  const exclude = lists.flatMap(([, list]) => list).filter((entry) => typeof entry === "string");
  return { ...config, exclude };
}

export const privacySettings = (host: Host): PrivacySettings => readPrivacySettings(host, configFile(host));

/** Whether a folder is, or lies in, one whose sessions are never recorded unasked. Faulty privacy settings throw. */
export function exclusionTest(host: Host): (folder: unknown) => boolean {
  const { exclude, fault } = privacySettings(host);
  if (fault) throw fault;
  const isExcluded = folderTest(exclude);
  return (folder) => typeof folder === "string" && isExcluded(folder);
}

export const baselineFile = (host: Host): string => machinePath(host, "baseline");

/** When `setup` first ran. Older sessions are left to `import`. */
export function readBaseline(host: Host): number | undefined {
  return timeOf(readState(baselineFile(host), z.object({ at: z.string() }))?.at);
}

/** A settings file's text, or nothing where there is no such file. */
export function readSettingsText(path: string): string | undefined {
  const bytes = readIfPresent(path);
  const decoded = bytes && decode(bytes);
  if (decoded?.badOffset === undefined) return decoded?.text;
  throw new LedgerError("config", `${path} is not UTF-8.`, { hint: "Save it as UTF-8." });
}

/** Makes masking take the config's `mask` words, in this process. Faulty privacy settings throw, once what can be read is taken. */
export function loadPrivateWords(host: Host): void {
  const { mask, fault } = privacySettings(host);
  // A server keeps the words that it had while the file cannot be read.
  if (!fault || mask.length > 0) setPrivateWords(mask);
  if (fault) throw fault;
}
