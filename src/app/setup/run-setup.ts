import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError, toLedgerError } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { changedLines } from "../../core/setup/change.ts";
import { attempt, isFolder } from "../../io/base/files.ts";
import { type Host, resolvePath } from "../../io/base/host.ts";
import { readRefs } from "../../io/git/refs.ts";
import { splitCredentials } from "../../io/git/tokens.ts";
import { folderGlob } from "../config/excluded-folders.ts";
import { describeReach, hasChosenObey, OBEYABLE, type Obeyable, obeyed } from "../config/reach.ts";
import { privacySettings, readBaseline } from "../config/user-config.ts";
import { isRunByAgent } from "../ledger/caller.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isLedger } from "../ledger/location.ts";
import type { Failure, Outcome } from "../ledger/outcome.ts";
import { hasRemote } from "../ledger/remote/outbox.ts";
import { upstreamOf } from "../ledger/remote/upstream.ts";
import { flag } from "../ledger/request-fields.ts";
import { useCase } from "../ledger/use-case.ts";
import { sweepProblems } from "../live/sweep.ts";
import { forgetHealth } from "../machine/health/faults.ts";
import { forgetInstallation, saveInstallation } from "../machine/health/installation.ts";
import { keepMonitoring } from "../machine/monitor-state.ts";
import type { Imported } from "../record/import/import-run.ts";
import { importSessions } from "../record/import/import-sessions.ts";
import { applySetup } from "./apply-setup.ts";
import type { Check } from "./doctor/check.ts";
import { runDoctor } from "./doctor/run-doctor.ts";
import { type InitReport, initLedger } from "./init/init-ledger.ts";
import { planRemoval } from "./install-program.ts";
import { expiryWarning } from "./plan-harnesses.ts";
import { planSetup, type SetupPlan } from "./plan-setup.ts";
import { hookedHarnesses } from "./probe-hooks.ts";
import { isTimerStopped, logoutProblem, TIMER_KINDS, type TimerKind } from "./timer.ts";

const setupRequest = z.strictObject({
  /** A git URL or a path, where the ledger is first created or cloned from. */
  remote: z.optional(z.string()),
  /** Whether past sessions are imported. Absent, a person is asked once a ledger is joined, and else they are not. */
  import: flag,
  undo: flag,
  /** By default the one that this machine has. */
  timer: z.optional(z.enum(TIMER_KINDS)),
  /** Absent, it stays as it is. */
  restoreAtLogin: flag,
  /** Whether an answer wakes an idle agent. Absent, it stays as it is. */
  wake: flag,
  /** For how many days a harness that deletes its transcripts is to keep them. Absent, a person is asked at first. */
  keepTranscripts: z.optional(z.number().check(z.gte(1))),
  /** Folders whose sessions are never recorded unasked. */
  exclude: z.optional(z.array(z.string())),
  /** What a reply from elsewhere may do here. Absent, it stays as it is, and a person is asked once. */
  obey: z.optional(z.array(z.enum(OBEYABLE))),
  /** The change is approved in advance. */
  yes: flag,
  dryRun: flag,
});

type SetupRequest = z.output<typeof setupRequest>;

export interface SetupReport {
  applied: boolean;
  timer: TimerKind;
  changes: { path: string; lines: string[] }[];
  problems: string[];
  /** The reports of `init`, `import` and `doctor`, for each that ran. A broken link does not fail `setup`. */
  init?: InitReport;
  imported?: Imported;
  checks?: Check[];
}

/** A person who can be asked. */
export interface SetupQuestions {
  /** Nothing means that they cancelled. */
  foldersToExclude(): Promise<string[] | undefined>;
  /** Nothing means that they cancelled. */
  whatToObey?(): Promise<Obeyable[] | undefined>;
  approves(changes: SetupReport["changes"]): Promise<boolean>;
  wantsImport?(): Promise<boolean>;
  /** For how many days transcripts are to be kept, if for longer than `warning` says. */
  daysToKeep?: (warning: string) => Promise<number | undefined>;
}

/** `afterwards` is what a person must do once the change is made, and `reach` what now goes to the phone. */
type SetupOutcome = Outcome<SetupReport> & { afterwards: string[]; reach?: string; pathAdvice?: string };

/** Changes a machine's files and its ledger only once that is approved. */
export const runSetup = useCase(
  setupRequest,
  async (ledger, request, person?: SetupQuestions): Promise<SetupOutcome> => {
    const { host, root } = ledger;
    const { remote, undo, yes, dryRun } = request;
    if (undo && (remote !== undefined || request.import)) {
      throw new LedgerError("usage", "--undo cannot go with --remote or --import.", {
        hint: "Leave one out.",
      });
    }
    const ledgerLines = undo
      ? []
      : remote === undefined
        ? await planUpgrade(ledger)
        : await planLedger(ledger, remote);
    const cancelled = new LedgerError("not-applied", "Cancelled. Nothing was changed.");
    const isFirstSetup = !undo && readBaseline(host) === undefined;
    const asksFolders = person && isFirstSetup && !yes && !dryRun && !request.exclude;
    const exclude = asksFolders ? await person.foldersToExclude() : (request.exclude ?? []);
    if (!exclude) throw cancelled;

    const asksObey = person?.whatToObey && !undo && !request.obey && !hasChosenObey(host);
    const obey = asksObey ? await person.whatToObey?.() : request.obey;
    if (asksObey && !obey) throw cancelled;
    await refuseAgentsChoice(host, request);

    const warning = undo || request.keepTranscripts ? undefined : expiryWarning(host);
    const askDays = isFirstSetup || asksObey ? person?.daysToKeep : undefined;
    const keepTranscripts = warning && askDays ? await askDays(warning) : request.keepTranscripts;

    const plan = await planSetup(host, {
      ...request,
      root,
      obey,
      keepTranscripts,
      exclude: foldersToStore(host, exclude),
    });
    const removal = undo ? planRemoval(host) : undefined;
    const changes = [
      ...((plan.installs ?? removal)?.changes ?? []),
      ...(ledgerLines.length > 0 ? [{ path: root, lines: ledgerLines }] : []),
      ...plan.changes.map((change) => ({ path: change.path, lines: changedLines(change) })),
    ];
    const outcome: SetupOutcome = {
      data: { applied: false, timer: plan.timer, changes, problems: [...plan.problems] },
      findings: [],
      notices: sweepProblems(host).map((problem) => `The last sweep: ${problem}`),
      afterwards: [
        ...plan.afterwards,
        ...(warning && !askDays
          ? [`${warning} \`sessledger setup --keep-transcripts 3650\` keeps them.`]
          : []),
      ],
      pathAdvice: plan.installs?.advice,
    };
    const needsApproval = changes.length > 0 && !yes;
    if (dryRun || (needsApproval && !person)) return unappliedOutcome(ledger, plan, outcome, dryRun);
    if (needsApproval && !(await person?.approves(changes))) throw cancelled;

    const { data } = outcome;
    if (remote !== undefined && ledgerLines.length > 0) await joinRemote(ledger, request, outcome);
    else if (ledgerLines.length > 0) outcome.notices.push(...(await initLedger(ledger, {})).notices);
    data.problems.push(...(await applySetup(host, plan)));
    data.applied = true;
    if (undo) {
      forgetInstallation(host);
      forgetHealth(host);
      removal?.apply();
    } else {
      await noteInstallation(ledger, plan);
      // Agents may be waiting already.
      keepMonitoring(ledger);
      outcome.reach = attempt(() => describeReach(host));
      if (request.import ?? (data.init && (await person?.wantsImport?.()))) await importPast(ledger, outcome);
      data.checks = (await runDoctor(ledger, {})).data.checks;
    }
    const [problem] = data.problems;
    const error: Failure | undefined = problem
      ? { code: "config", message: "Not everything is set up.", hint: problem }
      : undefined;
    return { ...outcome, error };
  },
);

/** An agent that may run our commands must not be able to widen what its machine obeys. */
async function refuseAgentsChoice(host: Host, { obey = [], dryRun }: SetupRequest): Promise<void> {
  if (dryRun || obey.every((one) => obeyed(host).includes(one)) || !(await isRunByAgent(host))) return;
  throw new LedgerError(
    "not-applied",
    "Only a person can choose what this machine obeys. Nothing was changed.",
    {
      hint: "Ask the user to run this in a terminal of their own.",
    },
  );
}

/** The config reads a relative path from the home folder, while a person types one from where they stand. */
function foldersToStore(host: Host, typed: string[]): string[] {
  if (typed.length === 0) return [];
  // `exclude` is about to be written anew, which would drop what cannot be read of it.
  const { fault } = privacySettings(host);
  if (fault) throw fault;
  return typed.map((entry) => {
    const [first = ""] = entry.split("/");
    const isFromHere = first !== "" && host.cwd !== host.home && isFolder(join(host.cwd, first));
    const stored = isFromHere ? resolvePath(host, entry) : entry;
    const glob = folderGlob(host, stored.trim());
    if (typeof glob === "string") return stored;
    throw new LedgerError("usage", `The folder to exclude "${entry}" ${glob.fault}`, { hint: glob.hint });
  });
}

/** The outcome of a plan that is shown and not applied. `doctor` does not run then, so the timer is checked here. */
async function unappliedOutcome(
  { host }: Ledger,
  { timer, restoresAtLogin }: SetupPlan,
  outcome: SetupOutcome,
  dryRun: boolean | undefined,
): Promise<SetupOutcome> {
  const { changes, problems } = outcome.data;
  const logout = restoresAtLogin && timer === "systemd" && (await logoutProblem(host));
  if (logout) outcome.notices.push(`${logout.message} ${logout.remedy}`);
  if (changes.length === 0 && (await isTimerStopped(host, timer))) {
    problems.push("The timer is installed and not running. Repeat setup.");
  }
  const error: Failure = {
    code: "not-applied",
    message: "This change needs approval. Nothing was changed.",
    hint: "Repeat it with --yes, and with --exclude for folders that must never be recorded.",
  };
  return dryRun ? outcome : { ...outcome, error };
}

/** A failure stops everything: until the remote's policy is known, a record could keep words that it forbids. */
async function joinRemote(ledger: Ledger, { remote }: SetupRequest, outcome: SetupOutcome): Promise<void> {
  try {
    const { data, findings, notices } = await initLedger(ledger, { remote });
    outcome.data.init = data;
    outcome.findings.push(...findings);
    outcome.notices.push(...notices);
  } catch (thrown) {
    const { code, message, hint, findings } = toLedgerError(thrown);
    throw new LedgerError(code, message, {
      hint: `${hint} Nothing else was set up, so repeat setup afterwards.`,
      findings,
      data: outcome.data,
    });
  }
}

async function noteInstallation(ledger: Ledger, { program, timer }: SetupPlan): Promise<void> {
  const { host, root } = ledger;
  // Hooks can be installed for a ledger that cannot be opened, which `doctor` goes on to say.
  const repo = await ledger.repository().catch(() => undefined);
  saveInstallation(host, {
    at: host.now(),
    ledger: root,
    program,
    timer,
    harnesses: hookedHarnesses(host),
    hasRemote: repo !== undefined && hasRemote(repo),
  });
}

/** It comes after the installation, which has stored the folders to exclude. */
async function importPast(ledger: Ledger, { data, notices }: SetupOutcome): Promise<void> {
  try {
    const imported = await importSessions(ledger, { kind: "transcripts" });
    data.imported = imported.data;
    notices.push(...imported.notices);
  } catch (thrown) {
    const { message, hint } = toLedgerError(thrown);
    data.problems.push(
      `The import stopped: ${message} ${hint} \`sessledger import transcripts\` goes on from there.`,
    );
  }
}

/** The ledger's own files that are out of date, such as its Action. `doctor` tells of a ledger that cannot be read. */
async function planUpgrade(ledger: Ledger): Promise<string[]> {
  const plan = isLedger(ledger.root)
    ? await initLedger(ledger, { dryRun: true }).catch(() => undefined)
    : undefined;
  const { created = true, written = [], adopted = [] } = plan?.data ?? {};
  return created || written.length === 0 ? [] : [...written, ...adopted].map((path) => `+ ${path}`);
}

/** What `init --remote` would do, as lines to approve. None where the ledger is joined to that remote and up to date. */
async function planLedger(ledger: Ledger, remote: string): Promise<string[]> {
  const { created, written, adopted, visibility } = (await initLedger(ledger, { remote, dryRun: true })).data;
  const { url } = splitCredentials(remote);
  if (created) {
    return [
      `+ a clone of ${url}, or a new ledger that is pushed there if it is empty`,
      visibility === "public"
        ? "+ anyone can read it, so records quote no conversation unless its policy says `public: true`"
        : "+ in a new ledger, records keep each session's first and last words, masked",
      ...(adopted.length > 0 ? [`+ ${count(adopted.length, "record")} that this folder holds already`] : []),
    ];
  }
  const repo = await ledger.repository();
  const refs = repo && (await readRefs(repo));
  const upstream = repo && upstreamOf(repo, refs?.branch);
  const isSame = upstream && [url, resolvePath(ledger.host, url)].includes(upstream.url);
  const isJoined = isSame && refs?.all.has(upstream.tracking);
  return [
    ...(upstream && !isSame ? [`- the remote ${splitCredentials(upstream.url).url}`] : []),
    ...(isJoined ? [] : [`+ the remote ${url}, to which this ledger's records are pushed`]),
    ...written.map((path) => `+ ${path}`),
  ];
}
