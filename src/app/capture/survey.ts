import { idKey } from "../../core/record/id.ts";
import { type Binding, parseBinding } from "../../core/terminal/binding.ts";
import { type BoundSession, boundSessions } from "../../core/terminal/bound-sessions.ts";
import type { Machine } from "../../core/terminal/occupant.ts";
import type { Pane } from "../../core/terminal/pane.ts";
import { existingBindingsFile, ownBindingsFile } from "../../io/binding-files.ts";
import { statOf } from "../../io/files.ts";
import { type Host, isThisMachine } from "../../io/host.ts";
import { readLines } from "../../io/lines.ts";
import { readProcesses } from "../../io/process-table.ts";
import { liveSessions } from "../../io/registry.ts";
import { listPanes } from "../../io/tmux.ts";
import { hermesSessions, type Located } from "./hermes-sessions.ts";

/** A binding line that cannot be read. `after` is the time of the line before it. */
interface Unreadable {
  file: string;
  line: number;
  text: string;
  after: number;
}

/** One look at this machine's agents. */
export interface Survey extends Machine {
  host: Host;
  /** When it was last known to hold. */
  at: number;
  panes: Pane[];
  /** Read when first asked for. */
  hermes: () => Promise<Located[]>;
  /** What could not be read. */
  problems: string[];
  unreadable: Unreadable[];
  /** Every session that a binding line of this machine names, headless runs included. */
  sessions: Map<string, BoundSession>;
}

export async function surveyWithPanes(host: Host): Promise<Survey> {
  return surveyMachine(host, await listPanes(host));
}

export async function surveyMachine(host: Host, panes: Pane[] = []): Promise<Survey> {
  const [at, unreadable, problems] = [host.now(), [] as Unreadable[], [] as string[]];
  // Lines first: a session that starts in between must not look as if its process had vanished.
  const sessions = boundSessions(readBindings(host, unreadable));
  const processes = await readProcesses(host);
  const isPhantom = ({ besideResume, transcriptPath }: BoundSession): boolean =>
    besideResume && !(transcriptPath && statOf(transcriptPath));
  const bound = [...sessions.values()].filter((session) => !session.headless && !isPhantom(session));
  const live = (await liveSessions(host, processes, panes)).filter(
    ({ id }) => !sessions.get(idKey(id))?.besideResume || bound.some((one) => one.id === id),
  );
  let read: Promise<Located[]> | undefined;
  const hermes = () => (read ??= hermesSessions(host, problems));
  return { host, at, panes, unreadable, problems, sessions, processes, bound, live, hermes };
}

function readBindings(host: Host, unreadable: Unreadable[]): Binding[] {
  const bindings: Binding[] = [];
  for (const [file, own] of [
    [existingBindingsFile(host), false],
    [ownBindingsFile(host), true],
  ] as const) {
    let [line, after] = [0, 0];
    for (const text of statOf(file) ? readLines(file) : []) {
      line++;
      const binding = parseBinding(text ?? "", own);
      after = binding?.time ?? after;
      if (!binding && text?.trim()) unreadable.push({ file, line, text, after });
      if (binding && isThisMachine(host, binding.host)) {
        bindings.push(binding);
      }
    }
  }
  return bindings;
}
