import { resolve } from "node:path";
import { getInput, setSecret } from "@actions/core";
import * as z from "zod/mini";
import type { ActionRequest } from "../app/forge/run.ts";
import { LedgerError } from "../core/base/errors.ts";
import { parseLinkTokens } from "../core/forge/backlinks/outcome.ts";
import type { Host } from "../io/base/host.ts";
import { readState } from "../io/base/state/state-files.ts";

const commit = z.object({ sha: z.string() });
const eventModel = z.object({
  ref: z.nullish(z.string()),
  before: z.nullish(z.string()),
  commits: z.nullish(z.array(z.object({ message: z.catch(z.string(), "") }))),
  repository: z.nullish(
    z.object({ default_branch: z.optional(z.string()), private: z.optional(z.boolean()) }),
  ),
  number: z.optional(z.number()),
  pull_request: z.nullish(z.object({ number: z.optional(z.number()), base: commit, head: commit })),
});

function input<Model extends z.ZodMiniType>(
  name: string,
  model: Model,
  expected: string,
): z.output<Model> | undefined {
  const typed = getInput(name).toLowerCase();
  const result = z.safeParse(model, typed);
  if (typed === "" || result.success) return typed === "" ? undefined : result.data;
  throw new LedgerError("usage", `The input ${name} cannot be "${typed}".`, { hint: `Write ${expected}.` });
}

export function ledgerFolder({ variables, cwd }: Host): string {
  return resolve(variables.GITHUB_WORKSPACE || cwd, getInput("path") || ".");
}

/** The Action's inputs, and what the runner says of the event, as one value. */
export function readRequest({ variables }: Host): ActionRequest {
  const token = getInput("token");
  const linkTokens = parseLinkTokens(getInput("link-token"));
  // The runner masks a secret's whole lines, and would miss a token taken out of `owner=token`.
  for (const secret of linkTokens.values()) setSecret(secret);
  const event = readState(variables.GITHUB_EVENT_PATH ?? "", eventModel);
  const name = variables.GITHUB_EVENT_NAME ?? "push";
  const pull = event?.pull_request;
  if (name.startsWith("pull_request") && !pull) {
    throw new LedgerError("config", "The event does not describe its pull request.", {
      hint: "Run the Action on a pull_request event.",
    });
  }
  const ref = variables.GITHUB_REF || event?.ref || "";
  const days = input("stale-days", z.string().check(z.regex(/^\d+(?:\.\d+)?$/)), "a number of days");
  return {
    mode: input("mode", z.enum(["auto", "check", "link", "audit"]), "auto, check, link or audit") ?? "auto",
    token,
    pushToken: getInput("push-token"),
    linkTokens,
    staleDays: days === undefined ? undefined : Number(days),
    dryRun: input("dry-run", z.enum(["true", "false"]), "true or false") === "true",
    server: (variables.GITHUB_SERVER_URL || "https://github.com").replace(/\/$/, ""),
    apiUrl: (variables.GITHUB_API_URL || "https://api.github.com").replace(/\/$/, ""),
    repo: variables.GITHUB_REPOSITORY ?? "",
    runId: Number(variables.GITHUB_RUN_ID) || 0,
    event: {
      name,
      branch: ref.startsWith("refs/heads/") ? ref.slice("refs/heads/".length) : undefined,
      before: event?.before ?? undefined,
      messages: event?.commits?.map(({ message }) => message) ?? [],
      defaultBranch: event?.repository?.default_branch,
      isPrivate: event?.repository?.private,
      pullRequest: pull
        ? { number: pull.number ?? event.number ?? 0, base: pull.base.sha, head: pull.head.sha }
        : undefined,
    },
  };
}
