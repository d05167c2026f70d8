import { LedgerError } from "../../../core/base/errors.ts";
import { asText, type JsonObject, sameJson } from "../../../core/base/json/value.ts";
import type { Verb } from "../../../core/ledger/commit-message.ts";
import type { Edited } from "../../../core/record/edit/edit.ts";
import { isWithoutWords } from "../../../core/record/removal.ts";
import { markedWithoutWords, withoutNewWords } from "../../../core/record/without-words.ts";
import type { Host } from "../../../io/base/host.ts";
import { exclusionTest, readConfig } from "../../config/user-config.ts";
import { isServerCall, isSignatureOf } from "../caller.ts";
import type { RemovalState } from "../removal/removals.ts";

// Every write of a record passes this gate, whoever makes it. It keeps out sessions that are removed or excluded,
// and the conversation of those that are kept without words. A sync holds unpushed commits to the same rules.

/** Where a write comes from, which decides what the gate lets through. */
export interface WriteOrigin {
  id: string;
  verb: Verb;
  /** Set for a write by a hook, a sweep or a watch. An import always counts as automatic. */
  automatic?: boolean;
  /** How the request named the session: by its whole id, or by a label (prefix, name, pane, transcript). Absent for `.`. */
  named?: "id" | "label";
  /** The folders that the session ran in. Set only when the write carries facts observed on this machine. */
  seenIn?: unknown[];
  /** The agent that signs in place of the git user. `writeRecord` sets it. */
  signer?: string;
}

export type KeptOut = "removed" | "excluded" | "folder-unknown";

export const WHY_KEPT_OUT: Record<KeptOut, string> = {
  removed: "Its record was removed.",
  excluded: "Its folder is excluded.",
  "folder-unknown": "Its folder is unknown, and this machine excludes some.",
};

export const isAutomatic = ({ automatic, verb }: WriteOrigin): boolean =>
  automatic === true || verb === "import";

interface GateContext {
  host: Host;
  keepsNoWords: boolean;
  removal: RemovalState;
  /** The version that the edit starts from. */
  stored: JsonObject | undefined;
}

/** Runs the edit, and gives what may be stored of it. Where nothing may, an automatic write gets the reason and any other is refused. */
export async function passGate(
  origin: WriteOrigin,
  context: GateContext,
  edit: () => Edited,
): Promise<Edited | { keptOut: KeptOut }> {
  const { host, removal } = context;
  const isPerson = !isAutomatic(origin) && origin.signer === undefined && !isServerCall(host);
  if (removal.isRemoved && !(isPerson && origin.named === "id")) return keepOut(origin, "removed");
  const edited = edit();
  const reason = isPerson && origin.named ? undefined : await exclusionOf(origin, context, edited.record);
  return reason ? keepOut(origin, reason) : withWordsAllowed(origin, context, edited);
}

async function exclusionOf(
  origin: WriteOrigin,
  { host, stored }: GateContext,
  record: JsonObject,
): Promise<KeptOut | undefined> {
  // This throws while a privacy setting is faulty, which stops every write that no person asked for by name.
  const isExcluded = exclusionTest(host);
  const isOwn = isSignatureOf(origin.signer, origin.id);
  // An answer, a dismissal or a note adds nothing of the session itself to a record that is there already.
  if (stored && !isOwn && !isAutomatic(origin) && !origin.seenIn) return undefined;
  const folders = [record.cwd, ...(origin.seenIn ?? []), isOwn && host.cwd].filter(
    (folder) => typeof folder === "string" && asText(folder),
  );
  if (folders.length === 0) return readConfig(host).exclude.length > 0 ? "folder-unknown" : undefined;
  return folders.some(isExcluded) ? "excluded" : undefined;
}

function keepOut(origin: WriteOrigin, keptOut: KeptOut): { keptOut: KeptOut } {
  if (isAutomatic(origin)) return { keptOut };
  const { id, signer } = origin;
  const forAgent = signer ? "Keep no record of this session, and ask the user directly. " : "";
  throw new LedgerError(
    "not-applied",
    `${id} stays out of the ledger. ${WHY_KEPT_OUT[keptOut]} Nothing was written.`,
    {
      hint: `${forAgent}A person can record it from a terminal of their own: sessledger record ${id}`,
    },
  );
}

function withWordsAllowed(
  origin: WriteOrigin,
  { keepsNoWords, removal, stored }: GateContext,
  edited: Edited,
): Edited {
  const isMarked = removal.isWithoutWords || isWithoutWords(stored);
  if (!isMarked && !keepsNoWords) return edited;
  const record = isMarked ? markedWithoutWords(edited.record) : withoutNewWords(edited.record, stored ?? {});
  // A caller that supplied quotes is told that they were dropped. Quotes that the tool derived are dropped silently.
  const handedIn = ({ harvest, observations }: JsonObject): JsonObject => ({ harvest, observations });
  if (isAutomatic(origin) || sameJson(handedIn(record), handedIn(edited.record))) {
    return { ...edited, record };
  }
  const why = isMarked ? `${origin.id} is kept without words` : `The policy's recap is "facts"`;
  return {
    ...edited,
    record,
    notices: [...edited.notices, `${why}, so quotes of the conversation were left out.`],
  };
}
