import { InvalidArgumentError, Option } from "commander";

export const SESSION =
  "a session id, a unique prefix of eight characters or more, a name, or . for the calling session";

export function days(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError("Write a number of days.");
  return Number(text);
}

export function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 2e6) {
    throw new InvalidArgumentError("Write a number of seconds.");
  }
  return Number(text);
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, words(text)];

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a whole number above 0.");
  return Number(text);
}

export function words(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

export const assumeRepo = (): Option =>
  new Option(
    "--assume-repo [owner/repo]",
    "read a bare #12 as an issue of this repository, by default the record's own",
  );
