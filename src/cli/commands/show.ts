import { Option } from "commander";
import { defineCommand, reader } from "../command.ts";
import { SESSION } from "../flags.ts";

const RENDERINGS = {
  receipt: async () => (await import("../../core/wrap/receipt.ts")).renderReceipt,
  note: async () => (await import("../../core/export/note.ts")).renderNote,
  log: async () => (await import("../../core/export/log.ts")).renderLog,
  handoff: async () => (await import("../../core/export/handoff.ts")).renderHandoff,
};

export const showCommand = defineCommand({
  define: () =>
    reader("show", "Tell one session's whole story, or print a rendering of it.", [
      "3f2a9c1e",
      "3f2a9c1e --as handoff",
      "3f2a9c1e --json",
    ])
      .argument("<session>", SESSION)
      .addOption(
        new Option("--as <rendering>", "print it as Markdown, or its transcript in short").choices([
          "receipt",
          "note",
          "log",
          "handoff",
          "conversation",
        ]),
      ),
  async run({ ledger, args: [session], flags: { as }, json }) {
    if (as === "conversation") {
      const { showConversation } = await import("../../app/reading/show-conversation.ts");
      const outcome = await showConversation(ledger, { session });
      return { ...outcome, text: outcome.data.text, lines: [outcome.data.text.trimEnd()] };
    }
    if (as || json) {
      const { showSession } = await import("../../app/record/show-session.ts");
      const { data, ...outcome } = await showSession(ledger, { session });
      const text = as && (await RENDERINGS[as]())(data);
      return { ...outcome, data: data.stored, text, lines: text ? [text.trimEnd()] : [] };
    }
    const [{ describeSession }, { renderSession }] = await Promise.all([
      import("../../app/reading/describe-session.ts"),
      import("../../core/reading/session-text.ts"),
    ]);
    const { data, ...outcome } = await describeSession(ledger, { session });
    return { ...outcome, data: data.session.stored, lines: renderSession(data.session, data.surroundings) };
  },
});
