// The interface of a harness. All that is particular to one stands in its own module, and every member but the first
// three is optional. Modules are pure: the disk, the processes and the panes are passed in.

import type { Json, JsonObject } from "../base/json/value.ts";
import type { Meta, TranscriptEntry } from "./conversation/event.ts";
import type { DialogHook } from "./dialog.ts";
import type { Flag } from "./flags.ts";
import type { Pane } from "./terminal/pane.ts";
import type { Process, Processes } from "./terminal/processes.ts";

export interface Harness {
  /** As records and hook commands spell it. */
  name: string;
  /** As people call it. */
  label: string;
  /** The words that resume a session. The id ends them, where `restore` looks for it. */
  resume(id: string, flags: string[]): string[];
  /** The form of its ids. Where `only` is set, no other text passes for an id of this harness. */
  ids?: { form: RegExp; only?: boolean };
  /** Its folder of settings and sessions. */
  home?: Home;
  store?: LineStore | DatabaseStore;
  program?: Program;
  /** Where its screen shows a session's id. */
  screen?: ScreenLabel[];
  /** What a person can do when nothing shows the id of a running session. */
  howToShowId?: string;
  /**
   * The sessions that the variables of a shell call name, each with the variable that names it. With `byProcess` the
   * variable may hold a subagent's id or none, so the session is the one that the calling process runs.
   */
  callers?: (variables: Variables) => { variable: string; source?: string; byProcess?: boolean }[];
  setup?: Setup;
  oneAnswer?: OneAnswer;
}

/** How its model is asked one thing, with no tools, MCP servers or hooks, and with no transcript left behind. */
export interface OneAnswer {
  program: string;
  /** Variables with a key that is billed by use, other than those that end in `_API_KEY`. */
  billedKeys?: string[];
  /** Variables by which it would take itself for a part of the session that started it. */
  sessionVariables: string[];
  ask(prompt: string, launcher: Launcher): Promise<{ text: string } | { failure: string }>;
}

/** Runs a harness's program in an empty folder, which is deleted afterwards. */
export interface Launcher {
  run(args: string[], input?: string): Promise<{ ok: boolean; stdout: string; stderr: string }>;
  /** Puts a file in that folder, and gives its path. */
  write(name: string, text: string): string;
}

interface Home {
  folder: string;
  /** The variable that moves it, and the folder that its value means, where that is not the value itself. */
  variable: string;
  from?: (value: string) => string;
  /** Below it: a folder of further homes, each with settings and sessions of its own, and the flag that picks one. */
  profiles?: { folder: string; flag: string };
}

export type Variables = Record<string, string | undefined>;

/** Read-only access to the disk. What is missing or unreadable gives undefined or an empty list. */
export interface Disk {
  /** The paths of a folder's entries, and of every file at any depth below it. */
  list: (folder: string) => string[];
  filesBelow(folder: string): string[];
  modifiedAt(path: string): number | undefined;
  text(path: string): string | undefined;
  /** A small JSON file, and the objects of a JSON Lines file as they are asked for. */
  json(path: string): JsonObject | undefined;
  jsonLines(path: string): Iterable<JsonObject>;
  /** The files that a process has open, where the system tells. */
  openBy(pid: number): string[];
  /** In hex. Some harnesses name a folder after the hash of a path. */
  sha256(text: string): string;
}

/** Turns the items of one file or database into entries, in order. It may start anywhere, if it is told the session. */
export type Parser = (item: JsonObject) => TranscriptEntry | undefined;

export interface FileOnDisk {
  disk: Disk;
  path: string;
}

interface Store {
  /** `file` is for what the lines do not say, and is given where they are read from the start. */
  parser(session?: string, file?: FileOnDisk): Parser;
  /** A variable that moves the store by itself, and not its home. */
  variable?: string;
  /** Where the store also holds sessions that are no coding work: the sources that are. */
  codingSources?: string[];
}

/** JSON Lines files. */
export interface LineStore extends Store {
  kind: "lines";
  /** Below the home. */
  folders: string[];
  /** Further folders, in which a setting, a variable or another build keeps transcripts. They may start with `~`. */
  elsewhere?(disk: Disk, home: string, variables: Variables): (string | undefined)[];
  /** Where those folders hold other files too: the paths of the transcripts. */
  holds?: RegExp;
  /** Where older releases kept a session as one JSON object: the paths of those files, and the lines that one stands for. */
  wholeFiles?: { path: RegExp; linesOf(whole: JsonObject): Json[] };
  /** A path to show in a hint. */
  example: string;
  /** Whether a line is one that only this harness writes. Reading starts at the first such line. */
  recognises(line: JsonObject): boolean;
  /** Whether a line is of a kind that this release has seen, be it of use or not. */
  knows(line: JsonObject): boolean;
  /** The release of the harness that wrote a line, where the line says. */
  releaseIn?(line: JsonObject): Json | undefined;
  /** A session's own files in the folders of transcripts, oldest first. */
  filesOf(disk: Disk, folders: string[], id: string): string[];
  /** For subagents that are stored under their parent's id: their files, and the way back from one of them. */
  subagentFiles?(disk: Disk, path: string, id: string): string[];
  parentFile?(disk: Disk, path: string, id: string): string | undefined;
  /** What the harness keeps about a session outside the transcript at `path`. */
  metaBeside?(disk: Disk, path: string, id: string): Meta | undefined;
}

export type Query = (sql: string, values?: (string | number)[]) => JsonObject[];

/** SQLite. */
export interface DatabaseStore extends Store {
  kind: "database";
  fileName: string;
  /** The names that other builds give the file. */
  otherNames?: RegExp;
  /** Tables that seem to hold sessions and that this release cannot read, each with the release that wrote it. */
  unknownTables?(query: Query): string[];
  /** Where the file is not in the harness's home. */
  home?: Home;
  /** One item a session, which says when it was last active without reading its messages. */
  sessions: (query: Query) => JsonObject[];
  /** A session's messages after a position, oldest first. Each has its `position`. */
  messages(query: Query, id: string, after: number): JsonObject[];
}

/**
 * What a process does for a session.
 * - `interactive`: a person's terminal program.
 * - `headless`: a run that nobody attends.
 * - `background`: runs one session, away from any terminal.
 * - `service`: runs many sessions or none. Its pane and its variables say nothing about any of them.
 */
export type Role = "interactive" | "headless" | "background" | "service";

interface Program {
  path: RegExp;
  /** For a launcher that hands Python the program as text, with `-c`. */
  inlineCode?: RegExp;
  /** `args` follow that path. A hook also knows the `variables`. */
  role(args: string[], variables: Variables): Role;
  /** The launch flags that matter to a resumed session. */
  flags?: Flag[];
  /** What a person types to leave it. */
  exitCommand?: string;
  /** What its screen shows once Enter would run that command, where it could run another from a menu that lags. */
  readyToExit?: RegExp;
  /** What stands in its input box, or nothing unless it is idle. Without this, the box is one that starts with `>`. */
  draftOn?: (screen: string) => string | undefined;
  /** The sessions that run now, as the harness itself tells it. */
  runningSessions?(machine: MachineView): RunningOrUnknown[] | Promise<RunningOrUnknown[]>;
  /** Below the home: a folder with a `PID.json` for each process, which a clean exit removes and a death leaves. */
  registry?: string;
  /** Whether such a file says that the program shows a dialog. */
  showsDialog?: (entry: JsonObject) => boolean;
  /** It can switch to another session with no hook until the next prompt, so a binding line may be out of date. */
  switchesSessionSilently?: boolean;
  /** Whether a pane's title names a session. */
  inTitle?(title: string, id: string): boolean;
  /** For a harness that puts the session's title in the pane's: whether the two match. Undefined where the pane shows none. */
  showsTitle?: (paneTitle: string, sessionTitle: string | undefined) => boolean | undefined;
}

/** What a harness module is given to find its running sessions. */
export interface MachineView {
  home: string;
  disk: Disk;
  processes: Processes;
  /** The harness's own processes, each with the pane that it runs in. */
  own: { process: Process; role: Role; args: string[]; pane?: Pane }[];
  /** Runs a program and returns its standard output. */
  run: (program: string, args: string[]) => Promise<string>;
}

/** A session that its harness says is running. */
export interface Running {
  id: string;
  pid: number;
  /** For a session in the background: the process whose terminal shows it, if any does, and what ends it. */
  background?: { viewer?: number; howToEnd: string };
  /** Launch arguments that the process table does not show. */
  args?: string[];
  name?: string;
  formerNames?: string[];
  cwd?: string;
  /** `idle` at its prompt, `waiting` for a person's answer. Any other word is the harness's own. */
  status?: string;
  statusSince?: number;
  waitingFor?: string;
}

/** Without an id: this process may hold any of several sessions, and a binding line must not choose. */
export type RunningOrUnknown = Running | { id?: undefined; pid: number };

interface ScreenLabel {
  /** Matched with all blanks taken out, because a narrow pane splits a line anywhere. Its group is the id. */
  pattern: RegExp;
  /**
   * `exit` is printed as the program ends. `panel` is open while it runs, and counts only where this harness is
   * seen to run. `own-panel` is a wording that no other program has, so it also counts through ssh.
   */
  shows: "exit" | "panel" | "own-panel";
  /** Reads the id from the screen as it is, where its end cannot be told once the blanks are taken out. */
  idIn?: (screen: string) => string | undefined;
}

export interface Setup {
  /** Below the home: a JSON or YAML file with a `hooks` table, or else the plug-in. And the folder of skills. */
  hooksFile: string;
  skillsFolder: string;
  /** Makes `hooksFile` a file that is all ours. */
  plugin?: Plugin;
  /** A second plug-in, below the home, for a release whose terminal program is a client that loads its own. */
  clientPlugin?: { file: string; plugin: Plugin };
  /** Its first hook comes as it is launched, and not with the first prompt. */
  callsAtLaunch?: boolean;
  /** It deletes a transcript after as many days as this key of `hooksFile` says. */
  expiry?: { key: string; usualDays: number };
  /** Its own names for the events, and a hook's settings, where they are not the usual. */
  events?: HookEvents;
  hookOptions?: (seconds: number) => JsonObject;
  /** A hook's input in the usual fields, or nothing for an event that is no coding session's own. */
  readPayload?: (payload: JsonObject) => JsonObject | undefined;
  /** It announces an end several times, the last from a process that has already gone. */
  repeatsEnd?: boolean;
  /** Why the hooks would not run under these settings. */
  hooksProblem?: (settings: string) => string | undefined;
  /** What a person must do once the hooks are installed. */
  afterInstall?: string;
  /** The words that a person typed, out of a prompt as a hook receives it. */
  askedIn?: (prompt: string) => string | undefined;
  /** A list in a TOML file that must hold `item`. The harness uses `usual` where the list is not set. */
  listSetting?: { file: string; table: string; key: string; item: string; usual: string[]; why: string };
  /**
   * What a hook prints at the event that the harness calls `event`. `context` is to reach the model's next request,
   * and a change to the file `watch` is to fire the wake event. Without this, the harness gets no brief.
   */
  reply?: (event: string, said: { context?: string; watch?: string }) => JsonObject;
  /** The start hook's output may miss the model's first request, so the brief comes with the first prompt. */
  hearsOnlyAtPrompt?: boolean;
  wake?: WakeMethod;
  dialogHook?: DialogHook;
  /** For the manual: it has no question tool and asks for no permission, or its question tool lets the turn end. */
  showsNoDialogs?: boolean;
  asksAfterTurn?: boolean;
  mcp?: McpSetup;
}

/** How an idle agent is woken, with nothing typed into its pane. The bell is a file that changes when there is news for it. */
export type WakeMethod =
  /** A hook, with these further settings, that fires when the bell changes and exits 2 with the words on standard error. */
  | { by: "hook"; event: string; options: JsonObject }
  /** A command of the harness's own that gives a session a prompt. */
  | { by: "command"; command: (id: string, prompt: string) => string[] }
  /** Our plug-in watches the bell. `own` is for a harness whose `hooksFile` cannot: a file of its own, below the home. */
  | { by: "plugin"; own?: { file: string; plugin: Plugin }; onlyUnder?: string };

export type HookEvents = Record<"start" | "prompt" | "turnEnd" | "end", string>;

export interface Plugin {
  /** The file that runs a command, which is given as its words and as a shell line. */
  render(words: string[], line: string): string;
  /** The shell line of the command that such a file runs. */
  lineIn(text: string): string | undefined;
}

export interface McpSetup {
  /** The JSON, TOML or YAML file that lists the servers, and their table in it. */
  file: (home: string, variables: Variables) => string;
  table: string;
  /** It rewrites that file all the time, while it holds the folder `FILE.lock`. */
  locksFile?: boolean;
  /** `needed` names the variables that the server must inherit, and `forRemote` those of them that a push may take. */
  entry: (command: string[], variables: { needed: string[]; forRemote: string[] }) => JsonObject;
  /** The longest that a call may wait, well short of when the harness gives it up. */
  longestWaitSeconds: number;
  /** It runs every tool without asking its person, so it is offered none that needs their approval. */
  neverAsks?: boolean;
  /** The list in the hooks' file that lets a tool run without asking the person each time. */
  allow?: { path: string[]; rule: (server: string, tool: string) => string };
  /** Or a TOML file of our own, below the home, that does the same. */
  policy?: { file: string; render: (server: string, tools: readonly string[]) => string };
  /** The session that a call's `_meta` names, which may be a subagent. Else it is the one that runs in the server's parent process. */
  sessionIn?: (meta: JsonObject) => string | undefined;
}
