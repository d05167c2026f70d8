import { shellWord } from "../base/shell-word.ts";
import { LINK_SECRET, PUSH_SECRET } from "../record/format/layout.ts";
import type { ForgeRepo } from "../text/references/repo-name.ts";

interface InitState {
  root: string;
  hasRemote: boolean;
  forge?: ForgeRepo;
  /** The repositories that may get back-links, once that is known. */
  globs?: string[];
  /** Given when commands would not find this ledger by themselves. */
  configFile?: string;
}

/** What `init` cannot do for the owner. */
export function ownerSteps({ root, hasRemote, forge, globs, configFile }: InitState): string[] {
  const init = `sessledger init${configFile === undefined ? "" : ` --ledger ${shellWord(root)}`}`;
  const secrets = forge
    ? `${forge.server}/${forge.repo}/settings/secrets/actions`
    : "the repository's Actions settings";
  return [
    !hasRemote &&
      `Remote: create an empty private repository, then run \`${init} --remote URL\`. The first push holds a workflow, so it needs SSH or a token with the workflow permission.`,
    `Link token, needed only for back-links on your issues: make a token that can write issues and pull requests in the repositories you work in, and save it as the secret ${LINK_SECRET} in ${secrets}.`,
    `Back-links go only to ${globs ? globs.join(", ") || "no repository" : "the repositories of the ledger's owner"}. To choose, run \`${init} --backlinks 'owner/*' other/repo\`.`,
    `Questions are assigned to the repository's owner. If that is an organisation, or to choose, run \`${init} --owner LOGIN\`.`,
    `Optional: make the "review" job a required check. That also refuses direct pushes, so give the machines that push a bypass, and save a token that has one as the secret ${PUSH_SECRET}.`,
    configFile !== undefined &&
      `To use this ledger from any folder, set SESSLEDGER_DIR, or put ${JSON.stringify({ ledger: root })} in ${configFile}.`,
  ].filter((step) => step !== false);
}
