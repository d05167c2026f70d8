// The half of the loop that runs on the forge, as far as this machine can see it.

import manifest from "../../../../package.json" with { type: "json" };
import { messageOf } from "../../../core/base/errors.ts";
import { parseForgiving } from "../../../core/base/json/parse.ts";
import { asObject } from "../../../core/base/json/value.ts";
import { ownerOf } from "../../../core/ledger/mentions.ts";
import { withholdsWords } from "../../../core/ledger/policy.ts";
import { PUBLIC_REMEDY } from "../../../core/ledger/public-ledger.ts";
import { workflowOrigin } from "../../../core/ledger/workflow.ts";
import { ACTION_FOLDER, POLICY_FILE, WORKFLOW_FILE } from "../../../core/record/format/layout.ts";
import type { ForgeRepo } from "../../../core/text/references/repo-name.ts";
import { readLedgerPath } from "../../../io/base/record-files.ts";
import { type Client, connect, ForgeError, newPace } from "../../../io/forge/client.ts";
import { describeRepo } from "../../../io/forge/issues.ts";
import { readRefs } from "../../../io/git/refs.ts";
import { tokenFor } from "../../../io/git/tokens.ts";
import { fileAt } from "../../../io/git/trees.ts";
import { requireRepository } from "../../ledger/ledger.ts";
import { hasRemote } from "../../ledger/remote/outbox.ts";
import { ownersOf } from "../../ledger/remote/owners.ts";
import { currentUpstream, forgeOf } from "../../ledger/remote/upstream.ts";
import { apiUrl } from "../../ledger/review/pull-request.ts";
import { rulebookOnDisk } from "../../ledger/rulebook.ts";
import { scaffoldFor } from "../../ledger/write/create.ts";
import { remoteVisibility } from "../init/public-remote.ts";
import { broken, type CheckContext, command, off, ok, unchecked, type Verdict } from "./check.ts";

/** Broken where `init` would renew a file, so that the remedy always mends it. */
export async function checkAction(context: CheckContext): Promise<Verdict> {
  const repo = await requireRepository(context.ledger);
  if (!hasRemote(repo)) return off("With no remote, it runs nowhere.");
  const { head } = await readRefs(repo);
  const committed = async (path: string) => (await fileAt(repo, head, path))?.toString();
  const remedy = `Run ${command(context, "init")}.`;
  const workflow = await committed(WORKFLOW_FILE);
  if (workflow === undefined) return broken(`The ledger has no ${WORKFLOW_FILE}.`, remedy);
  const { version = manifest.version, edited } = workflowOrigin(workflow);
  const { files } = scaffoldFor(context.host, repo.root, { defaultLayout: "sharded", joined: false });
  const [isOlder, isNewer] = [-1, 1].map(
    (sign) => version.localeCompare(manifest.version, "en", { numeric: true }) === sign,
  );
  for (const [path, text] of files) {
    if ((path === WORKFLOW_FILE || path.startsWith(ACTION_FOLDER)) && (await committed(path)) !== text) {
      const origin = isOlder ? `is from sessledger ${version}` : "is missing or is not this release's";
      return broken(`${path} ${origin}.`, remedy);
    }
  }
  if (edited && !workflow.includes("issue_comment")) {
    return broken(`${WORKFLOW_FILE} has been edited, and does not run on replies.`, `Delete it. ${remedy}`);
  }
  if (isNewer) return ok(`It is from sessledger ${version}, which is newer than this one.`);
  return ok(`It is up to date${edited ? ", with a workflow that you have edited" : ""}.`);
}

async function forgeAndClient({
  host,
  ledger,
}: CheckContext): Promise<{ forge?: ForgeRepo; client?: Client }> {
  const repo = await requireRepository(ledger);
  const forge = forgeOf(await currentUpstream(repo));
  const token = forge && tokenFor(host.variables, forge.server);
  return {
    forge,
    client: token && connect(host, await apiUrl(host, forge.server), token.value, newPace()),
  };
}

export async function checkOwners(context: CheckContext): Promise<Verdict> {
  const book = await rulebookOnDisk(context.ledger.root);
  const { owners, questions } = book.policy;
  const choose = `Run ${command(context, "init --owner LOGIN")}.`;
  if (owners?.length === 0) return off(`${POLICY_FILE} names no owner, so nobody is notified.`, choose);
  const { forge, client } = await forgeAndClient(context);
  if (!forge) return off("The ledger is on no forge, so nobody is notified.");
  const told = (logins: string[]): string =>
    `${questions.issues ? "Questions and overdue sessions" : "Overdue sessions, but no questions,"} go to ${logins.join(", ")}`;
  const expected = `${told(owners ?? [ownerOf(forge.repo)])}, if that is a person with access to ${forge.repo}.`;
  if (!client) return unchecked(expected, "Set SESSLEDGER_TOKEN, and the forge is asked.");
  try {
    const warnings: string[] = [];
    const found = await ownersOf({ client, site: forge, book, warnings });
    if (warnings.length === 0) return ok(`${told(found)}.`);
    const missing = (owners ?? [ownerOf(forge.repo)]).filter(
      (login) => !found.some((one) => one.toLowerCase() === login.toLowerCase()),
    );
    return broken(
      `${missing.join(", ")} cannot be assigned in ${forge.repo}, and is told nothing.`,
      `${choose} It must name a person, not an organisation, who has access.`,
    );
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return unchecked(`${expected} The forge did not say: ${messageOf(error)}`);
  }
}

export async function checkRecap(context: CheckContext): Promise<Verdict> {
  const bytes = readLedgerPath(context.ledger.root, POLICY_FILE)?.bytes;
  // The parsed policy would not tell a choice from the default.
  const { recap } = asObject(bytes && parseForgiving(bytes).value);
  const [words, facts] = [command(context, "init --recap words"), command(context, "init --recap facts")];
  const { policy } = await rulebookOnDisk(context.ledger.root);
  if (withholdsWords(policy) && recap === "facts") {
    return off("The remote was found public, so records keep no words of a conversation.", PUBLIC_REMEDY);
  }
  if (recap !== "facts" && !policy.public && (await isPublic(context))) {
    return broken(
      "The remote is public, and records may quote conversations.",
      `Make it private, or run ${command(context, "init")}, which keeps their words out.`,
    );
  }
  if (withholdsWords(policy)) {
    return broken(
      "The policy has `found_public`, which keeps words out whatever `recap` says.",
      `Run ${words}.`,
    );
  }
  if (recap === undefined) {
    return broken(
      "The policy has no `recap`, so records do not tell what a session was asked, did and left.",
      `Run ${words} to keep those words, masked, or ${facts} to go on without them.`,
    );
  }
  return recap === "facts"
    ? off("Records keep no words of a conversation.", `To keep them, run ${words}.`)
    : ok("Records quote each session's first and last words, masked.");
}

/** The forge's word where there is a token, and else a read without credentials. */
async function isPublic(context: CheckContext): Promise<boolean> {
  const { forge, client } = await forgeAndClient(context);
  const site = forge && client && (await describeRepo(client, forge.repo).catch(() => undefined));
  if (site) return !site.private;
  const repo = await requireRepository(context.ledger);
  const url = (await currentUpstream(repo))?.url;
  return url !== undefined && (await remoteVisibility(repo, url)) === "public";
}
