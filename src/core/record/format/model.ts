import * as z from "zod/mini";
import type { JsonObject } from "../../base/json/value.ts";
import { ANY_ID } from "../id.ts";
import { STATUSES } from "../status.ts";

// This file is the one source of the record's shape. Use no refinement and no regex flag here:
// neither reaches the generated JSON Schema.

const DAY_SOURCE = z.regexes.date.source.slice(1, -1);
const TIME_SOURCE =
  "T(?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d+)?)?(?:Z|[+-](?:[01]\\d|2[0-3]):[0-5]\\d)";

const matching = (id: string, regex: RegExp) => z.string().check(z.regex(regex), z.meta({ id }));
const about = <T extends z.ZodMiniType>(description: string, type: T) =>
  z.nullish(type).check(z.describe(description));
const listOf = <T extends z.ZodMiniType>(item: T) => z.array(z.union([z.string(), item]));

const text = z.nullish(z.string());
const anything = z.optional(z.unknown());
const day = matching("day", new RegExp(`^${DAY_SOURCE}$`));
const instant = matching("instant", new RegExp(`^${DAY_SOURCE}(?:${TIME_SOURCE})?$`));
const strings = z.array(z.string());
const looseItems = z.nullish(listOf(z.looseObject({})));
const titled = { title: text, description: text };
const answer = z.nullish(z.union([z.string(), z.looseObject({ text, by: text, at: z.nullish(instant) })]));
const replies = { answer, answered_wording: anything, earlier_answers: anything, asked_back: anything };
const links = z.nullish(listOf(z.looseObject({ ref: text, note: text })));

export const recordModel = z.looseObject({
  version: about(
    "The format's version. A greater major version is refused, never rewritten.",
    matching("version", /^1\.\d+\.\d+$/),
  ),
  session_id: z
    .string()
    .check(z.regex(ANY_ID), z.describe("The harness's id for the session, and the record's only identity.")),
  status: z
    .enum(STATUSES)
    .check(
      z.describe(
        "Open: in_progress, held, interrupted. Ended but unread: unreviewed. Closed: complete, aborted.",
      ),
    ),
  do_not_close: about("True marks the session ONGOING: held open on purpose.", z.boolean()),
  review_after: about("The session needs nobody before this day.", day),
  harness: about("The program that runs the session, in lower case.", z.string()),
  host: about("The machine that the session ran on.", z.string()),
  id_source: about(
    "The evidence for the id.",
    z.enum(["given", "hook", "registry", "binding", "screen", "transcript", "generated"]),
  ),
  title: about("One line.", z.string()),
  title_source: about("Set when the tool derived the title, which it may then replace.", z.string()),
  title_digest: about(
    "A fingerprint of the derived title. A title that no longer fits it was edited by hand, and stays.",
    z.string(),
  ),
  mission: about("One sentence on what the session is for.", z.string()),
  tags: about("Free labels.", strings),
  source: about("The surface that the session ran in.", z.string()),
  project: about("The name of the git root, or of the folder.", z.string()),
  apps: about("Programs used.", strings),
  outcome: about("How the session ended.", z.string()),
  tmux_session_name: about("The tmux session's name.", z.string()),
  claude_session_name: about("The name given to the session in its harness.", z.string()),
  names: about("Former names.", strings),
  team: about("The team's label.", z.string()),
  date: about("The session's day.", day),
  started_at: about("When the session began.", instant),
  last_activity_at: about("When the session was last active.", instant),
  cwd: about("The folder that the session started in.", z.string()),
  repo: about("`owner/repo`, from that folder's origin.", z.string()),
  repo_host: about("The host of that origin, such as `github.com`.", z.string()),
  branch: about(
    "The branch of its latest commit in that repository, or else the one that it started on.",
    z.string(),
  ),
  derived_from: about("The id that this session was cleared, forked or compressed from.", z.string()),
  restrictions: about(
    "The launch flags that took rights away, one word each. A resume command repeats them.",
    z.unknown(),
  ),
  transcript: about("Where the transcript was.", z.union([z.string(), z.looseObject({ path: text })])),
  files_touched: about("Paths written with success.", listOf(z.looseObject({ path: text }))),
  commits: about(
    "Commits made, as `owner/repo@sha`, or the hash alone where the repository is unknown.",
    listOf(z.looseObject({})),
  ),
  recap: about(
    "Taken from the conversation, with no model: `outcome`, `prompts`, `reply`, `summary`, `stopped_on`, `tasks`, `commits`, `pull_requests`, `uncommitted` and `usage`. Every `quote` is verbatim text.",
    z.unknown(),
  ),
  model_summary: about(
    "What `summarise` had a model write: `{by, at, title: {quote}, outcome: {quote}}`. `by` is the harness that was asked, and `at` is when the conversation was read. It counts as words of the conversation, and no patch can set it.",
    z.unknown(),
  ),
  work_completed: about(
    "What was done.",
    listOf(z.looseObject({ ...titled, related_files: z.nullish(strings), evidence: looseItems })),
  ),
  published: about(
    "Packages and issues published. Other shapes are accepted.",
    z.union([
      z.looseObject({
        packages: z.nullish(listOf(z.looseObject({ registry: text, name: text, version: text }))),
        issues: looseItems,
      }),
      z.unknown(),
    ]),
  ),
  related: about("Issues and pull requests, as `owner/repo#n`.", z.looseObject({ issues: looseItems })),
  installation_status: about("Where the work was deployed.", z.unknown()),
  testing: about("Cases, environments and known limits.", z.unknown()),
  held_decisions: about(
    "Decisions that wait for a person. Ids run H1, H2 and so on. `recommendation` is what the asker would choose. `answered_wording` is a fingerprint of the words that `answer` replies to: once they change, the question waits again. `asked_back` lists what a person asked about it, as `{text, by, at, reply}`. `wait` marks an agent's own prompt that the tool has forwarded: its `kind` is question, choice, plan or permission, and its `quote` is the request.",
    listOf(
      z.looseObject({
        id: text,
        ...titled,
        decision_needed_from: text,
        options: looseItems,
        recommendation: anything,
        wait: anything,
        ...replies,
      }),
    ),
  ),
  withdrawn_decisions: about(
    "Questions that were taken back, each in the form of a held decision with `withdrawn: {by, at}`. Their numbers are not given again.",
    z.unknown(),
  ),
  decisions: about(
    "Decisions made, and where each is written down.",
    listOf(z.looseObject({ ...titled, home: text })),
  ),
  artifacts: about("Things produced.", listOf(z.looseObject({ type: text, path: text, status: text }))),
  next_steps: about(
    "What is left.",
    listOf(
      z.looseObject({
        title: text,
        depends_on: anything,
        owner: text,
        home: text,
        done: z.nullish(z.boolean()),
      }),
    ),
  ),
  failures: about("What failed, and why.", listOf(z.looseObject(titled))),
  context_needed: about("What to read first.", listOf(z.looseObject(titled))),
  wrap: about(
    "What an approved wrap did.",
    z.looseObject({ at: z.nullish(instant), written: looseItems, git: anything }),
  ),
  agent_proposal: about(
    "What the agent proposes, and the answer to it.",
    z.looseObject({
      proposed_by: text,
      recommendation: text,
      episode_scope: anything,
      community_scope: anything,
      key_insight: text,
      ...replies,
    }),
  ),
  earlier_proposals: about(
    "Proposals that were answered before a newer one came, oldest first, each in the form of `agent_proposal`.",
    z.unknown(),
  ),
  links: about(
    "Pointers to the question, the trace, the evidence, the criteria and the judgment.",
    z.looseObject({ question: links, trace: links, evidence: links, criteria: links, judgment: links }),
  ),
  observations: about(
    "What was seen while the session ran. `quote` is verbatim text. One with `message` is for its agent, and is queued, delivered, delivered as a note, or passed on.",
    listOf(z.looseObject({ at: z.nullish(instant), by: text, what: text, quote: text })),
  ),
  harvest: about(
    "Moments kept word for word. `mined` says that the tool took some from the transcript.",
    z.looseObject({
      yield: text,
      compacted: z.nullish(z.boolean()),
      mined: anything,
      items: z.nullish(listOf(z.looseObject({ shape: text, note: text, quote: text }))),
    }),
  ),
  metadata: about(
    "Who made the record; who closed it, when and why. An `imported` record makes no back-link. A `dismissed` one was closed unread. `reopened_from` is the closing that a resume undid. One that is `without_words` never quotes its conversation.",
    z.looseObject({
      created_by: text,
      closed_by: text,
      closed_at: z.nullish(instant),
      notes: text,
      imported: anything,
      dismissed: anything,
      reopened_from: anything,
      harvested_at: anything,
      without_words: anything,
    }),
  ),
  conflicts: about(
    "Values that lost a merge. `question` and `items` say what `pointer` led to, so that it is found after a move.",
    listOf(
      z.looseObject({
        pointer: text,
        value: anything,
        at: z.nullish(instant),
        question: anything,
        items: anything,
      }),
    ),
  ),
});

/** A record that passed the schema. */
export type SessionRecord = JsonObject & z.infer<typeof recordModel>;
