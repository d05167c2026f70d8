import { describeReach, readGraceMinutes } from "../../config/reach.ts";
import { isMonitoring, monitorProblems } from "../../machine/monitor-state.ts";
import { broken, type CheckContext, command, off, ok, type Verdict } from "./check.ts";

/** The hooks that start the monitor and hold a dialog open are checked with the rest of what `setup` installs. */
export function checkWaits(context: CheckContext): Verdict {
  const { host, ledger } = context;
  const reach = describeReach(host);
  if (readGraceMinutes(host) === undefined) return off(reach);
  const [problem] = monitorProblems(ledger);
  if (problem === undefined) return ok(reach);
  const remedy = isMonitoring(ledger)
    ? "It tries again every minute."
    : `Then run ${command(context, "sweep")}.`;
  return broken(`A wait may not reach your phone. ${problem}`, `Remove the cause. ${remedy}`);
}
