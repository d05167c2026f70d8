import { asObject, asText, type JsonObject } from "../../base/json/value.ts";
import { questionsIn, textOf } from "../content.ts";
import { type Dialog, type DialogHook, permissionDialog, questionDialog, type Verdict } from "../dialog.ts";

const EVENT = "PermissionRequest";

/** One event serves questions, plans and permissions. */
export const DIALOG_HOOK: DialogHook = {
  event: EVENT,
  read,
  reply: (payload, verdict) => ({
    hookSpecificOutput: { hookEventName: EVENT, decision: decisionOf(payload, verdict) },
  }),
};

function read({ tool_name, tool_input, cwd }: JsonObject): Dialog {
  const input = asObject(tool_input);
  if (tool_name === "AskUserQuestion") return questionDialog(input);
  const plan = tool_name === "ExitPlanMode" ? asText(input.plan) : undefined;
  if (plan === undefined) return permissionDialog(textOf(tool_name), input, asText(cwd));
  // A plan may also ask for leave to run commands, which its approval would give.
  const rights = input.allowedPrompts ? `\n\nallowedPrompts: ${JSON.stringify(input.allowedPrompts)}` : "";
  return { kind: "plan", summary: plan, text: plan + rights, questions: [] };
}

function decisionOf({ tool_name, tool_input }: JsonObject, verdict: Verdict): JsonObject {
  const input = asObject(tool_input);
  if ("refuses" in verdict) return { behavior: "deny", message: verdict.refuses };
  // Without its input, the approval of a plan is ignored.
  if ("allows" in verdict) {
    return { behavior: "allow", updatedInput: tool_name === "ExitPlanMode" ? input : undefined };
  }
  const answers = questionsIn(input).flatMap(({ text }, at) =>
    verdict.answers[at]?.length ? [[text, verdict.answers[at].join(", ")] as const] : [],
  );
  return { behavior: "allow", updatedInput: { ...input, answers: Object.fromEntries(answers) } };
}
