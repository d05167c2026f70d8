import * as z from "zod/mini";
import { toLedgerError } from "../../../core/base/errors.ts";
import { count } from "../../../core/base/text.ts";
import { isLedger } from "../../ledger/location.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { useCase } from "../../ledger/use-case.ts";
import { readInstallation } from "../../machine/health/installation.ts";
import { installedTimer } from "../timer.ts";
import { checkRecords, checkSweep } from "./capture.ts";
import { broken, type Check, type CheckContext, type Link, unchecked, type Verdict } from "./check.ts";
import { checkBoard, checkRemote, checkUnpushed } from "./delivery.ts";
import { checkAction, checkOwners, checkRecap } from "./forge.ts";
import { checkHooks, checkSetup } from "./hooks.ts";
import { checkConfig, checkGit, checkLedger, checkNode } from "./prerequisites.ts";
import { checkLogin, checkTimer } from "./timer.ts";
import { checkWaits } from "./waits.ts";

const doctorRequest = z.strictObject({});

interface DoctorReport {
  checks: Check[];
  /** Each link once, though several harnesses have it broken. */
  broken: Link[];
}

interface DoctorStage {
  link: Link;
  check: (context: CheckContext) => Verdict | Verdict[] | Promise<Verdict | Verdict[]>;
  /** While one of these is broken the check would only repeat that fault, so it is left out. */
  needs?: Link[];
  /** It has nothing to look at before the ledger exists. */
  inLedger?: boolean;
}

/** In the order in which a session's data travels, from the hook to the owner's phone. */
const STAGES: DoctorStage[] = [
  { link: "node", check: checkNode },
  { link: "git", check: checkGit },
  { link: "config", check: checkConfig },
  { link: "ledger", check: checkLedger, needs: ["git"] },
  { link: "hooks", check: checkHooks, needs: ["node", "config"] },
  { link: "setup", check: checkSetup, needs: ["hooks"] },
  { link: "timer", check: checkTimer, needs: ["node"] },
  { link: "login", check: checkLogin },
  { link: "sweep", check: checkSweep, needs: ["config", "ledger"] },
  { link: "records", check: checkRecords, needs: ["node", "config", "ledger"] },
  { link: "waits", check: checkWaits, needs: ["config"] },
  { link: "remote", check: checkRemote, needs: ["ledger"], inLedger: true },
  { link: "unpushed", check: checkUnpushed, needs: ["remote"], inLedger: true },
  { link: "board", check: checkBoard, needs: ["config", "remote"], inLedger: true },
  { link: "action", check: checkAction, needs: ["ledger"], inLedger: true },
  { link: "owners", check: checkOwners, needs: ["ledger"], inLedger: true },
  { link: "recap", check: checkRecap, needs: ["ledger"], inLedger: true },
];

/** Checks each link of the loop. It changes no setting and no record, and one fault is named once. */
export const runDoctor = useCase(doctorRequest, async (ledger): Promise<Outcome<DoctorReport>> => {
  const { host, root } = ledger;
  const checks: Check[] = [];
  const context: CheckContext = {
    host,
    ledger,
    installation: readInstallation(host),
    // A job's file that cannot be read counts as no timer, which that check reports.
    timer: await installedTimer(host).catch(() => undefined),
    isBroken: (link, harness) =>
      checks.some(
        (one) => one.link === link && one.state === "broken" && (!harness || one.harness === harness),
      ),
  };
  const blockedBy = new Map<Link, Link>();
  for (const { link, check, needs = [], inLedger } of STAGES) {
    if (inLedger && !isLedger(root)) continue;
    const cause = needs.map((need) => (context.isBroken(need) ? need : blockedBy.get(need))).find(Boolean);
    if (cause) blockedBy.set(link, cause);
    const verdicts = cause ? [unchecked(`Mend ${cause} first.`)] : await verdictsOf(check, context);
    checks.push(...verdicts.map((verdict) => ({ link, ...verdict })));
  }
  const links = STAGES.map(({ link }) => link).filter((link) => context.isBroken(link));
  const message = `${count(links.length, "link is", "links are")} broken: ${links.join(", ")}.`;
  return {
    data: { checks, broken: links },
    findings: [],
    notices: [],
    error:
      links.length > 0
        ? { code: "invalid", message, hint: "Apply each remedy, then repeat doctor." }
        : undefined,
  };
});

/** A check that throws has found a fault, and stops no other. */
async function verdictsOf(check: DoctorStage["check"], context: CheckContext): Promise<Verdict[]> {
  try {
    return [await check(context)].flat();
  } catch (thrown) {
    const { message, hint } = toLedgerError(thrown);
    return [broken(message, hint)];
  }
}
