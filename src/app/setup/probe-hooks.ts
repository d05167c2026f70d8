import * as z from "zod/mini";
import { toLedgerError } from "../../core/base/errors.ts";
import { parseObject } from "../../core/base/json/value.ts";
import { HARNESSES } from "../../core/harness/all.ts";
import type { Harness } from "../../core/harness/harness.ts";
import { attempt, isFolder } from "../../io/base/files.ts";
import type { Host } from "../../io/base/host.ts";
import { harnessHome } from "../../io/harness/disk.ts";
import { readInstallation } from "../machine/health/installation.ts";
import { installedHooks } from "./plan-harnesses.ts";
import { runBriefly, whyItFailed } from "./run-briefly.ts";

const answerModel = z.object({ version: z.string(), harness: z.string(), ledger: z.optional(z.string()) });

interface Probe {
  /** One for each installed line that answered. */
  answers: z.output<typeof answerModel>[];
  /** Why a line gave no answer. */
  failure?: string;
}

/** Runs the installed lines through a shell, as the harness does. With SESSLEDGER_PROBE a hook only says what it is. */
export async function probeHooks(host: Host, harness: Harness): Promise<Probe> {
  const answers: Probe["answers"] = [];
  try {
    const { file, lines = [] } = installedHooks(host, harness) ?? {};
    const probing = { ...host, variables: { ...host.variables, SESSLEDGER_PROBE: "1" } };
    for (const line of lines) {
      const ran = await runBriefly(probing, "/bin/sh", ["-c", line]);
      if (!ran.ok) return { answers, failure: `The hook in ${file} ${whyItFailed(ran)}` };
      const answer = z.safeParse(answerModel, parseObject(ran.stdout.toString())).data;
      if (!answer) {
        return {
          answers,
          failure: `The hook in ${file} gives no answer: its sessledger is old or incomplete.`,
        };
      }
      answers.push(answer);
    }
    return { answers };
  } catch (error) {
    return { answers, failure: toLedgerError(error).message };
  }
}

export function hookedHarnesses(host: Host): string[] {
  return HARNESSES.filter((harness) => attempt(() => installedHooks(host, harness))?.lines.length).map(
    ({ name }) => name,
  );
}

/** The harnesses whose hooks fail, or have vanished since `setup`. One that was uninstalled or never set up is no fault. */
export async function harnessesWithDeadHooks(host: Host): Promise<string[]> {
  const [expected, hooked] = [readInstallation(host)?.harnesses ?? [], hookedHarnesses(host)];
  const isSetUp = (harness: Harness): boolean =>
    hooked.includes(harness.name) ||
    (expected.includes(harness.name) && isFolder(harnessHome(host, harness)));
  const dead: string[] = [];
  for (const harness of HARNESSES.filter(isSetUp)) {
    const { answers, failure } = await probeHooks(host, harness);
    if (failure || answers.length === 0) dead.push(harness.name);
  }
  return dead;
}
