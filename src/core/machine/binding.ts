import * as z from "zod/mini";
import { timeOf } from "../base/dates.ts";
import { believableArgv, DEFAULT_HARNESS, roleOf } from "../harness/all.ts";
import type { Role } from "../harness/harness.ts";
import { cleanId, isSessionId } from "../record/id.ts";

// Other tools write these lines too. A field of another shape is dropped, and the line is kept.
const lenient = <Model extends z.ZodMiniType>(model: Model) => z.catch(z.optional(model), undefined);
const text = lenient(z.string().check(z.minLength(1)));
const label = lenient(z.pipe(z.union([z.string().check(z.minLength(1)), z.number()]), z.transform(String)));

const namedObject = z.pipe(
  z.object({ name: z.string() }),
  z.transform(({ name }) => name),
);
const commandLine = z.pipe(
  z.string(),
  z.transform((line) => believableArgv(line.split(/\s+/))),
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
  role: lenient(z.enum(["interactive", "headless", "background", "service", "client"])),
  cwd: text,
  transcript_path: text,
  launch_alias: text,
  argv: lenient(z.union([z.array(z.string()), commandLine])),
  name: lenient(z.object({ name: text, former: lenient(z.array(z.union([z.string(), namedObject]))) })),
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
  /** What its process does, where the line tells. A `client` is a terminal program that shows a session which a service runs. */
  role: Role | "client" | undefined;
  /** The hook itself saw a terminal program. Arguments alone do not show a prompt that came down a pipe. */
  attended: boolean;
  time: number;
  harness: string;
  /** Written by our own hook, which notes first prompts too. */
  own: boolean;
}

export const hasNoPane = (role: Binding["role"]): boolean => role === "service" || role === "background";

export function parseBinding(line: string, own: boolean): Binding | undefined {
  try {
    const parsed = z.parse(lineModel, JSON.parse(line.trim()));
    const [time, harness, id] = [
      timeOf(parsed.at),
      parsed.agent?.toLowerCase() ?? DEFAULT_HARNESS,
      cleanId(parsed.session_id),
    ];
    if (time === undefined || !isSessionId(id, harness)) return undefined;
    const role = parsed.role ?? (parsed.argv?.[0] ? roleOf(harness, parsed.argv) : undefined);
    const attended = parsed.tmux !== undefined && (parsed.role === "interactive" || parsed.role === "client");
    // A daemon or a background process has the variables of whichever pane first started it, so they are dropped.
    const elsewhere = hasNoPane(role) && { tmux: undefined, team: undefined, launch_alias: undefined };
    return { ...parsed, session_id: id, time, harness, own, role, attended, ...elsewhere };
  } catch {
    return undefined;
  }
}
