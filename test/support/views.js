import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { renderBacklink } from "../../src/core/forge/backlinks/comment.ts";
import { renderReview } from "../../src/core/forge/review/review.ts";
import { checkFile } from "../../src/core/ledger/check/check-file.ts";
import { sessionOfFile } from "../../src/core/ledger/check/from-checked.ts";
import { issueStyle, renderAudit } from "../../src/core/reading/audit/report.ts";
import { filtersIn, queryOf } from "../../src/core/reading/page/address.ts";
import { sourceOf } from "../../src/core/reading/page/source.ts";
import { sessionPassages } from "../../src/core/reading/page/spoken.ts";
import { findSessions } from "../../src/core/reading/query/find.ts";
import { sessionFromMasked } from "../../src/core/record/session/session.ts";
import { pathOf, sandbox } from "./sandbox.js";

const SITE = { server: "https://github.com", repo: "acme/ledger", ref: "main", prefix: "" };

/** A ledger of these records, and each view of it. The Action's views are rendered from the same files. */
export function viewsOf(records) {
  const box = sandbox();
  const ledger = box.ledger();
  for (const record of records) ledger.write(pathOf(record.session_id), record);
  const printed = async (...args) => {
    const { status, stdout, stderr } = await box.command([...args, "--ledger", ledger.dir]);
    if (status !== 0) throw new Error(`sessledger ${args.join(" ")} failed: ${stderr}`);
    return stdout;
  };
  const checked = () =>
    records
      .map(({ session_id }) => pathOf(session_id))
      .map((path) => sessionOfFile(checkFile({ path, bytes: readFileSync(ledger.at(path)) })));
  return {
    box,
    ledger,
    printed,
    backlink: () => renderBacklink(SITE, checked(), true),
    auditIssue: async () => renderAudit((await ledger.must(["audit"])).data, issueStyle(SITE)),
    review: () =>
      renderReview(SITE, {
        findings: [],
        inherited: [],
        sensitive: [],
        backlinks: [],
        sessions: checked().map((after) => ({ id: after.id, path: after.path, after })),
        rules: { now: Date.now(), staleDays: 7 },
      }),
    page: async () => readPage((await ledger.must(["export", "html", "site"])).data),
  };
}

/** What the browser would load from an export. */
function readPage(report) {
  const folder = join(report.dir, "sessledger-data");
  const loaded = new Map();
  const load = (name) => {
    if (loaded.has(name)) return loaded.get(name);
    const currentScript = {};
    runInNewContext(readFileSync(join(folder, name), "utf8"), { document: { currentScript } });
    return loaded.set(name, JSON.parse(currentScript.json)).get(name);
  };
  const every = (kind) =>
    readdirSync(folder)
      .filter((name) => name.startsWith(`${kind}-`))
      .flatMap(load);
  const front = JSON.parse(/id="front">(.*?)<\/script>/.exec(readFileSync(report.index, "utf8"))[1]);
  const rows = load(front.catalogue);
  const source = sourceOf(front, rows, async (name) => load(name));
  return {
    report,
    front,
    inbox: front.inbox.flatMap(({ first, rest }) => [...first, ...(rest ? load(rest) : [])]),
    rows,
    words: every("words"),
    /** What the list of sessions shows at an address such as `q=upload&status=open`. */
    find: (search) => findSessions(source, queryOf(filtersIn(search))),
    spoken: every("records")
      .flatMap((entry) => sessionPassages(sessionFromMasked(entry), entry.cards))
      .join("\n"),
  };
}
