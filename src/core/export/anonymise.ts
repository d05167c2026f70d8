import { UNSPACED } from "../ledger/catalogue/words.ts";

const WORD = String.raw`[\p{L}\p{N}]`;
const USER = String.raw`[\p{L}\p{N}\p{M}_$@-]+(?:\.[\p{L}\p{N}\p{M}_-]+)*`;
/** Not in the middle of another path, but after an escaped newline or a flag such as -I. */
const PATH_START = String.raw`(?<=^|[^\p{L}\p{N}_.~]|\\[nrt]|(?:^|\s)-[a-z]|\.{3})`;
const PATH_END = String.raw`(?![\p{L}\p{N}_-]|\.${WORD})`;
const HOMES = [
  // Quoted JSON doubles the backslashes. A Windows user's name may hold spaces.
  String.raw`(?<!${WORD})[a-z]:\\+Users\\+${USER}(?: ${USER}){1,2}(?=\\)`,
  String.raw`[a-z]:[\\/]+Users[\\/]+${USER}`,
  String.raw`${PATH_START}(?:/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/usr|/export|/System/Volumes/Data)?\\?/(?:home|Users)\\?/${USER}`,
  String.raw`${PATH_START}(?:/var)?/root${PATH_END}`,
  // A harness may name a project's folder after its path, with hyphens.
  String.raw`(?<=/)-(?:home|Users)-${WORD}+`,
];
/** These scripts put no space around a name. */
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");

const exactly = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function namePattern(name: string): string {
  const pattern = exactly(name).replace(/\s+/g, String.raw`[\s._-]+`);
  return IS_UNSPACED.test(name) ? pattern : String.raw`(?<=^|\P{L}|\\[nrt])${pattern}(?![\p{L}\p{M}])`;
}

/** Gives a function that turns home folders into `~`, and the names into `[name]`. */
export function anonymiser(home: string, names: string[]): (text: string) => string {
  const ownHome = home.replace(/[\\/]+$/, "");
  const homes = new RegExp(
    [...(ownHome ? [PATH_START + exactly(ownHome) + PATH_END] : []), ...HOMES].join("|"),
    "giu",
  );
  const spellings = names.flatMap((name) => ["NFC", "NFD"].map((form) => name.trim().normalize(form)));
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const people = names.length > 0 && new RegExp(longestFirst.map(namePattern).join("|"), "giu");
  return (text) => {
    const homeless = text.replace(homes, "~");
    return people ? homeless.replace(people, "[name]") : homeless;
  };
}
