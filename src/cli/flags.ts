// Flags that several commands take, and the parsers of their values.
import { type Command, InvalidArgumentError, Option, type OptionValues } from "commander";
import * as z from "zod/mini";
import { MAX_BYTES } from "../core/base/json/parse.ts";
import { type Filters, filtersModel } from "../core/reading/query/filters.ts";
import type { ReadStandardInput } from "./command.ts";

export const SESSION =
  "a session id, a unique prefix of eight characters or more, a name, or . for the calling session";

export function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 2e6) {
    throw new InvalidArgumentError("Write a number of seconds.");
  }
  return Number(text);
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, nonEmpty(text)];

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a whole number above 0.");
  return Number(text);
}

export function nonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

export const assumeRepoOption = () =>
  new Option(
    "--assume-repo [owner/repo]",
    "read a bare #12 as an issue of this repository, by default the record's own",
  );

/** What --from names: a file, or with - the bytes of standard input. */
export async function patchFrom(from: string, read: ReadStandardInput): Promise<string | Uint8Array> {
  return from === "-" ? read(MAX_BYTES) : from;
}

type FilterFlags = Filters & { ongoing?: true };

/** Adds the filters of `list`, which every command that chooses sessions takes. */
export function withFilters<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) {
  command
    .option("--status <status>", "a status, or ongoing, open or closed", repeated)
    .option("--ongoing", "the same as --status ongoing")
    .option("--repo <owner/repo>", "sessions that started in this repository", repeated)
    .option("--project <name>", "of this project: the name of the git root, or of the folder", repeated)
    .option("--here", "of the repository around the current folder")
    .option("--host <name>", "that ran on this machine", repeated)
    .option("--harness <name>", "that ran in this program", repeated)
    .option("--team <name>", "of this team", repeated)
    .option("--name <name>", "that ever had this tmux or session name", repeated)
    .option("--ref <owner/repo#n>", "that name exactly this issue, also as repo#n or by its URL", repeated)
    .option("--file <path>", "that touched this file or folder; its last parts will do", repeated)
    .option("--commit <hash>", "that made this commit, by a short or a whole hash or its URL", repeated)
    .addOption(
      new Option("--date <day>", "active on a day (UTC), such as 2026-01-31, today or 7d").conflicts([
        "since",
        "until",
      ]),
    )
    .option("--since <day>", "active on or after it")
    .option("--until <day>", "active on or before it")
    .option(
      "--held",
      "what needs you, oldest first: questions with their options, conflicts and overdue sessions",
    )
    .option("--steps", "open steps, with the numbers that `done` takes")
    .option("--published [package]", "packages, and the sessions that published them")
    .option("--closed", "who closed what, when and why; days then mean the closing's")
    .option("--closed-by <who>", "the same, for one person or agent", repeated);
  return command as Command<Args, Flags & FilterFlags>;
}

/** The flags of `withFilters`, and no others, as a request takes them. */
export function filtersOf({ status = [], ongoing, ...flags }: FilterFlags): Filters {
  const statuses = ongoing ? [...status, "ongoing"] : status;
  return z.parse(filtersModel, { ...flags, status: statuses.length > 0 ? statuses : undefined });
}
