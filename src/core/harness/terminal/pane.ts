export interface Pane {
  /** Such as %12. It is the only safe target: tmux takes a name for the start of a longer one. */
  id: string;
  pid: number;
  /** Grouped sessions share their panes. */
  sessions: string[];
  window: string;
  index: string;
  socket: string;
  /** Seconds since 1970. Pane ids start again with each server. */
  serverStarted: number;
  inMode: boolean;
  /** What the program in it has set as the terminal's title. */
  title: string;
  /** A full-screen program has switched screens, and not switched back. */
  onAlternateScreen: boolean;
  /** Its terminal device, such as /dev/pts/3. */
  tty?: string;
  team?: string;
}

export function paneLabel({ sessions, window, index }: Pane): string {
  return `${sessions[0]}:${window}.${index}`;
}

/** The panes of a session, or the one pane that `session:window.pane` or `%id` names. */
export function panesNamed(panes: Pane[], name: string): Pane[] {
  const whole = panes.filter(({ sessions }) => sessions.includes(name));
  if (whole.length > 0) return whole;
  return panes.filter(
    ({ id, sessions, window, index }) =>
      id === name || sessions.some((one) => [`${one}:${window}`, `${one}:${window}.${index}`].includes(name)),
  );
}

/** tmux turns `.` and `:` in a name into `_`. */
export function similarNames(known: string[], name: string): string[] {
  const typed = name.replace(/[.:]/g, "_").toLowerCase();
  return [...new Set(known)].filter((one) => one !== name && one.toLowerCase().includes(typed)).slice(0, 5);
}
