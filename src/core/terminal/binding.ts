import * as z from "zod/mini";
import { timeOf } from "../record/dates.ts";
import { cleanId, isSessionId } from "../record/id.ts";

// Other tools write these lines too. A field of another shape is dropped, and the line is kept.
const lenient = <Model extends z.ZodMiniType>(model: Model) => z.catch(z.optional(model), undefined);
const text = lenient(z.string().check(z.minLength(1)));
const label = lenient(z.pipe(z.union([z.string().check(z.minLength(1)), z.number()]), z.transform(String)));

export const namesModel = lenient(
  z.array(
    z.union([
      z.string(),
      z.pipe(
        z.object({ name: z.string() }),
        z.transform(({ name }) => name),
      ),
    ]),
  ),
);

const lineModel = z.object({
  at: z.string(),
  event: z.string(),
  source: text,
  agent: text,
  session_id: z.string(),
  host: text,
  pid: lenient(z.coerce.number().check(z.gt(0))),
  pid_stamp: text,
  cwd: text,
  transcript_path: text,
  launch_alias: text,
  argv: lenient(
    z.union([
      z.array(z.string()),
      z.pipe(
        z.string(),
        z.transform((line) => line.split(/\s+/)),
      ),
    ]),
  ),
  name: lenient(z.object({ name: text, former: namesModel })),
  tmux: lenient(
    z.object({
      session: label,
      window: label,
      pane: label,
      pane_id: text,
      socket: text,
      server_started: lenient(z.number()),
    }),
  ),
  team: lenient(z.object({ id: label })),
  title: text,
});

/** A line that says which session held which tmux pane, and when. */
export interface Binding extends z.output<typeof lineModel> {
  time: number;
  harness: string;
  /** Written by our own hook, which notes first prompts too. */
  own: boolean;
}

export function parseBinding(line: string, own: boolean): Binding | undefined {
  try {
    const parsed = z.parse(lineModel, JSON.parse(line.trim()));
    const [time, harness, id] = [
      timeOf(parsed.at),
      parsed.agent?.toLowerCase() ?? "claude",
      cleanId(parsed.session_id),
    ];
    return time !== undefined && isSessionId(id, harness)
      ? { ...parsed, session_id: id, time, harness, own }
      : undefined;
  } catch {
    return undefined;
  }
}
