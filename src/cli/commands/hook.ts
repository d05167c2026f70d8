import { DEFAULT_HARNESS, HARNESSES } from "../../core/harness/all.ts";
import { defineCommand, reader } from "../command.ts";

const HOOKED = HARNESSES.filter(({ setup }) => setup);

/** For the help only: main.ts runs a hook without loading the parser. */
export const hookCommand = defineCommand({
  define: () =>
    reader("hook", "What a harness's hooks call. Reads the event from standard input, and never fails.", [
      `${DEFAULT_HARNESS} --brief < event.json`,
    ])
      .argument("<harness>", HOOKED.map(({ name }) => name).join(" or "))
      .option("--brief", "give the agent its brief, and each new answer or note. Without it, print nothing"),
});
