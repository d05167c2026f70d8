import * as z from "zod/mini";
import { digest } from "../../../core/base/digest.ts";
import { LedgerError } from "../../../core/base/errors.ts";
import { type JsonObject, parseObject } from "../../../core/base/json/value.ts";
import type { Verb } from "../../../core/ledger/commit-message.ts";
import { lifecycleOf } from "../../../core/machine/observed-status.ts";
import { editRecord, type Writer } from "../../../core/record/edit/edit.ts";
import { applyLifecycle, type Lifecycle } from "../../../core/record/edit/lifecycle.ts";
import type { StoredWait } from "../../../core/record/questions/wait.ts";
import { waitsWithoutNewWords } from "../../../core/record/without-words.ts";
import type { Host } from "../../../io/base/host.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { attemptWrite } from "../../ledger/write/write-many.ts";
import type { Written } from "../../ledger/write/write-record.ts";
import { gatherFacts } from "../../machine/session-facts.ts";
import type { Survey } from "../../machine/survey.ts";
import { inboxOf } from "../../questions/answers/inbox.ts";
import type { Standing } from "./standing.ts";

// What the monitor stores of a wait: in the record, and in the session's inbox.

/** One look at one session. */
export interface Visit {
  ledger: Ledger;
  survey: Survey;
  standing: Standing;
}

/** `open`: it waits for a person, or for the agent to finish. `moving`: something is under way, so look again soon. */
export type WaitState = "settled" | "open" | "moving";

/** Changes a session's record and brings its facts up to date, in one commit. */
export async function writeWithFacts(
  { ledger, survey, standing }: Visit,
  verb: Verb,
  change: (record: JsonObject, writer: Writer) => JsonObject,
): Promise<Written> {
  const { id, agent } = standing;
  const [{ facts }, bound] = [await gatherFacts(survey, standing), survey.bound.get(id)];
  const lifecycle: Lifecycle = bound
    ? lifecycleOf(bound, survey)
    : { status: agent ? "in_progress" : "unreviewed" };
  const attempt = await attemptWrite(ledger, {
    id,
    verb,
    automatic: true,
    seenIn: [facts.cwd],
    edit(stored, writer) {
      const edited = editRecord(
        stored,
        { id, idSource: bound ? "hook" : "registry", facts, lifecycle },
        writer,
      );
      // While a session was held, its end did not change its status.
      const record = applyLifecycle(change(edited.record, writer), lifecycle);
      const wordless = writer.recap === "words" ? {} : waitsWithoutNewWords(record, stored ?? {});
      return { ...edited, record: { ...record, ...wordless } };
    },
  });
  if ("problem" in attempt) throw new LedgerError("not-applied", attempt.problem);
  return attempt.written;
}

const progressModel = z.object({
  /** When the wait began. */
  since: z.number(),
  /** When it was first found to be over. One look can be wrong, as while a harness rewrites its registry. */
  goneAt: z.optional(z.number()),
  /** The reply that is on its way to the agent, and the dialog whose hook is to take it. */
  handed: z.optional(z.object({ key: z.string(), at: z.number(), dialog: z.optional(z.string()) })),
  /** The turn that replied to a question back. The wait goes on for as long as that turn is the last. */
  goesOnAfter: z.optional(z.string()),
  wasAskedBack: z.optional(z.boolean()),
  isDone: z.optional(z.boolean()),
});

export type Progress = z.output<typeof progressModel>;

const noteOf = ({ id, at }: Pick<StoredWait, "id" | "at">) => `wait-${digest(`${id} ${at}`)}` as const;

/** Nothing for a wait that another machine has forwarded. */
export function readProgress(host: Host, id: string, wait: StoredWait): Progress | undefined {
  return z.safeParse(progressModel, parseObject(inboxOf(host, id).read(noteOf(wait))?.text ?? "")).data;
}

export function saveProgress(
  host: Host,
  id: string,
  wait: Pick<StoredWait, "id" | "at">,
  progress: Progress,
): void {
  inboxOf(host, id).write(noteOf(wait), JSON.stringify(progress));
}
