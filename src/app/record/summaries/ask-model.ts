import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { LedgerError } from "../../../core/base/errors.ts";
import { count, oneLine } from "../../../core/base/text.ts";
import { harnessNamed } from "../../../core/harness/all.ts";
import type { Launcher, OneAnswer } from "../../../core/harness/harness.ts";
import { readSummaryAnswer, type TitleAndOutcome } from "../../../core/record/summaries/model-exchange.ts";
import { excerpt } from "../../../core/text/secrets/excerpt.ts";
import { attempt, isFolder } from "../../../io/base/files.ts";
import type { Host, Variables } from "../../../io/base/host.ts";
import { run } from "../../../io/base/run.ts";
import { SUMMARISERS } from "../../config/summary-settings.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;

/** The user's own agent program, ready to be asked. */
export interface Summariser {
  name: string;
  label: string;
  oneAnswer: OneAnswer;
  path: string;
  variables: Variables;
  /** The names of the keys that it does not get. */
  withheldKeys: string[];
}

export function findSummariser(host: Host, name: string | undefined, useApiKey = false): Summariser {
  const harness = harnessNamed(name);
  if (!harness?.oneAnswer) {
    throw new LedgerError("usage", `${harness?.label ?? "Its harness"} cannot be asked for a summary.`, {
      hint: `Name another with --harness: ${SUMMARISERS.join(" or ")}.`,
    });
  }
  const { label, oneAnswer } = harness;
  const { program, billedKeys = [], sessionVariables } = oneAnswer;
  // A timer's PATH lacks the folder that agents install themselves in.
  const folders = [...(host.variables.PATH ?? "").split(":"), join(host.home, ".local/bin")];
  const path = folders
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program))
    .find(isProgram);
  if (!path) {
    throw new LedgerError(
      "model",
      `${label} was not found: there is no ${program} on PATH or in ~/.local/bin.`,
      {
        hint: "Install it, or choose another harness.",
      },
    );
  }
  const isBilled = (variable: string): boolean =>
    variable.endsWith("_API_KEY") || billedKeys.includes(variable);
  const withheldKeys = useApiKey ? [] : Object.keys(host.variables).filter(isBilled);
  const dropped = new Set([...withheldKeys, ...sessionVariables, "TMUX", "TMUX_PANE"]);
  const variables = Object.fromEntries(Object.entries(host.variables).filter(([key]) => !dropped.has(key)));
  return { name: harness.name, label, oneAnswer, path, variables, withheldKeys };
}

function isProgram(path: string): boolean {
  const mayRun = attempt(() => {
    accessSync(path, constants.X_OK);
    return true;
  });
  return mayRun === true && !isFolder(path);
}

/** Throws unless the model answers in time, with a title and a line. */
export async function askModel(
  host: Host,
  { label, oneAnswer, path, variables, withheldKeys }: Summariser,
  prompt: string,
  timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
): Promise<TitleAndOutcome> {
  const failure = (what: string, hint: string) => new LedgerError("model", `${label} ${what}`, { hint });
  // An empty folder has no project whose settings or instructions the program could load.
  const cwd = mkdtempSync(join(tmpdir(), "sessledger-summary-"));
  const deadline = host.now() + timeoutSeconds * 1000;
  const launcher: Launcher = {
    async run(args, input) {
      const leftMs = Math.max(1, deadline - host.now());
      const ran = await run(host, path, args, {
        cwd,
        variables,
        input,
        silenceMs: leftMs,
        longestMs: leftMs,
      });
      if (!ran.timedOut) return { ...ran, stdout: ran.stdout.toString() };
      throw failure(
        `gave no answer in ${count(timeoutSeconds, "second")}, and was stopped.`,
        "Try again, or allow longer with --timeout.",
      );
    },
    write(name, text) {
      writeFileSync(join(cwd, name), text);
      return join(cwd, name);
    },
  };
  const answer = await oneAnswer
    .ask(prompt, launcher)
    .finally(() => rmSync(cwd, { recursive: true, force: true, maxRetries: 3 }));
  if ("failure" in answer) {
    const keys =
      withheldKeys.length > 0
        ? ` It was not given ${withheldKeys.join(", ")}. To pay with a key, add --use-api-key or set summaries.use_api_key.`
        : "";
    throw failure(
      `failed: ${oneLine(excerpt(answer.failure, 300)) || "it gave no reason."}`,
      `Check that \`${oneAnswer.program}\` is up to date and logged in.${keys}`,
    );
  }
  const summary = readSummaryAnswer(answer.text);
  if (summary) return summary;
  throw failure(
    "answered with something other than a title and a line.",
    "Try again, or write the outcome yourself.",
  );
}
