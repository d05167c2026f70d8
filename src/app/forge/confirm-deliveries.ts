import { DAY_MS, utc } from "../../core/base/dates.ts";
import { digest } from "../../core/base/digest.ts";
import { messagesOf } from "../../core/record/session/messages.ts";
import { fileLink } from "../../core/text/forge-markdown.ts";
import { isRefusal } from "../../io/forge/client.ts";
import { keepComment } from "../../io/forge/comments.ts";
import type { Run } from "./run.ts";

/** The daily run makes up for a job that was lost, and later than that nobody wonders any more. */
const WORTH_TELLING_MS = 2 * DAY_MS;

/** Replies once to each `/tell` whose agent has had the message. The reply mentions nobody and repeats no words. */
export async function confirmDeliveries({ files, client, site, host }: Run): Promise<void> {
  for (const { id: session = "", path, record = {} } of files) {
    for (const { id, issue, at = 0, deliveredAt = 0, stored } of messagesOf(record)) {
      if (!issue || host.now() - deliveredAt > WORTH_TELLING_MS) continue;
      const marker = `<!-- sessledger:delivered ${digest(id)} -->`;
      const [sent, got] = [at, deliveredAt].map((time) => utc(time).slice(11, 16));
      const how = stored.message === "delivered" ? "" : ", as a note";
      const body = `${marker}\nThe message of ${sent} reached the agent of ${fileLink(site, path, session.slice(0, 8))} at ${got} UTC${how}.`;
      await keepComment(client, { repo: site.repo, number: issue }, marker, body).catch((error: unknown) => {
        // A retry would not help with a locked or deleted issue.
        if (!isRefusal(error) || ![403, 404, 410].includes(error.status)) throw error;
      });
    }
  }
}
