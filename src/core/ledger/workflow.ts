import { Document, Scalar } from "yaml";
import { digest } from "../base/digest.ts";
import { ACTION_FOLDER, LINK_SECRET, PUSH_SECRET } from "../record/format/layout.ts";
import { QUIET_TRAILER } from "./commit-message.ts";
import { REVIEW_PREFIX } from "./review-branch.ts";

const CHECKOUT = "actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8";
const HEADER = /^# Written by sessledger (\S+) \((\w+)\).*\n/;

// The checkout is the merge commit. When the base has moved on since the event, its first parent is the base.
const USE_BASE_COPY = `git cat-file -e "$BASE^{commit}" 2>/dev/null || BASE=HEAD^1
rm -rf ${ACTION_FOLDER}
git restore --source "$BASE" --worktree -- ${ACTION_FOLDER}
`;

const isEvent = (name: string): string => `github.event_name == '${name}'`;
const ON_DEFAULT_BRANCH = "github.ref_name == github.event.repository.default_branch";
const IS_LOUD = `(github.event.forced || !contains(github.event.head_commit.message, '${QUIET_TRAILER}'))`;

// The Action may have to change the policy of a public ledger, which takes the job that can write.
const IS_PUBLIC_TRUNK = `github.event.repository.visibility == 'public' && ${ON_DEFAULT_BRANCH}`;

const CHECKS_WHEN = [
  `(${isEvent("push")} && ${IS_LOUD} && !(${IS_PUBLIC_TRUNK}))`,
  `(${isEvent("workflow_dispatch")} && !(${ON_DEFAULT_BRANCH}))`,
].join(" || ");

// Each of these runs the default branch's code. Who may give a command is decided in the Action, which reads the
// comment from the forge.
const WRITES_WHEN = [
  isEvent("schedule"),
  isEvent("public"),
  `(${isEvent("push")} && ${IS_LOUD} && ${IS_PUBLIC_TRUNK})`,
  `(${isEvent("workflow_dispatch")} && ${ON_DEFAULT_BRANCH})`,
  `(${isEvent("issue_comment")} && github.event.comment.user.type != 'Bot')`,
].join(" || ");

// A group keeps one waiting run. So comments have a group of their own, where no push displaces them, and groups are
// set on the jobs, where a skipped one displaces nothing.
const GROUP = `sessledger-\${{ ${isEvent("issue_comment")} && 'comments' || github.ref }}`;

/** The linter zizmor wants each secret in an environment, which a free private repository cannot have. */
function secret(name: string): Scalar {
  return Object.assign(new Scalar(`\${{ secrets.${name} }}`), {
    comment: " zizmor: ignore[secrets-outside-env]",
  });
}

/** The ledger's workflow. `action` names a published Action; without it the ledger's own copy runs. */
export function renderWorkflow(version: string, action: string | undefined): string {
  const uses = action ?? `./${ACTION_FOLDER}`;
  const job = (condition: string) => ({
    if: condition,
    "runs-on": "ubuntu-latest",
    "timeout-minutes": 20,
    concurrency: { group: GROUP, "cancel-in-progress": false },
  });
  const checkout = { uses: CHECKOUT, with: { "fetch-depth": 2, "persist-credentials": false } };
  const baseCopy = {
    name: "Use the base commit's copy of the Action",
    env: { BASE: "${{ github.event.pull_request.base.sha }}" },
    run: USE_BASE_COPY,
  };
  const workflow = {
    name: "sessledger",
    on: {
      push: { "branches-ignore": [`${REVIEW_PREFIX}**`] },
      pull_request: {},
      issue_comment: { types: ["created", "edited"] },
      schedule: [{ cron: "23 6 * * *" }],
      workflow_dispatch: {},
      public: null,
    },
    permissions: { contents: "read" },
    jobs: {
      ledger: {
        ...job(CHECKS_WHEN),
        permissions: { contents: "read", issues: "write", "pull-requests": "read" },
        steps: [checkout, { uses, with: { "link-token": secret(LINK_SECRET) } }],
      },
      answers: {
        ...job(WRITES_WHEN),
        permissions: { contents: "write", issues: "write", "pull-requests": "write" },
        steps: [
          checkout,
          { uses, with: { "link-token": secret(LINK_SECRET), "push-token": secret(PUSH_SECRET) } },
        ],
      },
      review: {
        ...job(isEvent("pull_request")),
        permissions: { contents: "read", "pull-requests": "write" },
        steps: [checkout, ...(action ? [] : [baseCopy]), { uses }],
      },
    },
  };
  const body = new Document(workflow, { aliasDuplicateObjects: false }).toString({
    lineWidth: 0,
  });
  return `# Written by sessledger ${version} (${digest(body)}). Once you edit this file, init leaves it alone.\n${body}`;
}

/** The release that wrote a workflow, and whether it has been edited since. */
export function workflowOrigin(text: string): { version?: string; edited: boolean } {
  const plain = text.replaceAll("\r\n", "\n");
  const [header = "", version, written] = HEADER.exec(plain) ?? [];
  return { version, edited: written !== digest(plain.slice(header.length)) };
}
