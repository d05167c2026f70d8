// A conversation in the words that all harnesses share. Each harness's parser yields these, and nothing
// that reads them knows which harness it was.

/** What a harness notes about a session, beside the conversation. */
export interface Meta {
  kind: "meta";
  cwd?: string;
  /** The project's own folder, where `cwd` is a work tree that the harness made for it. */
  projectFolder?: string;
  branch?: string;
  remoteUrl?: string;
  /** The surface that it ran in, such as a terminal or an editor. */
  source?: string;
  /** A title and a name that a person gave. `null` withdraws one. */
  customTitle?: string | null;
  name?: string | null;
  generatedTitle?: string;
  /** The session that this one was forked, compressed or handed over from. */
  parent?: string;
  /** Where a subagent has an id of its own: the session that started this one, and one that this one started. */
  subagentOf?: string;
  child?: string;
  /** For a store that lists its sessions: when this one began, and whether it has messages. */
  startedAt?: number;
  hasMessages?: boolean;
}

export interface Prompt {
  kind: "prompt";
  text: string;
  /** What it asks for, where the text is a harness's wording around that. */
  title?: string;
  /** `program` is one that drives the agent, and may have a person behind it. A `script` has none. */
  by: "person" | "program" | "script";
}

export interface Reply {
  kind: "reply";
  text: string;
  /** Whether it is the turn's last. Older releases of several harnesses do not say. */
  last?: boolean;
  /** Shared by the parts of one message. */
  message?: string;
}

/** One question of a harness's question tool. */
export interface ToolQuestion {
  text: string;
  options: { label: string; description?: string }[];
}

export interface Call {
  kind: "call";
  id: string;
  tool: "read" | "write" | "shell" | "ask" | "other";
  /** The harness's own name for the tool. */
  name: string;
  /** The command, the question, or whatever else the call is about. */
  text: string;
  paths: string[];
  /** Where a command runs. */
  folder?: string;
  /** What a write puts there. */
  content?: string;
  /** Where the harness notes a call only once it is over. */
  startedAt?: number;
  /** The whole of what it asks, where `text` is only a part: a tool's input, or each question with its options. */
  details?: () => string;
  /** For `ask`: the options of a single question, and whether it is a plan that wants approval. */
  options?: string[];
  isPlan?: boolean;
  questions?: () => ToolQuestion[];
  /** A question that does not block: the call returns at once, and the answer comes as a prompt. */
  answeredLater?: boolean;
}

export interface Result {
  kind: "result";
  id: string;
  /** `declined` is by a person. `running` is a command that goes on, or a question whose answer will come as a prompt. */
  outcome: "ok" | "failed" | "declined" | "running";
  text: string;
  /** Files that the harness saw change. */
  paths?: string[];
  /** The harness's id for the background work that the call has started. */
  job?: string;
}

export interface TurnEnd {
  kind: "turn-end";
  /** `delegated` means that subagents work on, and will start another turn. */
  outcome: "done" | "interrupted" | "error" | "delegated";
  /** The last reply, or the error. */
  text?: string;
}

export interface Task {
  text: string;
  done: boolean;
}

export type Event =
  | Meta
  | Prompt
  | Reply
  | Call
  | Result
  | TurnEnd
  /** A turn begins, with a prompt or without one. */
  | { kind: "turn-start" }
  /** sessledger has brought a reply from the owner, in place of a prompt. */
  | { kind: "woken" }
  /** The harness asks a person whether a call may run. */
  | { kind: "approval"; id: string; text: string }
  | { kind: "approved"; id: string }
  /** Background work has finished, or was stopped. */
  | { kind: "job-end"; job: string }
  | { kind: "pull-request"; repo: string; number: number }
  | { kind: "compacted" }
  /** The harness's own account of the conversation so far. */
  | { kind: "summary"; text: string }
  /** The agent's whole task list, as it now stands. */
  | { kind: "tasks"; tasks: Task[] }
  /** Tokens that have not been reported before. `input` includes what came from a cache. */
  | { kind: "usage"; model?: string; input: number; output: number }
  /** All that came before was copied from the parent, although it was not marked so. */
  | { kind: "copied-so-far" }
  /** `continued` means under a new id. */
  | { kind: "ended"; continued: boolean };

/** What one stored line or row says. */
export interface TranscriptEntry {
  session: string;
  time?: number;
  /** Names this item, the same for every reader. It is lazy, since it can take a hash of the whole reply. */
  key?: () => string | undefined;
  /** A subagent's, stored under its parent's id. */
  subagent?: boolean;
  /** History that a fork copied. It is the parent's work. */
  inherited?: boolean;
  events: Event[];
}

export function describeCall({ tool, name, text }: Call): string {
  return tool === "ask" && text ? text : `${name} ${text}`.trim();
}
