import { toDecision } from "../../src/core/questions/waits/to-decision.ts";

/** The held decision that a machine makes of a prompt. By default that asks for permission, where approvals are on. */
export function forwarded(prompt = {}, forwarding = {}) {
  const asked = {
    kind: "permission",
    id: "call",
    summary: "Bash make",
    text: "make",
    questions: [],
    ...prompt,
  };
  const at = new Date().toISOString();
  const how = {
    at,
    number: 1,
    pane: "build:0.0",
    paneOnly: false,
    obeysApprovals: true,
    room: 16_000,
    ...forwarding,
  };
  return JSON.parse(JSON.stringify(toDecision(asked, how)));
}
