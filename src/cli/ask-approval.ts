import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as prompts from "@clack/prompts";
import { LedgerError } from "../core/base/errors.ts";
import { oneLine } from "../core/base/text.ts";
import { type Input, readInput } from "../core/ledger/check/check-input.ts";
import { maskText } from "../core/text/secrets/mask.ts";
import type { WrapPlan } from "../core/wrap/plan.ts";
import { describeAction } from "../core/wrap/plan-text.ts";
import type { Host } from "../io/base/host.ts";
import { runAtTerminal } from "../io/base/run.ts";

/** The answer as --approve would take it, or "edit". */
export async function askApproval({ steps }: WrapPlan): Promise<string> {
  const choice = await prompts.select({
    message: "Carry out this plan?",
    options: [
      { value: "all", label: "All of it" },
      { value: "some", label: "Choose actions" },
      { value: "edit", label: "Edit it" },
      { value: "cancel", label: "Cancel" },
    ],
  });
  if (choice !== "some") return prompts.isCancel(choice) ? "cancel" : choice;
  const numbers = await prompts.multiselect({
    message: "Which actions? Space chooses, and Enter goes on.",
    options: steps.map(({ number, action }) => ({
      value: number,
      label: `${number}. ${oneLine(maskText(describeAction(action)))}`,
    })),
    required: false,
  });
  return prompts.isCancel(numbers) ? "cancel" : numbers.join() || "none";
}

/** Opens a copy in the user's editor. A copy that cannot be used stays on disk, where the error names it. */
export async function editInput<Result>(
  host: Host,
  { text }: Input,
  use: (edited: Input) => Promise<Result>,
): Promise<[Input, Result]> {
  const folder = mkdtempSync(join(tmpdir(), "sessledger-plan-"));
  const file = join(folder, "wrap.json");
  writeFileSync(file, text);
  const [editor = "vi", ...args] = (host.variables.VISUAL || host.variables.EDITOR || "vi")
    .trim()
    .split(/\s+/);
  if (!runAtTerminal(host, editor, [...args, file])) {
    throw new LedgerError("not-applied", `${editor} failed. Nothing was written.`, {
      hint: `Set EDITOR, or edit ${file} and pass it to --from.`,
    });
  }
  const edited = readInput(file, readFileSync(file));
  const result = await use(edited);
  rmSync(folder, { recursive: true });
  return [edited, result];
}
