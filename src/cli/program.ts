import { Argument, Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Command as Handler } from "./command.ts";

/** Each command's code is loaded only when it runs, which is most of the start-up time. */
export type Load = () => Promise<{ run: Handler }>;

const SESSION =
  "a session id, a unique prefix of eight characters or more, a name, or . for the calling session";

function days(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError("Write a number of days.");
  return Number(text);
}

function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 2e6) {
    throw new InvalidArgumentError("Write a number of seconds.");
  }
  return Number(text);
}

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, words(text)];

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a whole number above 0.");
  return Number(text);
}

function words(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

export function buildProgram(choose: (command: Command, load: Load) => void): Command {
  const program = new Command("sessledger")
    .description("A git ledger of coding-agent sessions: one JSON record a session.")
    .version(manifest.version)
    .option("--ledger <dir>", "the ledger's folder", words)
    .option("--json", "print one JSON object: {ok, data, findings, notices, error}")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  const reader = (name: string, description: string, load: Load, examples: string[]): Command => {
    const command = program.command(name).description(description);
    command.addHelpText(
      "after",
      `\nExamples:\n${examples.map((example) => `  sessledger ${name} ${example}`.trimEnd()).join("\n")}`,
    );
    return command.action(() => choose(command, load));
  };
  const writer = (...definition: Parameters<typeof reader>): Command =>
    reader(...definition)
      .option("--dry-run", "say what would happen, and write nothing")
      .option("--no-sync", "do not push");
  const assumeRepo = (): Option =>
    new Option(
      "--assume-repo [owner/repo]",
      "read a bare #12 as an issue of this repository, by default the record's own",
    );
  const recorder = (...definition: Parameters<typeof reader>): Command =>
    writer(...definition)
      .argument("[session]", SESSION)
      .option("--from <file>", "a JSON patch to the record, or - for standard input", words)
      .option("--transcript <file>", "take the facts from a Claude Code or Codex transcript", words)
      .option("--tmux <name>", "the session in this tmux session, or in the pane NAME:WINDOW.PANE", words)
      .option("--harness <name>", "the program that runs the session", words)
      .option(
        "--seat <name>",
        "sign the criteria and the judgment as this seat, which claims the judging",
        words,
      )
      .option("--criteria <ref>", "add a link to what the session is judged by", words)
      .option("--judgment <ref>", "add a link to the judgment", words)
      .option("--replace", "the fields in --from replace the stored ones, and null removes one")
      .addOption(assumeRepo());

  writer(
    "init",
    "Create, adopt, clone or upgrade a ledger. Safe to repeat.",
    () => import("./commands/init.ts"),
    ["", "--remote git@github.com:acme/ledger.git --backlinks 'acme/*'"],
  )
    .option("--remote <url>", "the git remote to clone from, join and push to")
    .addOption(new Option("--layout <layout>", "where new records go").choices(["flat", "sharded"]))
    .option("--backlinks <glob...>", "the repositories that may get back-links")
    .option("--action <owner/repo@ref>", "use a published Action in place of a copy in the ledger");

  recorder(
    "record",
    "Create or update a session's record, in one commit.",
    () => import("./commands/record.ts"),
    [
      "--tmux build --ongoing",
      "--all",
      "--transcript session.jsonl",
      "3f2a9c1e --from work.json",
      '. --observe "Tests pass; acme/app#7 is next"',
    ],
  )
    .option("--observe <text>", "add an observation", words)
    .option("--ongoing", "hold the session open on purpose")
    .option("--reopen", "open a closed record again")
    .option("--force", "judge a session that another seat judges")
    .addOption(
      new Option("--all", "record the session in every tmux pane").conflicts([
        "from",
        "transcript",
        "tmux",
        "harness",
        "observe",
        "reopen",
        "replace",
        "criteria",
        "judgment",
      ]),
    );

  recorder("close", "Record a session and close it.", () => import("./commands/close.ts"), [
    '3f2a9c1e --notes "Shipped in acme/app#7"',
    "3f2a9c1e --from work.json --pr",
    "--tmux build --exit",
  ])
    .option("--by <who>", "who closes it; by default git's user name", words)
    .option("--notes <text>", "why it is closed", words)
    .addOption(
      new Option("--status <status>", "how it ended; by default complete").choices(["complete", "aborted"]),
    )
    .option("--force", "close an ONGOING session, or judge one that another seat judges")
    .option("--exit", "then type /exit, if its prompt is idle and empty")
    .option("--pr", "put the closing in a pull request")
    .option("--no-pr", "close at once, whatever the policy says");

  writer(
    "wrap",
    "Check a session's claims, carry out an approved plan, close it and write a receipt.",
    () => import("./commands/wrap.ts"),
    ["--from wrap.json", "--from wrap.json --approve 1,3", "--from harvest.json --harvest-only"],
  )
    .argument("[session]", `${SESSION}, which is the default`)
    .requiredOption(
      "--from <file>",
      "record fields, `next` and `actions` as JSON, or - for standard input",
      words,
    )
    .option("--approve <answer>", "all, numbers such as 1,3, none, or cancel", words)
    .option("--harvest-only", "for an old session resumed: write its log and harvest, and nothing else")
    .option("--logs <dir>", "where --harvest-only writes the log; by default in the state folder", words)
    .option("--local-id", "make an id if no harness gives one")
    .option("--harness <name>", "the program that runs the session", words)
    .addOption(assumeRepo())
    .option("--force", "wrap an ONGOING session")
    .option("--pr", "put the closing in a pull request")
    .option("--no-pr", "close at once, whatever the policy says");

  reader(
    "list",
    "Ask the ledger. Different filters must all hold; a repeated one gives alternatives.",
    () => import("./commands/list.ts"),
    [
      "--status ongoing --host laptop",
      "--ref acme/app#7",
      "--held",
      "--published left-pad",
      "--closed --since 7d",
      "upload retry --limit 5",
    ],
  )
    .argument("[words...]", "free words in any script; the best match comes first")
    .option("--status <status>", "a status, or ongoing, open or closed", repeated)
    .option("--ongoing", "the same as --status ongoing")
    .option("--repo <owner/repo>", "sessions that started in this repository", repeated)
    .option("--host <name>", "that ran on this machine", repeated)
    .option("--harness <name>", "that ran in this program", repeated)
    .option("--team <name>", "of this team", repeated)
    .option("--name <name>", "that ever had this tmux or session name", repeated)
    .option("--ref <owner/repo#n>", "that name exactly this issue, also by its URL", repeated)
    .option("--file <path>", "that touched this file or folder; its last parts will do", repeated)
    .addOption(
      new Option("--date <day>", "active on a day (UTC), such as 2026-01-31, today or 7d").conflicts([
        "since",
        "until",
      ]),
    )
    .option("--since <day>", "active on or after it")
    .option("--until <day>", "active on or before it")
    .option("--held", "decisions and proposals that wait, oldest first, with their options")
    .option("--published [package]", "packages, and the sessions that published them")
    .option("--closed", "who closed what, when and why; days then mean the closing's")
    .option("--closed-by <who>", "the same, for one person or agent", repeated)
    .option("--limit <n>", "at most this many sessions", positive);

  reader(
    "show",
    "Tell one session's whole story, or print a rendering of it.",
    () => import("./commands/show.ts"),
    ["3f2a9c1e", "3f2a9c1e --as handoff", "3f2a9c1e --json"],
  )
    .argument("<session>", SESSION)
    .addOption(
      new Option("--as <rendering>", "print it as Markdown").choices(["receipt", "note", "log", "handoff"]),
    );

  writer("decide", "Answer a held decision or a proposal.", () => import("./commands/decide.ts"), [
    '3f2a9c1e H1 "Five retries"',
    '3f2a9c1e proposal "Yes, after acme/app#7" --by owner',
  ])
    .argument("<session>", SESSION)
    .argument("<question>", "a decision's id, such as H1, or the word proposal")
    .argument("<answer...>", "the answer")
    .option("--by <who>", "who answers; by default git's user name", words)
    .option("--force", "change an answer; the earlier one is kept")
    .addOption(assumeRepo());

  writer("check", "Judge records by the rules that the Action uses.", () => import("./commands/check.ts"), [
    "",
    "draft.json",
    "--fix --assume-repo",
  ])
    .argument("[path...]", "records, folders or ledgers; by default the whole ledger")
    .option("--fix", "mend what has exactly one right answer")
    .addOption(assumeRepo());

  reader("sync", "Receive from the remote and deliver to it now.", () => import("./commands/sync.ts"), [
    "",
    "--rewritten restore",
  ])
    .option("--dry-run", "fetch, say what would happen, and change no record")
    .addOption(
      new Option(
        "--rewritten <choice>",
        "after a forced push: put back what the remote lost, or follow it",
      ).choices(["restore", "accept"]),
    )
    .addOption(new Option("--background").hideHelp());

  writer("settle", "List or settle the values that lost a merge.", () => import("./commands/settle.ts"), [
    "3f2a9c1e",
    "3f2a9c1e 1 --take",
    "3f2a9c1e --keep",
  ])
    .argument("<session>", SESSION)
    .argument("[conflict]", "a conflict's number or pointer; by default all")
    .addOption(new Option("--keep", "keep the record's value, and drop the one that lost").conflicts("take"))
    .option("--take", "put the value that lost in its place");

  reader(
    "audit",
    "List the sessions that are overdue or wait for someone.",
    () => import("./commands/audit.ts"),
    ["", "--stale-days 30"],
  ).option("--stale-days <n>", "days without activity before a session is overdue", days);

  reader(
    "status",
    "Show this machine's panes, seats, unwrapped sessions and unpushed commits.",
    () => import("./commands/status.ts"),
    ["", "build docs --screen --reply"],
  )
    .argument("[name...]", "tmux names to verify")
    .option("--screen", "show each pane's last 100 lines")
    .option("--reply", "show each agent's last reply");

  writer(
    "watch",
    "Follow running sessions, and record each turn, wait and end.",
    () => import("./commands/watch.ts"),
    ["--seat reviewer", "build 3f2a9c1e --seat reviewer --once --timeout 600"],
  )
    .argument("[session...]", "ids, prefixes or tmux names; by default all that are open on this machine")
    .requiredOption(
      "--seat <name>",
      "who watches. A seat has one watcher, and remembers where it stopped",
      words,
    )
    .option("--once", "return after the first event")
    .option("--interval <seconds>", "the pause between looks; 2 by default", (text) =>
      Math.max(0.02, seconds(text)),
    )
    .option("--timeout <seconds>", "exit 4 after this long", seconds);

  reader(
    "snapshot",
    "Save every tmux session, window and pane, with its agent's session id.",
    () => import("./commands/snapshot.ts"),
    [""],
  ).option("--dry-run", "count the panes, and write nothing");

  writer(
    "restore",
    "Rebuild the saved panes, each with its resume command typed and not entered.",
    () => import("./commands/restore.ts"),
    ["--dry-run", ""],
  ).option("--from <file>", "a snapshot; by default the last of the server that was lost", words);

  writer("import", "Bring in past sessions, a commit each.", () => import("./commands/import.ts"), [
    "transcripts",
    "inventory ~/old-inventory",
    "receipts",
  ])
    .addArgument(new Argument("<kind>", "what to import").choices(["transcripts", "inventory", "receipts"]))
    .argument("[path...]", "files or folders; by default the harnesses' own, or the receipts folder")
    .option("--harvest", "also mine the moments that a transcript shows mechanically")
    .addOption(assumeRepo());

  reader(
    "export",
    "Render the records as notes, logs, a harvest or a page.",
    () => import("./commands/export.ts"),
    ["obsidian ~/vault", "markdown logs --session 3f2a9c1e", "harvest harvest.jsonl", "html site"],
  )
    .addArgument(new Argument("<kind>", "the rendering").choices(["obsidian", "markdown", "harvest", "html"]))
    .argument("[dest]", "the vault, folder or file; a harvest goes to standard output without one")
    .option(
      "--session <session>",
      "only this session, even if it holds facts alone; may be repeated",
      repeated,
    )
    .option("--dry-run", "say what would be written, and write nothing");

  reader(
    "setup",
    "Install the hooks, the timer and the agent skill. Safe to repeat.",
    () => import("./commands/setup.ts"),
    ["", "--yes --exclude '~/clients'", "--undo --yes"],
  )
    .option("--dry-run", "show the change and what is broken, and write nothing")
    .option("-y, --yes", "make the change without asking")
    .option("--exclude <glob...>", "folders whose sessions are never recorded unasked")
    .addOption(
      new Option("--timer <kind>", "by default the one that this machine has").choices([
        "systemd",
        "launchd",
        "cron",
        "none",
      ]),
    )
    .option("--restore-at-login", "also run restore at login, or with cron at boot")
    .option("--no-restore-at-login", "no longer do so")
    .option("--undo", "remove all that setup installed");

  writer(
    "sweep",
    "Record what the hooks have noted, and sync. The timer runs this.",
    () => import("./commands/sweep.ts"),
    ["", "--snapshot"],
  )
    .option("--snapshot", "first save the tmux panes")
    .addOption(new Option("--background").hideHelp());

  reader(
    "completion",
    "Print a script that completes commands, flags and session ids.",
    () => import("./commands/completion.ts"),
    ["bash >> ~/.bashrc", "zsh >> ~/.zshrc", "fish > ~/.config/fish/completions/sessledger.fish"],
  )
    .argument("[shell...]", "bash, zsh or fish")
    .addOption(new Option("--after").hideHelp());

  // Listed for the help only: main runs a hook without loading this parser.
  program
    .command("hook")
    .description(
      "What a harness's hooks call. Reads the event from standard input, prints nothing and exits 0.",
    )
    .argument("<harness>", "claude or codex")
    .addHelpText("after", "\nExamples:\n  sessledger hook claude < event.json");

  return program;
}
