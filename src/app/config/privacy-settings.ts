// `exclude` and `mask` fail closed: an entry with one clear meaning is accepted, and a likely mistake stops all recording.
import { basename, dirname } from "node:path";
import { distance } from "fastest-levenshtein";
import { LedgerError, toLedgerError } from "../../core/base/errors.ts";
import type { Problem } from "../../core/base/finding.ts";
import { parseForgiving } from "../../core/base/json/parse.ts";
import { asList, asObject, entriesOf, isObject, type Json, type Path } from "../../core/base/json/value.ts";
import { shorten } from "../../core/base/text.ts";
import { NOTE_KEY, settingsError } from "../../core/text/findings/parse-settings.ts";
import { listFolder, readIfPresent, statOf } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { folderGlob } from "./excluded-folders.ts";

export interface PrivacySettings {
  /** Globs that are absolute, or start with `**`. */
  exclude: string[];
  mask: string[];
  /** While there is one, the lists may be incomplete, and nothing may be recorded. */
  fault?: LedgerError;
}

type Setting = "exclude" | "mask";

const UNTIL_MENDED = "Nothing is recorded until then. Sessions are caught up afterwards.";
const EXAMPLES = { exclude: '["~/clients", "~/diary"]', mask: '["one word", "another"]' };
/** What people call each setting when they do not remember its name. */
const OTHER_NAMES = {
  exclude:
    /excl|ignor|skip|omit|deny|b(?:lack|lock)list|(?:no|not|dont|never)record|private(?:dir|folder|path)/,
  mask: /mask|redact|censor|scrub|hid(?:e|den)|secret|sensitive|private|privacy/,
};

/** Blanks and invisible characters come along when a line is pasted. */
const trimmed = (text: string): string => text.replace(/[\u200B\u2060\uFEFF]/g, "").trim();

export function settingNamed(key: string): Setting | undefined {
  const name = trimmed(key).toLowerCase();
  return name === "exclude" || name === "mask" ? name : undefined;
}

function settingResembling(key: string): Setting | undefined {
  const letters = key.toLowerCase().replace(/[^\p{L}\d]/gu, "");
  const sorted = letters.split("").sort().join("");
  if (OTHER_NAMES.exclude.test(letters) || distance(letters, "exclude") <= 2) return "exclude";
  return OTHER_NAMES.mask.test(letters) || distance(letters, "mask") <= 1 || sorted === "akms"
    ? "mask"
    : undefined;
}

export function readPrivacySettings(host: Host, file: string): PrivacySettings {
  try {
    const bytes = readIfPresent(file);
    return bytes
      ? parsePrivacySettings(host, file, bytes)
      : { exclude: [], mask: [], fault: misplaced(file) };
  } catch (error) {
    const hint = `Make it readable. ${UNTIL_MENDED}`;
    const message = `${file} cannot be read: ${toLedgerError(error).message}`;
    return { exclude: [], mask: [], fault: new LedgerError("config", message, { hint }) };
  }
}

/** A config that is missing sets nothing, unless there are signs that one was meant. */
function misplaced(file: string): LedgerError | undefined {
  const folder = dirname(file);
  const deadLink = statOf(file) ? file : statOf(folder)?.isSymbolicLink() && !statOf(`${folder}/.`) && folder;
  if (deadLink) {
    const hint = `Mend the link, or delete it. ${UNTIL_MENDED}`;
    return new LedgerError("config", `${deadLink} is a link that leads nowhere.`, { hint });
  }
  const other = listFolder(folder).find(({ name }) =>
    /^(?:config|settings|sessledger)(?:\.(?:json[c5]?|ya?ml|toml|txt))*$/i.test(name),
  );
  const hint = `Save it as ${basename(file)}, in JSON. ${UNTIL_MENDED}`;
  return other && new LedgerError("config", `${folder}/${other.name} is not read.`, { hint });
}

function parsePrivacySettings(host: Host, file: string, bytes: Uint8Array): PrivacySettings {
  const { text, value, problems } = parseForgiving(bytes);
  const settings: PrivacySettings = { exclude: [], mask: [] };
  const refuse = (path: Path, message: string, hint: string, onKey = false): void => {
    problems.push({ rule: "settings", path, onKey, message, hint });
  };

  const takeList = (setting: Setting, list: Json, path: Path): void => {
    if (!Array.isArray(list)) refuse(path, `${setting} is not a list.`, `Write it as ${EXAMPLES[setting]}.`);
    for (const [index, entry] of asList(list).entries()) {
      const written = typeof entry === "string" ? trimmed(entry) : "";
      const read = setting === "exclude" ? folderGlob(host, written) : privateWord(written);
      if (typeof read === "string") settings[setting].push(read);
      else refuse([...path, index], `${setting}: this entry ${read.fault}`, read.hint);
    }
  };

  const visit = (section: Json | undefined, parent: Path): void => {
    const entries = Array.isArray(section) ? [...section.entries()] : entriesOf(asObject(section));
    for (const [key, inner] of entries.filter(([name]) => !NOTE_KEY.test(String(name)))) {
      const [path, name] = [[...parent, key], String(key)];
      const named = settingNamed(name);
      // Inside a section, words such as "skip" may mean something else.
      const meant = named ?? (parent.length === 0 ? settingResembling(name) : undefined);
      if (meant && !(named && parent.length === 0)) {
        const message = `"${shorten(path.join("."), 80)}" is no setting, and looks like "${meant}".`;
        refuse(path, message, `Write "${meant}" at the top level, or delete this key.`, true);
      }
      // Even under a wrong name, its words are masked in what a reader exports.
      if (meant && (named || Array.isArray(inner))) takeList(meant, inner, path);
      else visit(inner, path);
    }
  };

  if (isObject(value)) visit(value, []);
  else if (problems.length === 0) refuse([], "The file is not a JSON object.", "Put its settings in { }.");
  const withWarning = (problem: Problem): Problem => ({
    ...problem,
    hint: `${problem.hint} ${UNTIL_MENDED}`,
  });
  if (problems.length > 0) settings.fault = settingsError(file, text, problems.map(withWarning));
  return settings;
}

function privateWord(written: string): string | { fault: string; hint: string } {
  const hint = `Give each word or phrase an entry of its own, as in ${EXAMPLES.mask}.`;
  if (written.length < 2) return { fault: "is no text of two characters or more.", hint };
  // Words are matched letter for letter, so a pattern would mask nothing.
  if (/^\*|\w\.?\*$|^\/.+\/i$|\w\|\w/.test(written)) return { fault: "looks like a pattern.", hint };
  return written;
}
