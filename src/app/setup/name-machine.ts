import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { shortName } from "../../core/machine/host-names.ts";
import { claimName, disclaimName, machineNames } from "../../io/machine/this-machine.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { useCase } from "../ledger/use-case.ts";

const HOST_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,199}$/u;

interface MachineNames {
  name: string;
  former_names: string[];
}

const machineRequest = z.strictObject({
  /** A host name that this machine had before the tool could note it. */
  was: z.optional(z.string()),
  /** A former name that another machine has now. */
  wasNot: z.optional(z.string()),
});

/** Gives the host names that count as this machine, after any correction. */
export const nameMachine = useCase(
  machineRequest,
  async ({ host }, { was, wasNot }): Promise<Outcome<MachineNames>> => {
    if (was !== undefined && !HOST_NAME.test(was)) {
      throw new LedgerError("usage", `"${was}" is no host name.`, {
        hint: "Write it as the HOST column of `sessledger list` shows it.",
      });
    }
    if (wasNot !== undefined && shortName(wasNot) === shortName(host.hostname)) {
      throw new LedgerError("usage", `${wasNot} is this machine's present name.`, {
        hint: "Give the machine another host name first.",
      });
    }
    if (was !== undefined && !claimName(host, was)) {
      throw new LedgerError("config", "The system gives no machine id, so no former name can be kept.", {
        hint: "Run the command outside any sandbox. `restore --from` takes a snapshot of any name.",
      });
    }
    if (wasNot !== undefined) disclaimName(host, wasNot);
    const [name = host.hostname, ...former] = machineNames(host);
    return { data: { name, former_names: former }, findings: [], notices: [] };
  },
);
