import { isFileAction, pathsOf } from "./actions.ts";
import type { PlanStep, WrapPlan } from "./plan.ts";

/** What the owner has approved for every wrap. There is no way to approve a push. */
interface AdvanceApproval {
  files: boolean;
  commit: boolean;
  /** Absolute, and with no link in them. */
  folders: string[];
}

/** The path from a folder to something in it. Nothing for what lies outside. */
function inside(folder: string, path: string): string | undefined {
  return `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}

/** Hidden files hold keys, hooks and an agent's own permissions. Markdown among them holds its memory and skills. */
const isSetting = (inner: string): boolean => /(?:^|\/)\./.test(inner) && !/\.md$/i.test(inner);

/** Why a person must see this plan. Nothing when all of it is approved in advance. */
export function whyToAsk({ session, steps }: WrapPlan, approval: AdvanceApproval): string | undefined {
  const placesOf = (path: string): string[] =>
    approval.folders.flatMap((folder) => inside(folder, path) ?? []);
  const objectionToPath = (path: string, earlier: PlanStep[]): string | undefined => {
    const places = placesOf(path).filter(Boolean);
    if (places.length === 0) return `${path} is outside the caller's project and wrap.folders`;
    if (places.every(isSetting)) return `${path} is a hidden file, or lies in a hidden folder`;
    // What is moved may be a link or hold one, and the plan could not follow that.
    const isMovedHere = earlier.some(
      ({ action }) => action.type === "promote" && inside(action.to, path) !== undefined,
    );
    return isMovedHere ? `an earlier step moves something to ${path}` : undefined;
  };
  const objectionTo = ({ number, action, problem }: PlanStep): string | undefined => {
    if (action.type === "git" && action.action === "push") return "a push is never approved in advance";
    if (problem) return "it would fail";
    if (action.type === "git" && action.action === "commit") {
      if (!approval.commit) return 'it needs "commit"';
      return placesOf(session.git?.root ?? "").length > 0
        ? undefined
        : "the repository is outside the caller's project and wrap.folders";
    }
    if (!isFileAction(action)) return undefined;
    if (!approval.files) return 'it needs "files"';
    return pathsOf(action)
      .map((path) => objectionToPath(path, steps.slice(0, number - 1)))
      .find(Boolean);
  };
  const [first] = steps.flatMap((step) => {
    const objection = step.done ? undefined : objectionTo(step);
    return objection ? `wrap.approve does not cover step ${step.number}: ${objection}.` : [];
  });
  return first;
}
