import * as z from "zod/mini";
import { renderBrief } from "../../../core/questions/brief/brief.ts";
import { shortlistsOf } from "../../../core/questions/brief/shortlist.ts";
import { resolvePath } from "../../../io/base/host.ts";
import { exclusionTest } from "../../config/user-config.ts";
import { callerIfKnown } from "../../ledger/caller.ts";
import { openCatalogue } from "../../ledger/catalogue/catalogue.ts";
import type { Outcome } from "../../ledger/outcome.ts";
import { words } from "../../ledger/request-fields.ts";
import { useCase } from "../../ledger/use-case.ts";
import { sessionsOfFolder } from "../../machine/folder-sessions.ts";
import { brokenLoopNotice } from "../../machine/health/broken-loop.ts";
import { otherSessionsToBrief, ownAndClearedSessions, placesOf } from "./sessions-to-brief.ts";

const briefRequest = z.strictObject({ cwd: z.optional(words) });

/** The brief for the `brief` command and tool. A calling agent's own record comes first. No news is marked as told. */
export const giveBrief = useCase(
  briefRequest,
  async (ledger, { cwd = "." }): Promise<Outcome<{ place: string; text: string }>> => {
    const { host, root } = ledger;
    const path = resolvePath(host, cwd);
    const [folder, caller] = await Promise.all([sessionsOfFolder(host, path), callerIfKnown(host)]);
    const place = folder.name;
    if (exclusionTest(host)(path)) {
      return {
        data: { place, text: "" },
        findings: [],
        notices: [`${path} is excluded, so it has no brief.`],
      };
    }
    const own = caller ? ownAndClearedSessions(root, caller.id).filter(folder.includes) : [];
    const catalogue = await openCatalogue(ledger);
    const shortlists = shortlistsOf(catalogue.find([folder.lookup]).filter(folder.includes));
    const paths = placesOf(folder).flatMap((key) => shortlists.get(key)?.map((entry) => entry.path) ?? []);
    const others = otherSessionsToBrief(root, paths, folder, own);
    const { text } = renderBrief({
      place,
      branch: folder.branch,
      id: caller?.id,
      own,
      hasForgotten: true,
      news: [],
      others,
      now: host.now(),
      alarm: brokenLoopNotice(host),
    });
    return { data: { place, text }, findings: [], notices: catalogue.notices };
  },
);
