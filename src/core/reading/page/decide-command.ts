import { shellWord } from "../../base/shell-word.ts";
import { withoutControls } from "../../base/text.ts";
import type { CardQuestion } from "./data.ts";

/** It is pasted into a shell, and its words come from a record: each stays one argument, and none is a flag. */
export function decideCommand(
  id: string,
  { name, fingerprint }: Pick<CardQuestion, "name" | "fingerprint">,
  answer: string,
): string {
  const words = [id, name, answer].map((word) => withoutControls(word).replaceAll("\n", " ").trim());
  const endOfFlags = words.some((word) => word.startsWith("-")) ? ["--"] : [];
  return [
    "sessledger decide --wording",
    shellWord(fingerprint),
    ...endOfFlags,
    ...words.map((word) => (word ? shellWord(word) : '"…"')),
  ].join(" ");
}
