import { actionRig } from "./action-rig.js";
import { uuid } from "./sandbox.js";

export const [OWNER, TEAMMATE, TRIAGER, STRANGER] = ["owner", "teammate", "triager", "stranger"].map(
  (login) => ({
    login,
    type: "User",
  }),
);

export const DATABASE = {
  id: "H1",
  title: "Which database?",
  options: ["Postgres", "SQLite"],
  recommendation: "SQLite, since it needs no server",
};

/** An Action rig whose session 1 has asked `DATABASE` and has its issue, with the means to comment there. */
export async function askingRig(fields = {}) {
  const rig = await actionRig();
  const { forge, remote, work } = rig;
  work.write("sessledger.json", { owners: ["owner"] });
  rig.put(1, { status: "held", title: "Choose storage", held_decisions: [DATABASE], ...fields });
  rig.push();
  await rig.run();
  const questions = () =>
    forge.issuesOf("acme/ledger").filter(({ body }) => body.includes("sessledger:question"));
  const keyOf = (issue) => `acme/ledger#${issue.number}`;
  return {
    ...rig,
    questions,
    elsewhere: forge.addIssue("acme/ledger#7"),
    say: (body, { by = OWNER, on = questions()[0] } = {}) => forge.addComment(keyOf(on), body, by),
    /** A reply by mail, this long after whatever happened last. */
    mail(body, { seconds = 3600, by = OWNER, on = questions()[0] } = {}) {
      forge.letPass(seconds);
      return forge.addComment(keyOf(on), body, by, { byMail: true });
    },
    onComment: (options) => rig.run({ event: "issue_comment", ...options }),
    /** What the Action has written on an issue, without its markers. */
    replies: (on = questions()[0]) =>
      on.comments
        .filter(({ user }) => user.type === "Bot")
        .map(({ body }) => body.replace(/^<!--.*-->\n/, "")),
    stored: (n = 1) => remote.stored(uuid(n)),
    /** Takes in what the Action pushed, as a machine does before it pushes. */
    pull: () => work.git("pull", "-q", remote.dir, "main"),
    actionCommits: () => remote.subjects("main").filter((subject) => subject !== "by hand"),
  };
}

export const isObeyed = (comment) => comment.reacted.length === 1;
