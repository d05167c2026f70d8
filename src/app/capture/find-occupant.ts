import { LedgerError } from "../../core/errors.ts";
import {
  agentsIn,
  formerOccupants,
  likeliest,
  type Occupant,
  occupantsOf,
} from "../../core/terminal/occupant.ts";
import { type Pane, paneLabel, panesNamed, similarNames } from "../../core/terminal/pane.ts";
import { idOnScreen } from "../../core/terminal/screen.ts";
import { capturePane } from "../../io/tmux.ts";
import type { Survey } from "./survey.ts";

const HISTORY_LINES = 200;
export const HOW_TO_SHOW_ID =
  "Type /status in the agent and repeat the command while its panel is open, or give the session id. `sessledger setup` makes this automatic.";

export interface PaneReading {
  pane: Pane;
  occupants: Occupant[];
  /** An agent runs there, and nothing says which session it is. */
  unidentified: boolean;
}

/** The registry, else the bindings, else the screen. */
export async function readPane(survey: Survey, pane: Pane): Promise<PaneReading> {
  const agents = agentsIn(survey, pane);
  const occupants = occupantsOf(survey, pane);
  if (occupants.length === 0) {
    const shown = idOnScreen(
      await capturePane(survey.host, pane, { history: agents.length > 0 ? 0 : HISTORY_LINES }),
      agents.length > 0,
    );
    if (shown) occupants.push({ ...shown, pane, evidence: "screen", agent: agents[0] });
  }
  return { pane, occupants, unidentified: agents.length > occupants.length };
}

/** The one session that a tmux name means. Anything less than one clear answer is refused. */
export async function findOccupant(survey: Survey, name: string): Promise<Occupant> {
  const { panes } = survey;
  const readings = await Promise.all(panesNamed(panes, name).map((pane) => readPane(survey, pane)));
  const unidentified = readings.filter((reading) => reading.unidentified).map(({ pane }) => pane);
  let candidates = likeliest(readings.flatMap(({ occupants }) => occupants));
  if (candidates.length === 0 && unidentified.length === 0) {
    // The tmux session has gone, or has come back empty after a restart.
    const former = formerOccupants(survey, name);
    const running = former.filter(
      ({ agent }, index) => agent && former.findIndex((one) => one.agent?.pid === agent.pid) === index,
    );
    candidates = running.length > 0 ? running : former.slice(0, 1);
  }
  const [only, second] = candidates;
  if (only && !second && unidentified.length === 0) return unlessSuperseded(survey, name, only);
  if (second || (only && (only.agent || !only.ended))) throw several(name, candidates, unidentified);
  if (readings.length > 0) {
    throw new LedgerError(
      "not-found",
      `Nothing shows which session is in tmux "${name}". Nothing was written.`,
      { hint: HOW_TO_SHOW_ID },
    );
  }

  const similar = similarNames(
    [
      ...panes.flatMap(({ sessions }) => sessions),
      ...survey.bound.flatMap(({ last }) => last.tmux?.session ?? []),
    ],
    name,
  );
  throw new LedgerError("not-found", `There is no tmux session "${name}", and no binding line names one.`, {
    hint:
      similar.length > 0
        ? `Did you mean ${similar.map((one) => `"${one}"`).join(" or ")}?`
        : "`sessledger status` lists the panes.",
  });
}

/** A later line about this name that cannot be read may be the one that names its session. */
function unlessSuperseded({ unreadable }: Survey, name: string, occupant: Occupant): Occupant {
  const { id, agent, since = Infinity } = occupant;
  const doubt = agent
    ? undefined
    : unreadable.find(
        ({ text, after }) => after >= since && text.includes(JSON.stringify(name)) && !text.includes(id),
      );
  if (!doubt) return occupant;
  throw new LedgerError(
    "ambiguous",
    `${doubt.file}:${doubt.line} is about tmux "${name}" and is no valid binding line, so ${id} may not be its latest session. Nothing was written.`,
    {
      hint: "Mend or delete that line, or give the session id.",
    },
  );
}

function several(name: string, occupants: Occupant[], unidentified: Pane[]): LedgerError {
  const candidates = [
    ...occupants.map(({ id, pane }) => ({ session_id: id, pane: pane ? paneLabel(pane) : null })),
    ...unidentified.map((pane) => ({ session_id: null, pane: paneLabel(pane) })),
  ];
  const listed = candidates.map(
    ({ session_id, pane }) => `${session_id ?? "one with no known id"}${pane ? ` in ${pane}` : ""}`,
  );
  return new LedgerError(
    "ambiguous",
    `tmux "${name}" holds several sessions: ${listed.join(", ")}. Nothing was written.`,
    {
      hint: "Give the session id, or one pane as --tmux NAME:WINDOW.PANE.",
      data: { candidates },
    },
  );
}
