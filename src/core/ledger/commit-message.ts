/** Ends the message of a commit that leaves the Action nothing to do. The workflow starts no job for it. */
export const QUIET_TRAILER = "Quiet: true";
const QUIET_ENDING = `\n${QUIET_TRAILER}\n`;

const ALLOWS = "Allows: ";

const VERBS = ["record", "close", "fix", "settle", "decide", "import", "refresh", "redact", "wait"] as const;
const WRITTEN_BY_TOOL = new RegExp(
  `^(?:${VERBS.join("|")}) [\\w.-]+\\n(?:\\n${ALLOWS}\\w+\\n)?(?:${QUIET_ENDING})?$`,
);

export type Verb = (typeof VERBS)[number];

export const INIT_MESSAGE = "init ledger\n";
export const RESTORE_MESSAGE = "restore records after a rewrite\n";

/** A verb and the id, and never record text: "fixes owner/repo#1" in a commit message closes that issue. */
export function commitMessage(verb: Verb, id: string): string {
  return `${verb} ${id}\n`;
}

/**
 * Stands in the commit with which a person allows a request. Many commands can bring an answer into a record's file,
 * and an agent can run them, so a machine believes an `Allow` only with this line in the history.
 */
export const approvalTrailer = (fingerprint: string): string => `${ALLOWS}${fingerprint}`;

/** Who made a commit: a person using git, an import, or any other command of the tool. */
export type Maker = "hand" | "import" | "tool";

export function makerOf(message: string): Maker {
  if (!isToolMessage(message) && message !== RESTORE_MESSAGE) return "hand";
  return message.startsWith("import ") ? "import" : "tool";
}

export function isToolMessage(message: string): boolean {
  return WRITTEN_BY_TOOL.test(message);
}

export function asQuiet(message: string): string {
  return message + QUIET_ENDING;
}

export function isQuietMessage(message: string): boolean {
  return isToolMessage(message) && message.endsWith(QUIET_ENDING);
}

/**
 * Takes the quiet trailer out of a message. The workflow finds it anywhere and in any letter case, so where a person's
 * sentence holds those words, they lose their colon.
 */
export function withoutQuietTrailer(message: string): string {
  return message
    .replaceAll(`\n${QUIET_ENDING}`, "\n")
    .replace(new RegExp(QUIET_TRAILER, "gi"), (words) => words.replace(":", ""));
}
