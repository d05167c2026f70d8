import { idKey } from "../../core/record/id.ts";
import { type Binding, parseBinding } from "../../core/terminal/binding.ts";
import { type BoundSession, boundSessions } from "../../core/terminal/bound-sessions.ts";
import type { Machine } from "../../core/terminal/occupant.ts";
import type { Pane } from "../../core/terminal/pane.ts";
import { existingBindingsFile, ownBindingsFile } from "../../io/binding-files.ts";
import { statOf } from "../../io/files.ts";
import type { Host } from "../../io/host.ts";
import { readLines } from "../../io/lines.ts";
import { readProcesses } from "../../io/process-table.ts";
import { liveSessions } from "../../io/registry.ts";
import { listPanes } from "../../io/tmux.ts";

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
  panes: Pane[];
  unreadable: Unreadable[];
  /** Every session that a binding line of this machine names, headless runs included. */
  sessions: Map<string, BoundSession>;
}

export async function surveyWithPanes(host: Host): Promise<Survey> {
  return surveyMachine(host, await listPanes(host));
}

export async function surveyMachine(host: Host, panes: Pane[] = []): Promise<Survey> {
  const unreadable: Unreadable[] = [];
  // Lines first: a session that starts in between must not look as if its process had vanished.
  const sessions = boundSessions(readBindings(host, unreadable));
  const processes = await readProcesses(host);
  const isPhantom = ({ besideResume, transcriptPath }: BoundSession): boolean =>
    besideResume && !(transcriptPath && statOf(transcriptPath));
  const bound = [...sessions.values()].filter((session) => !session.headless && !isPhantom(session));
  const live = (await liveSessions(host, processes, panes)).filter(
    ({ id }) => !sessions.get(idKey(id))?.besideResume || bound.some((one) => one.id === id),
  );
  return { host, panes, unreadable, sessions, processes, bound, live };
}

function readBindings(host: Host, unreadable: Unreadable[]): Binding[] {
  const shortName = (name: string): string | undefined => name.toLowerCase().split(".")[0];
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
      // A home can be shared between machines, and another's panes and processes are not ours.
      if (binding && shortName(binding.host ?? host.hostname) === shortName(host.hostname)) {
        bindings.push(binding);
      }
    }
  }
  return bindings;
}
