import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../../core/base/errors.ts";
import { withoutControls } from "../../../core/base/text.ts";
import type { RestorePlan } from "../../../core/live/restore/plan.ts";
import {
  endsInId,
  type Layout,
  type LivePane,
  type SavedPane,
  type Snapshot,
} from "../../../core/live/restore/snapshot.ts";
import { readWindowLayout } from "../../../core/live/restore/window-layout.ts";
import { resumeCommand } from "../../../core/record/session/resume-command.ts";
import { attempt, isFolder, listFolder } from "../../../io/base/files.ts";
import type { Host } from "../../../io/base/host.ts";
import { capturePane, sendKeys } from "../../../io/machine/tmux.ts";
import {
  applyLayout,
  floatOver,
  focus,
  joinGroup,
  markTyped,
  type NewPane,
  newWindow,
  readLayout,
  showInPane,
  splitAfter,
  type TmuxIds,
} from "../../../io/machine/tmux-layout.ts";

/** How long shells may take to show a prompt. Keys typed before it are echoed twice, or swallowed. */
const PATIENCE_MS = 15_000;

/** The first of a pane's folders that still exists. */
export function folderOf({ agent, folder }: SavedPane): string | undefined {
  return [agent?.cwd, folder].find((path) => path?.startsWith("/") && attempt(() => isFolder(path)));
}

/** The command to type into a pane. It starts with `cd` only where the shell is in another folder. */
export function commandFor(saved: SavedPane, shellFolder: string | undefined): string | undefined {
  const [{ agent }, folder] = [saved, folderOf(saved)];
  return (
    agent &&
    resumeCommand(
      { id: agent.id, harness: agent.harness, cwd: folder === (shellFolder ?? folder) ? undefined : folder },
      agent,
    )
  );
}

/** Carries the plan out, and gives what went wrong with each pane. One that fails stops no other. */
export async function rebuild(
  host: Host,
  plan: RestorePlan,
  groups: Snapshot["groups"],
  layout: Layout | undefined,
): Promise<Map<SavedPane, string>> {
  const failures = new Map<SavedPane, string>();
  const sessions = new Map(layout?.windows.map(({ session, sessionId }) => [session, sessionId]));
  const commands = new Map(
    plan.reuse.map(({ saved, pane }) => [pane.id, { saved, text: commandFor(saved, pane.folder) }]),
  );
  const screens = mkdtempSync(join(tmpdir(), "sessledger-screens-"));
  let files = 0;
  const newPane = (saved: SavedPane) => {
    const screenFile = join(screens, `${files++}`);
    // A terminal answers some escape sequences by typing, so a saved screen has none.
    writeFileSync(screenFile, saved.screen && `${withoutControls(saved.screen)}\n`, { mode: 0o600 });
    return { screenFile, folder: folderOf(saved) ?? host.home };
  };
  try {
    for (const window of plan.build) {
      const { made, failed } = await buildWindow(host, sessions, window, newPane);
      for (const [saved, id] of made) commands.set(id, { saved, text: commandFor(saved, undefined) });
      for (const [saved, why] of failed) failures.set(saved, why);
    }
    const names = new Set([...sessions.keys(), ...(layout?.groups ?? []).map(({ session }) => session)]);
    for (const group of groups.filter(({ session }) => !names.has(session))) {
      const id = sessions.get(group.with);
      if (id) await joinGroup(host, group.session, id);
    }
    await waitFor(host, async () => listFolder(screens).length === 0);
  } finally {
    rmSync(screens, { recursive: true, force: true });
  }
  for (const { saved, pane } of plan.reuse) await showScreen(host, saved, pane);
  await typeCommands(host, commands, failures);
  return failures;
}

/**
 * Makes a window's panes, and gives the id of each or why it failed. `sessions` has the id of each tmux session by
 * its name, and gains any that is made.
 */
async function buildWindow(
  host: Host,
  sessions: Map<string, string>,
  window: RestorePlan["build"][number],
  prepare: (saved: SavedPane) => NewPane,
): Promise<{ made: Map<SavedPane, string>; failed: Map<SavedPane, string> }> {
  const [made, failed] = [new Map<SavedPane, string>(), new Map<SavedPane, string>()];
  const add = async (
    saved: SavedPane,
    make: (pane: NewPane) => Promise<TmuxIds>,
  ): Promise<TmuxIds | undefined> => {
    const pane = prepare(saved);
    try {
      const ids = await make(pane);
      sessions.set(window.session, ids.session);
      made.set(saved, ids.pane);
      return ids;
    } catch (error) {
      rmSync(pane.screenFile);
      failed.set(saved, messageOf(error));
      return undefined;
    }
  };
  const open = (pane: NewPane, index?: number): Promise<TmuxIds> =>
    newWindow(host, sessions.get(window.session), { ...window, index }, pane);
  const layout = readWindowLayout(window.layout ?? "");
  const boxOf = ({ id = "" }: SavedPane) => layout?.floating.get(id);

  let last: TmuxIds | undefined;
  for (const saved of window.panes.filter((one) => !boxOf(one))) {
    const before = last;
    last =
      (await add(saved, (pane) => (before ? splitAfter(host, before, pane) : open(pane, window.index)))) ??
      last;
  }
  const tiled = last;
  // Before any pane floats, since tmux 3.7 takes no layout after that.
  if (tiled && layout) await applyLayout(host, tiled, layout);
  for (const saved of window.panes) {
    const box = boxOf(saved);
    if (!box) continue;
    // A pane that cannot float gets a window of its own, and so leaves the layout whole.
    await add(saved, (pane) =>
      tiled ? floatOver(host, tiled, box, pane).catch(() => open(pane)) : open(pane),
    );
  }
  const active = window.panes.find((saved) => saved.active && window.panes.length > 1);
  if (tiled) await focus(host, tiled, { pane: active && made.get(active), active: window.active });
  return { made, failed };
}

/** Prints the saved screen, unless the pane shows it already. The prompt is drawn again below it, where the shell expects its cursor. */
async function showScreen(host: Host, { screen }: SavedPane, pane: LivePane): Promise<void> {
  const shown = await capturePane(host, pane, { history: 2000 });
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  if (squeezed(shown).includes(squeezed(screen).slice(-200))) return;
  const prompt = (shown.trimEnd().split("\n").at(-1) ?? "").padEnd(pane.column).slice(0, pane.column);
  attempt(() => showInPane(pane, withoutControls(`\n${screen}\n${prompt}`)));
}

async function waitFor(host: Host, condition: () => Promise<boolean>): Promise<void> {
  for (const deadline = host.now() + PATIENCE_MS; !(await condition()) && host.now() < deadline; ) {
    await host.sleep(50);
  }
}

/** A command holds no control character, and Enter is never sent. */
async function typeCommands(
  host: Host,
  commands: Map<string, { saved: SavedPane; text?: string }>,
  failures: Map<SavedPane, string>,
): Promise<void> {
  const due = new Map([...commands].filter(([, { text }]) => text));
  const typed = new Map<string, SavedPane>();
  await waitFor(host, async () => {
    for (const pane of (await readLayout(host))?.windows.flatMap(({ panes }) => panes) ?? []) {
      const { saved, text } = due.get(pane.id) ?? {};
      if (!saved?.agent || !text || !pane.atShell || pane.column === 0) continue;
      due.delete(pane.id);
      try {
        await sendKeys(host, pane, "C-u");
        await sendKeys(host, pane, { text });
        await markTyped(host, pane.id, saved.agent);
        typed.set(pane.id, saved);
      } catch (error) {
        failures.set(saved, messageOf(error));
      }
    }
    return due.size === 0;
  });
  for (const { saved } of due.values()) {
    failures.set(saved, "Its shell showed no prompt, so nothing was typed.");
  }
  await waitFor(host, async () => {
    for (const [id, { agent }] of typed) {
      if (endsInId(await capturePane(host, { id }), agent?.id ?? "")) typed.delete(id);
    }
    return typed.size === 0;
  });
  for (const saved of typed.values()) {
    failures.set(saved, "The command was typed, and its pane does not show it.");
  }
}
