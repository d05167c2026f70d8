import * as z from "zod/mini";
import { asList, asObject, asText, type Json, type JsonObject } from "../base/json/value.ts";
import { type Input, refuseInput } from "../ledger/check/check-input.ts";
import { itemText } from "../record/items.ts";
import { modelProblems } from "../text/findings/parse-settings.ts";

const words = z.string().check(z.minLength(1));
const path = words.check(z.regex(/^[^\0]*$/));
const why = z.optional(z.string());

// Strict, because a misspelt key would change what is done to a file.
const proposedModel = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.enum(["memory", "skill", "edit"]),
    path,
    why,
    append: z.optional(words),
    content: z.optional(z.string()),
    replace: z.optional(words),
    with: z.optional(z.string()),
  }),
  z.strictObject({ type: z.literal("delete"), path, why }),
  z.strictObject({ type: z.literal("promote"), path, to: path, why }),
  z.strictObject({
    type: z.literal("git"),
    action: z.enum(["leave", "commit", "push"]),
    message: z.optional(words),
    paths: z.optional(z.array(path)),
    why,
  }),
]);
const requestModel = z.object({ next: z.nullish(words), actions: z.nullish(z.array(proposedModel)) });

type Proposed = z.infer<typeof proposedModel>;
export type GitAction = Extract<Proposed, { type: "git" }>;
type EditAction = Extract<Proposed, { append?: string }>;

/** A decision or a next step of the record. With a `path` its home is a file, which gets the line in `append`. */
export interface ItemAction {
  type: "decision" | "defer";
  title: string;
  home?: string;
  path?: string;
  append?: string;
}

export type Action = Proposed | ItemAction;

/** An action that writes, moves or deletes something on the disk. */
export type FileAction = Exclude<Action, GitAction> & { path: string };

export const isFileAction = (action: Action): action is FileAction =>
  action.type !== "git" && action.path !== undefined;

export const pathsOf = (action: FileAction): string[] =>
  action.type === "promote" ? [action.path, action.to] : [action.path];

/** What an agent hands over, taken apart. */
export interface Handover {
  patch: JsonObject;
  next?: string;
  actions: Action[];
}

export const ITEM_FIELDS = { decision: "decisions", defer: "next_steps" } as const;

/** Any other home, such as an issue, is only noted. */
const NOTES_FILE = /^(?![a-z][\w+.-]*:)[^\n\0]+\.(?:md|markdown|txt|org|rst|adoc)$/i;

const lowerCase = (value: Json | undefined): Json | undefined => asText(value)?.trim().toLowerCase() ?? value;

export function readHandover(input: Input): Handover {
  const [patch, own]: [JsonObject, JsonObject] = [{}, {}];
  for (const [key, value] of Object.entries(input.patch)) {
    const name = key.trim().toLowerCase();
    if (name === "next" || name === "actions") own[name] = value;
    else Object.defineProperty(patch, key, { value, enumerable: true, writable: true });
  }
  if (Array.isArray(own.actions)) own.actions = own.actions.map(cleanAction);
  const { data, problems } = modelProblems(
    requestModel,
    own,
    "schema",
    "docs/reference/wrap.md lists the actions and their keys.",
  );
  const proposed = data?.actions ?? [];
  proposed.forEach((action, index) => {
    const message = faultOf(action, proposed);
    if (message) {
      problems.push({ rule: "schema", path: ["actions", index], message, hint: "Mend that action." });
    }
  });
  if (problems.length > 0) throw refuseInput(input, problems);
  const next = data?.next ?? undefined;
  return {
    patch,
    next,
    actions: [
      ...itemActions("decision", patch),
      ...itemActions("defer", patch).filter(({ title, home }) => home || title !== next),
      ...proposed.filter(({ type }) => type !== "git"),
      proposed.find(({ type }) => type === "git") ?? { type: "git", action: "leave" },
    ],
  };
}

function cleanAction(typed: Json): Json {
  const action = Object.fromEntries(
    Object.entries(asObject(typed)).flatMap(([key, value]) =>
      value === null ? [] : [[key.trim().toLowerCase(), value]],
    ),
  ) as JsonObject;
  return {
    ...action,
    type: lowerCase(action.type),
    ...(action.action ? { action: lowerCase(action.action) } : {}),
  };
}

function faultOf(action: Proposed, all: Proposed[]): string | undefined {
  if (action.type === "git") {
    if (all.find(({ type }) => type === "git") !== action) return "There can be only one git action.";
    return action.action !== "leave" && !action.message ? 'A commit needs a "message".' : undefined;
  }
  if (action.type === "delete" || action.type === "promote") return undefined;
  const ways = [action.append, action.content, action.replace].filter((text) => text !== undefined);
  const isWhole = ways.length === 1 && (action.replace === undefined) === (action.with === undefined);
  return isWhole ? undefined : 'An edit needs one of "append", "content", or "replace" and "with".';
}

function itemActions(type: ItemAction["type"], patch: JsonObject): ItemAction[] {
  return asList(patch[ITEM_FIELDS[type]])
    .filter((item) => asObject(item).done !== true)
    .map((item) => {
      const [title, home, description] = [
        itemText(item),
        asText(asObject(item).home),
        asText(asObject(item).description),
      ];
      if (!home || !NOTES_FILE.test(home)) return { type, title, home };
      const text = [title, description].filter((part, at) => part && (at === 0 || part !== title)).join(": ");
      return {
        type,
        title,
        home,
        path: home,
        append: `- ${type === "defer" ? "[ ] " : ""}${text.replace(/\s*\n\s*/g, " ")}`,
      };
    });
}

/** Whether an action changes anything but the record. */
export const actsOutside = (action: Action): boolean =>
  action.type === "git" ? action.action !== "leave" : action.path !== undefined;

/** A file's text after an edit, or why it cannot be made. Lines that are there already are not appended again. */
export function editText(
  before: string | undefined,
  edit: Pick<EditAction, "append" | "content" | "replace" | "with">,
): string | { problem: string } {
  if (edit.content !== undefined) return edit.content;
  const text = before ?? "";
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const fitted = (given = ""): string => given.replace(/\r?\n/g, ending);
  if (edit.append !== undefined) {
    const lines = fitted(edit.append.trimEnd());
    const whole = text === "" || text.endsWith("\n") ? text : text + ending;
    return `${ending}${whole.replace(/^\uFEFF/, "")}`.includes(ending + lines + ending)
      ? text
      : whole + lines + ending;
  }
  const [old, wanted] = [fitted(edit.replace), fitted(edit.with)];
  const parts = text.split(old);
  // Where the new text contains the old, a match inside the new text is this very edit, made already.
  if (wanted.includes(old) && text.includes(wanted) && parts.length === wanted.split(old).length) return text;
  if (parts.length === 2) return parts.join(wanted);
  return {
    problem: `The text to replace stands ${parts.length - 1} times in the file, and must stand once.`,
  };
}
