import { digest } from "../../../core/base/digest.ts";
import { shortName } from "../../../core/machine/host-names.ts";
import { maskText } from "../../../core/text/secrets/mask.ts";
import type { Host } from "../../../io/base/host.ts";
import { machineNames } from "../../../io/machine/this-machine.ts";

/**
 * The names of this machine's ref: the present one, then any that it had under a former host name. Each account on a
 * host has its own, since it sees only its own sessions.
 */
export function ownBoardKeys(host: Host): [present: string, ...former: string[]] {
  const keys = machineNames(host)
    .map(shortName)
    .flatMap((name) => {
      const account = digest(JSON.stringify([name, host.user, host.home]));
      const readable = `${name.replace(/[^a-z\d]+/g, "-").slice(0, 60)}-${account}`.replace(/^-+/, "");
      // A host name that holds a private word stays out of the ref's name.
      return maskText(name) === name ? [readable, account] : [account, readable];
    });
  const [present = "", ...former] = new Set(keys);
  return [present, ...former];
}
