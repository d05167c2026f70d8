import { basename, relative } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { asList, asObject, asText, type JsonObject } from "../../core/json/value.ts";
import { itemText } from "../../core/record/items.ts";
import { maskText } from "../../core/secrets/mask.ts";
import type { Action, Handover } from "../../core/wrap/actions.ts";
import { claimsOf, claimsOfWork } from "../../core/wrap/claims.ts";
import type { Plan, Step, WorkState } from "../../core/wrap/plan.ts";
import { isWithin, realPath } from "../../io/files.ts";
import { trackedAmong, workState } from "../../io/git/work-repository.ts";
import { type Host, resolvePath } from "../../io/host.ts";
import { checkFileAction } from "./file-actions.ts";
import { ground } from "./ground.ts";

/** Only reads. `host.cwd` is the session's folder, and `record` is as the wrap would leave it. */
export async function makePlan(
  host: Host,
  ledger: string,
  record: JsonObject,
  { patch, actions, next }: Handover,
): Promise<Plan> {
  const git = await workState(host, host.cwd);
  const placed = actions.map((action) => withAbsolutePaths(host, action));
  const steps: Step[] = [];
  for (const action of placed) {
    const step: Step = { number: steps.length + 1, action };
    if (action.type === "git" && action.action !== "leave") {
      step.problem = gitProblem(git, ledger, action.action);
      step.files = git ? await filesToCommit(host, git, placed, action.paths) : [];
    } else if (action.type !== "git") {
      try {
        checkFileAction(
          host,
          ledger,
          action,
          steps.map((earlier) => earlier.action),
        );
      } catch (error) {
        step.problem = messageOf(error);
      }
    }
    steps.push(step);
  }
  const [firstStep] = [...asList(patch.next_steps), ...asList(record.next_steps)].filter(
    (step) => asObject(step).done !== true,
  );
  return {
    session: {
      session_id: asText(record.session_id) ?? "",
      harness: asText(record.harness) ?? null,
      source: asText(record.source) ?? null,
      cwd: host.cwd,
      project: basename(git?.root ?? host.cwd),
      git,
    },
    done: asList(record.work_completed).map((work) => {
      const claims = claimsOfWork(work).map(({ text }) => text);
      const prose = asList(asObject(work).evidence).filter(
        (item) => claimsOfWork({ evidence: [item] }).length === 0,
      );
      return { title: itemText(work), evidence: [...new Set([...claims, ...prose.map(itemText)])] };
    }),
    claims: await ground(host, git, claimsOf(record, patch)),
    steps,
    next: next ?? (firstStep === undefined ? null : itemText(firstStep)),
  };
}

/** An edit follows a link, so that the link stays one. A deletion or a move takes the link itself. */
function withAbsolutePaths(host: Host, action: Action): Action {
  const absolute = (path: string, follow = false): string => realPath(resolvePath(host, path), follow);
  if (action.type === "git") {
    return {
      ...action,
      message: action.message && maskText(action.message),
      paths: action.paths?.map((path) => absolute(path)),
    };
  }
  if (action.type === "promote") return { ...action, path: absolute(action.path), to: absolute(action.to) };
  if (action.type === "delete") return { ...action, path: absolute(action.path) };
  if (!action.path) return action;
  return {
    ...action,
    path: absolute(action.path, true),
    ...("title" in action ? { append: maskText(action.append ?? "") } : {}),
  };
}

function gitProblem(git: WorkState | null, ledger: string, action: "commit" | "push"): string | undefined {
  if (!git) return "The session's folder is not in a git work tree.";
  if (git.root === realPath(ledger, true)) {
    return "The session's folder is the ledger, where only sessledger commits.";
  }
  return action === "push" && !git.branch
    ? "The head is detached, so there is no branch to push."
    : undefined;
}

/** What is uncommitted now and what the plan writes. Scratch stays out, even when its deletion is turned down. */
async function filesToCommit(
  host: Host,
  git: WorkState,
  actions: Action[],
  only: string[] | undefined,
): Promise<string[]> {
  const inRepository = (paths: string[]): string[] =>
    paths.filter((path) => isWithin(git.root, path)).map((path) => relative(git.root, path));
  const scratch = inRepository(
    actions.flatMap((action) => (action.type === "delete" || action.type === "promote" ? action.path : [])),
  );
  const written = inRepository(
    actions.flatMap((action) =>
      action.type === "promote"
        ? action.to
        : action.type === "git" || action.type === "delete"
          ? []
          : (action.path ?? []),
    ),
  );
  const all = [
    ...git.changes.filter((path) => !path.endsWith("/") && !scratch.some((one) => isWithin(one, path))),
    ...written,
    ...(await trackedAmong({ host, root: git.root }, scratch)),
  ];
  return [...new Set(all)]
    .filter((path) => !only || only.some((one) => isWithin(one, `${git.root}/${path}`)))
    .sort();
}
