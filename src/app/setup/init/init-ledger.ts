import { join } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../../core/base/errors.ts";
import { allowedGlobs } from "../../../core/ledger/mentions.ts";
import { ACTION_REFERENCE, LOGIN } from "../../../core/ledger/policy.ts";
import { type Layout, looksLikeRecord } from "../../../core/record/format/layout.ts";
import { ownerSteps } from "../../../core/setup/owner-steps.ts";
import { listFolder, readIfPresent } from "../../../io/base/files.ts";
import type { Visibility } from "../../../io/git/anonymous-read.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { splitCredentials } from "../../../io/git/tokens.ts";
import { configFile } from "../../config/user-config.ts";
import { arrangeDelivery } from "../../ledger/delivery.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { configuredLedger, isLedger } from "../../ledger/location.ts";
import { catchUpOnMisfiled } from "../../ledger/misfiled.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { currentUpstream, forgeOf } from "../../ledger/remote/upstream.ts";
import { flag } from "../../ledger/request-fields.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { setRemote } from "../../ledger/sync/set-remote.ts";
import { syncLedger } from "../../ledger/sync/sync-ledger.ts";
import { useCase } from "../../ledger/use-case.ts";
import { createRepository, scaffoldFor, writeScaffold } from "../../ledger/write/create.ts";
import { inTransaction } from "../../ledger/write/transaction.ts";
import { type Adoption, adopt, enclosingRepositoryNotice, planAdoption } from "./adopt-folder.ts";
import { isFoundPublic, refuseQuotesInHistory, remoteVisibility } from "./public-remote.ts";

const initRequest = z.strictObject({
  /** A git URL or a path. It is fetched whatever the ledger's `delivery` is, and pushed to only in `background`. */
  remote: z.optional(z.string()),
  layout: z.optional(z.enum(["flat", "sharded"])),
  /** Globs of the repositories that may get back-links. */
  backlinks: z.optional(z.array(z.string())),
  /** A published Action, as OWNER/REPO@REF, in place of a copy in the ledger. */
  action: z.optional(z.string()),
  /** The logins that are assigned to questions and told of overdue sessions. */
  owners: z.optional(z.array(z.string())),
  /** Whether recaps quote the conversation. */
  recap: z.optional(z.enum(["words", "facts"])),
  dryRun: flag,
});

type InitRequest = z.output<typeof initRequest>;

export interface InitReport {
  ledger: string;
  created: boolean;
  remote: string | null;
  /** Whether the remote can be read without credentials. Null where there is none. */
  visibility: Visibility | null;
  /** Commits that came from the remote. */
  received: number;
  /** The ledger's own files that were written or upgraded. */
  written: string[];
  adopted: string[];
  left_out: string[];
  backup: string | null;
  /** What only the owner can do. */
  steps: string[];
}

/** Creates, adopts, clones or upgrades a ledger. */
export const initLedger = useCase(initRequest, async (ledger, request): Promise<Outcome<InitReport>> => {
  const { host, root } = ledger;
  refuseBadChoices(request);
  const { url, secret } = splitCredentials(request.remote ?? "");
  const existing = await ledger.repository();
  const created = !existing || !isLedger(root);
  const data: InitReport = {
    ledger: root,
    created,
    remote: url || null,
    visibility: await visibilityFor(ledger, existing, url),
    received: 0,
    written: [],
    adopted: [],
    left_out: [],
    backup: null,
    steps: [],
  };
  const outcome: Outcome<InitReport> = {
    data,
    findings: [],
    notices: await enclosingRepositoryNotice(host, root),
  };
  if (secret) {
    outcome.notices.push(
      "The credentials in the URL were used for this run and not stored. Set SESSLEDGER_TOKEN, or use a credential helper.",
    );
  }
  if (request.dryRun) {
    if (created) reportAdoption(await planAdoption(host, root), outcome);
    const { files } = scaffoldFor(host, root, {
      ...request,
      defaultLayout: layoutFor(root),
      defaultRecap: "words",
      foundPublic: await foundPublic(root, request, data),
      joined: false,
    });
    data.written = [...files]
      .filter(([path, text]) => readIfPresent(join(root, path))?.toString() !== text)
      .map(([path]) => path);
    return outcome;
  }

  const repo = existing ?? (await createRepository(ledger));
  if (created) await adoptRecords(repo, outcome);
  const failure = await populate(
    ledger,
    secret ? withToken(repo, secret) : repo,
    { ...request, remote: url },
    outcome,
  );
  await describeSteps(repo, data);
  // This reads every record once, which the first write would otherwise have to wait for.
  await catchUpOnMisfiled(repo);
  if (!url) outcome.notices.push(...(await arrangeDelivery(ledger)));
  if (!failure) return outcome;
  throw new LedgerError(
    failure.code,
    `The ledger at ${root} is ready for use, but is not joined to its remote. ${failure.message}`,
    { hint: failure.hint, data },
  );
});

/** Whether anyone can read the remote that is given, or else the ledger's own. */
async function visibilityFor(
  { host, delivery }: Ledger,
  repo: Repository | undefined,
  given: string,
): Promise<Visibility | null> {
  const url = given || (repo && (await currentUpstream(repo))?.url);
  if (!url) return null;
  return !given && delivery === "offline" ? "unknown" : remoteVisibility(repo ?? { host, root: "/" }, url);
}

/** Nothing where the ledger has no remote. A policy that cannot be read throws. */
async function foundPublic(
  root: string,
  { recap }: InitRequest,
  { visibility }: InitReport,
): Promise<boolean | undefined> {
  const { policy } = await rulebookOnDisk(root);
  return visibility ? isFoundPublic(policy, visibility, recap === "words") : undefined;
}

function withToken(repo: Repository, token: string): Repository {
  return { ...repo, host: { ...repo.host, variables: { ...repo.host.variables, SESSLEDGER_TOKEN: token } } };
}

function reportAdoption({ adopted, findings }: Adoption, outcome: Outcome<InitReport>): void {
  outcome.data.adopted = adopted.map(({ path }) => path);
  outcome.data.left_out = [...new Set(findings.map(({ file }) => file))];
  // The ledger is sound without those files, so init does not fail over them.
  outcome.findings = findings.map((finding) => ({ ...finding, severity: "warning" }));
}

async function adoptRecords(repo: Repository, outcome: Outcome<InitReport>): Promise<void> {
  const adoption = await planAdoption(repo.host, repo.root);
  if (adoption.originals.length === 0) return;
  reportAdoption(adoption, outcome);
  outcome.data.backup = await inTransaction(repo, (transaction) => adopt(transaction, adoption));
}

function refuseBadChoices({ action, backlinks = [], owners = [], remote }: InitRequest): void {
  const badLogin = owners.find((login) => !LOGIN.test(login));
  if (badLogin !== undefined) {
    throw new LedgerError("usage", `--owner cannot take "${badLogin}".`, {
      hint: "Write a person's login on the forge, with no @.",
    });
  }
  const badGlob = backlinks.find((glob) => !/^(?:\*{1,2}|[^/\s]+\/[^/\s]+)$/.test(glob));
  if (badGlob !== undefined) {
    throw new LedgerError("usage", `--backlinks cannot take "${badGlob}".`, {
      hint: "Write owner/repo, or 'owner/*' in quotes.",
    });
  }
  if (action !== undefined && !ACTION_REFERENCE.test(action)) {
    throw new LedgerError("usage", `--action cannot take "${action}".`, { hint: "Write OWNER/REPO@REF." });
  }
  if (remote !== undefined && /^-|^\s*$/.test(remote)) {
    throw new LedgerError("usage", `--remote cannot take "${remote}".`, {
      hint: "Give a git URL or a path.",
    });
  }
}

/** An inventory keeps its records in the root. */
function layoutFor(root: string): Layout {
  return listFolder(root).some(({ name }) => looksLikeRecord(name)) ? "flat" : "sharded";
}

/** Receives first, so that the remote's policy and workflow are there before any are written. Returns what failed. */
async function populate(
  ledger: Ledger,
  repo: Repository,
  request: InitRequest,
  outcome: Outcome<InitReport>,
): Promise<LedgerError | undefined> {
  const { data, notices } = outcome;
  const sync = async (receiveOnly: boolean): Promise<LedgerError | undefined> => {
    try {
      const synced = await syncLedger(repo, { receiveOnly });
      data.received += synced.data.received;
      notices.push(...synced.notices);
      return undefined;
    } catch (error) {
      if (error instanceof LedgerError && error.code === "remote") return error;
      throw error;
    } finally {
      ledger.lastDelivery.at = ledger.host.now();
    }
  };
  const isNewRemote = request.remote && request.remote !== (await currentUpstream(repo))?.url;
  if (isNewRemote && data.visibility === "public" && !(await rulebookOnDisk(repo.root)).policy.public) {
    await refuseQuotesInHistory(repo);
  }
  if (request.remote) await setRemote(repo, request.remote);
  const failure = request.remote ? await sync(true) : undefined;
  // The remote may hold an inventory that was kept with plain git.
  if (data.received > 0 && !isLedger(repo.root)) await adoptRecords(repo, outcome);
  // A policy that cannot be read stops init here, before anything is written over it.
  const isPublic = await foundPublic(repo.root, request, data);
  await inTransaction(repo, async (transaction) => {
    data.written = await writeScaffold(transaction, {
      ...request,
      defaultLayout: layoutFor(repo.root),
      defaultRecap: "words",
      foundPublic: isPublic,
      joined: data.received > 0,
    });
    notices.push(...transaction.notices);
  });
  return failure ?? (request.remote && ledger.delivery === "background" ? sync(false) : undefined);
}

async function describeSteps(repo: Repository, data: InitReport): Promise<void> {
  const { host, root } = repo;
  const upstream = await currentUpstream(repo);
  const forge = forgeOf(upstream);
  const { SESSLEDGER_DIR, WITNESS_INVENTORY_DIR } = host.variables;
  data.remote = upstream ? splitCredentials(upstream.url).url : null;
  data.steps = ownerSteps({
    root,
    hasRemote: upstream !== undefined,
    forge,
    globs: allowedGlobs((await rulebookOnDisk(root)).policy, forge?.repo),
    configFile: [SESSLEDGER_DIR, WITNESS_INVENTORY_DIR, configuredLedger(host)].includes(root)
      ? undefined
      : configFile(host),
  });
}
