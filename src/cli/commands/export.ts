import type { Command } from "../command.ts";

const EXPORTS = {
  obsidian: () => import("./export-obsidian.ts"),
  markdown: () => import("./export-markdown.ts"),
  harvest: () => import("./export-harvest.ts"),
  html: () => import("./export-html.ts"),
};

export const run: Command = async ({ args: [kind, ...args], ...invocation }) =>
  (await EXPORTS[kind as keyof typeof EXPORTS]()).run({ ...invocation, args });
