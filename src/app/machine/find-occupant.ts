import { LedgerError } from "../../core/base/errors.ts";
import { lastSegment } from "../../core/base/paths.ts";
import { oneLine } from "../../core/base/text.ts";
import { harnessNamed } from "../../core/harness/all.ts";
import { type Pane, paneLabel, panesNamed, similarNames } from "../../core/harness/terminal/pane.ts";
import type { Process } from "../../core/harness/terminal/processes.ts";
import { idOnScreen } from "../../core/machine/id-on-screen.ts";
import { showsKilledAgent } from "../../core/machine/observed-status.ts";
import {
  agentsIn,
  formerOccupants,
  harnessOfProcess,
  likeliestOccupants,
  type Occupant,
  occupantsOf,
  unknownProgramsIn,
} from "../../core/machine/occupant.ts";
import { capturePane } from "../../io/machine/tmux.ts";
import type { Survey } from "./survey.ts";

const HISTORY_LINES = 200;

interface PaneReading {
  pane: Pane;
  occupants: Occupant[];
  /** An agent runs there, and nothing says which session it is. */
  unidentified: boolean;
  /** The harness of the agent that runs there, or else the name of a program that is no known agent. */
  harness?: string;
  unknownProgram?: string;
}

export function howToShowId({ harness }: Pick<PaneReading, "harness"> = {}): string {
  const how = harnessNamed(harness)?.howToShowId;
  return `${how ? `${how}, or give` : "Give"} the session id. \`sessledger setup\` makes this automatic.`;
}

/** The sessions in a pane, from the harness's registry, or else the binding lines, or else the screen. */
export async function readPane(survey: Survey, pane: Pane): Promise<PaneReading> {
  const [agents, [program]] = [agentsIn(survey, pane), unknownProgramsIn(survey, pane)];
  const [agent] = agents;
  const harness = agent && harnessOfProcess(agent);
  const unknownProgram = program && oneLine(lastSegment(program.argv[0] ?? "") ?? "?");
  let occupants = agent ? await checkedOccupants(survey, pane, agent) : occupantsOf(survey, pane);
  const [bound] = occupants;
  // The agent may have switched to another session before it exited, and then only its exit text says so.
  const mayHaveSwitched =
    bound?.holder &&
    harnessNamed(bound.harness)?.program?.switchesSessionSilently &&
    !showsKilledAgent(survey, pane, bound);
  if (!bound || mayHaveSwitched) {
    const screen = await capturePane(survey.host, pane, { history: agent || bound ? 0 : HISTORY_LINES });
    const shown = idOnScreen(screen, { harness, stranger: unknownProgram !== undefined });
    if (shown && shown.id !== bound?.id) occupants = [{ ...shown, pane, evidence: "screen", agent }];
  }
  return { pane, occupants, unidentified: agents.length > occupants.length, harness, unknownProgram };
}

/**
 * A harness with a database can switch sessions with no hook until the next prompt. So a pane's supposed session is
 * checked against the database: it must not have ended, and must have the title that the pane shows.
 */
async function checkedOccupants(survey: Survey, pane: Pane, agent: Process): Promise<Occupant[]> {
  const occupants = occupantsOf(survey, pane);
  const harness = harnessNamed(harnessOfProcess(agent));
  if (harness?.store?.kind !== "database") return occupants;
  const traces = (await survey.listed())
    .map(({ trace }) => trace)
    .filter((trace) => trace.harness === harness.name && !trace.subagentOf);
  const shows = (title: string | undefined): boolean | undefined =>
    harness.program?.showsTitle?.(pane.title, title);
  const kept = occupants.filter(({ id, harness: name, evidence }) => {
    const trace =
      name === harness.name && evidence !== "screen" ? traces.find((one) => one.id === id) : undefined;
    return !trace || (!trace.ending && shows(trace.titles.generated) !== false);
  });
  if (kept.length > 0) return kept;
  const [titled, another] = traces.filter(({ titles }) => titles.generated && shows(titles.generated));
  return titled && !another && agent.foreground
    ? [{ id: titled.id, harness: harness.name, pane, evidence: "registry", agent }]
    : [];
}

/** The one session that a tmux name means. Anything less than one clear answer is refused. */
export async function findOccupant(survey: Survey, name: string): Promise<Occupant> {
  const { panes } = survey;
  const readings = await Promise.all(panesNamed(panes, name).map((pane) => readPane(survey, pane)));
  const unidentified = readings.filter((reading) => reading.unidentified).map(({ pane }) => pane);
  let candidates = likeliestOccupants(readings.flatMap(({ occupants }) => occupants));
  const unknownProgram = readings.find((reading) => reading.unknownProgram)?.unknownProgram;
  if (candidates.length === 0 && unidentified.length === 0 && !unknownProgram) {
    // The tmux session has gone, or has come back empty after a restart.
    const former = formerOccupants(survey, name);
    const running = former.filter(
      ({ agent }, index) => agent && former.findIndex((one) => one.agent?.pid === agent.pid) === index,
    );
    candidates = running.length > 0 ? running : former.slice(0, 1);
  }
  const [only, second] = candidates;
  if (only && !second && unidentified.length === 0) return unlessSuperseded(survey, name, only);
  if (second || (only && (only.agent || !only.ended))) throw ambiguousName(name, candidates, unidentified);
  if (readings.length > 0) {
    const why =
      unknownProgram && unidentified.length === 0
        ? `: ${unknownProgram} runs there, which is no known agent`
        : "";
    const message = `Nothing shows which session is in tmux "${name}"${why}. Nothing was written.`;
    throw new LedgerError("not-found", message, {
      hint: howToShowId(readings.find((one) => one.unidentified)),
    });
  }

  const known = [...panes.flatMap(({ sessions }) => sessions), ...survey.bound.tmuxNames()];
  const similar = similarNames(known, name).map((one) => `"${one}"`);
  throw new LedgerError("not-found", `There is no tmux session "${name}", and no binding line names one.`, {
    hint: similar[0] ? `Did you mean ${similar.join(" or ")}?` : "`sessledger status` lists the panes.",
  });
}

/** Refuses the occupant if a later binding line about this tmux name is unreadable, since that line may name another session. */
function unlessSuperseded({ unreadable }: Survey, name: string, occupant: Occupant): Occupant {
  const { id, agent, since = Infinity } = occupant;
  if (agent) return occupant;
  const doubt = unreadable.find(
    ({ text, after }) => after >= since && text.includes(JSON.stringify(name)) && !text.includes(id),
  );
  if (!doubt) return occupant;
  const message = `${doubt.file}:${doubt.line} is about tmux "${name}" and is no valid binding line, so ${id} may not be its latest session. Nothing was written.`;
  throw new LedgerError("ambiguous", message, { hint: "Mend or delete that line, or give the session id." });
}

function ambiguousName(name: string, occupants: Occupant[], unidentified: Pane[]): LedgerError {
  const candidates = [
    ...occupants.map(({ id, pane }) => ({ session_id: id, pane: pane ? paneLabel(pane) : null })),
    ...unidentified.map((pane) => ({ session_id: null, pane: paneLabel(pane) })),
  ];
  const listed = candidates.map(
    ({ session_id, pane }) => `${session_id ?? "one with no known id"}${pane ? ` in ${pane}` : ""}`,
  );
  const message = `tmux "${name}" holds several sessions: ${listed.join(", ")}. Nothing was written.`;
  const hint = "Give the session id, or one pane as --tmux NAME:WINDOW.PANE.";
  return new LedgerError("ambiguous", message, { hint, data: { candidates } });
}
