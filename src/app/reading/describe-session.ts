import { utc } from "../../core/base/dates.ts";
import { MAX_BYTES } from "../../core/base/json/parse.ts";
import {
  asText,
  compareText,
  type JsonObject,
  keysOfAll,
  own,
  sameJson,
} from "../../core/base/json/value.ts";
import { readReferences } from "../../core/ledger/check/reference-rule.ts";
import type { Relative, Surroundings } from "../../core/reading/session-text.ts";
import { likelyPaths } from "../../core/record/format/layout.ts";
import { readRecord } from "../../core/record/format/read.ts";
import { idKey } from "../../core/record/id.ts";
import type { Session } from "../../core/record/session/session.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import { versionsOf } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type Catalogue, openCatalogue } from "../ledger/catalogue/catalogue.ts";
import { requireFolder } from "../ledger/ledger.ts";
import { useCase } from "../ledger/use-case.ts";
import { howToResume } from "../machine/how-to-resume.ts";
import { readSession, showRequest } from "../record/show-session.ts";

const MAX_COMMITS = 20;

/** A session, with what the rest of the ledger, git and this machine know of it. */
export const describeSession = useCase(showRequest, async (ledger, request) => {
  requireFolder(ledger.root);
  const catalogue = await openCatalogue(ledger);
  const { data: session, ...outcome } = await readSession(ledger, request.session, catalogue);
  const { policy, rules } = catalogue.book;
  const repo = await ledger.repository();
  const [history, resume] = await Promise.all([
    repo ? historyOf(repo, [...new Set([...likelyPaths(session.id), session.path])]) : [],
    howToResume(ledger.host, session),
  ]);
  const surroundings: Surroundings = {
    rules: { now: ledger.host.now(), staleDays: policy.audit.stale_days },
    issues: readReferences(session.stored, rules.forgeHost).issues,
    ancestors: ancestorsOf(session, catalogue),
    children: catalogue
      .find([{ derivedFrom: [session.id] }])
      .sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0) || compareText(a.id, b.id)),
    history,
    resume,
  };
  return { ...outcome, data: { session, surroundings } };
});

/** Oldest first. Records that are edited by hand may form a loop, which ends the line. */
function ancestorsOf({ derivedFrom }: Session, catalogue: Catalogue): Relative[] {
  const ancestors = new Map<string, Relative>();
  let parent = derivedFrom;
  while (parent !== undefined && !ancestors.has(idKey(parent))) {
    const known = catalogue.get(parent);
    ancestors.set(idKey(parent), known ?? { id: parent });
    parent = known?.derivedFrom;
  }
  return [...ancestors.values()].toReversed();
}

async function historyOf(repo: Repository, paths: string[]): Promise<Surroundings["history"]> {
  const read = async (oid: string | undefined): Promise<JsonObject> => {
    const bytes = oid === undefined ? undefined : await repo.readObject(oid, MAX_BYTES + 1);
    return (bytes && readRecord(bytes).record) ?? {};
  };
  const versions = await versionsOf(repo, paths, MAX_COMMITS);
  return Promise.all(
    versions.map(async ({ commit, time, author, ...blobs }) => {
      const [before, after] = [await read(blobs.before), await read(blobs.after)];
      const changed = keysOfAll(after, before).filter(
        (field) => !sameJson(own(before, field), own(after, field)),
      );
      const what = !blobs.before
        ? [`created as ${asText(after.status)}`]
        : changed.map((field) =>
            field === "status" ? `${asText(before.status)} → ${asText(after.status)}` : field,
          );
      return { commit, at: utc(time), author: maskText(author), what: what.map(maskText) };
    }),
  );
}
