import * as z from "zod/mini";
import { ANY_ID } from "../../record/id.ts";

const text = z.optional(z.string());
const index = z.int().check(z.gte(0));

export const agentModel = z.object({
  id: z.string().check(z.regex(ANY_ID)),
  harness: z.string(),
  alias: text,
  /** The launch flags to repeat, and the names of those that cannot be. */
  flags: z.optional(z.array(z.string())),
  left_out: z.optional(z.array(z.string())),
  /** Where it started. Some harnesses find a session only from there. */
  cwd: text,
});

const paneModel = z.object({
  id: text,
  index,
  folder: z.string(),
  screen: z.string(),
  active: z.boolean(),
  agent: z.optional(agentModel),
});

const windowModel = z.object({
  session: z.string(),
  index,
  name: z.string(),
  layout: text,
  width: index,
  height: index,
  active: z.boolean(),
  panes: z.array(paneModel),
});

export const snapshotModel = z.object({
  version: z.literal(1),
  at: z.iso.datetime(),
  host: z.string(),
  /** Pane ids mean something only on this server. */
  server: z.object({ socket: z.string(), started: z.number(), pid: z.number() }),
  windows: z.array(windowModel),
  /** Sessions that share the windows of another. */
  groups: z.array(z.object({ session: z.string(), with: z.string() })),
});

export type Snapshot = z.infer<typeof snapshotModel>;
export type SavedWindow = z.infer<typeof windowModel>;
export type SavedPane = z.infer<typeof paneModel>;
export type SavedAgent = z.infer<typeof agentModel>;

export interface LivePane extends Omit<SavedPane, "screen" | "agent"> {
  id: string;
  /** Its shell has the terminal, outside copy mode. */
  atShell: boolean;
  /** The cursor's column. */
  column: number;
  terminal: string;
  /** The session whose resume command a restore typed there. */
  typed?: SavedAgent;
}

export interface LiveWindow extends Omit<SavedWindow, "panes"> {
  id: string;
  sessionId: string;
  panes: LivePane[];
}

export interface Layout extends Pick<Snapshot, "server" | "groups"> {
  windows: LiveWindow[];
  /** A restore has been run to its end on this server. */
  restored: boolean;
}

export const serverKey = ({ server }: Pick<Snapshot, "server">): string => `${server.started}-${server.pid}`;

export const agentsOf = ({ windows }: Snapshot): SavedAgent[] =>
  windows.flatMap(({ panes }) => panes.flatMap(({ agent }) => agent ?? []));

/** Whether a screen ends in a command that names the session, however its line is wrapped. */
export const endsInId = (screen: string, id: string): boolean =>
  screen.slice(-20_000).replace(/\s/g, "").slice(-200).includes(id);
