import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { LedgerError } from "../../core/base/errors.ts";
import { selectedSessions } from "../../core/export/selection.ts";
import { DATA_FILE_NAME, DATA_FOLDER, dataPath } from "../../core/reading/page/data.ts";
import {
  HEAD_LENGTH,
  INDEX_FILE,
  isExported,
  isStillFresh,
  type Sha256,
} from "../../core/reading/page/files.ts";
import { buildSite } from "../../core/reading/page/site.ts";
import { SESSIONS_FOLDER } from "../../core/record/format/layout.ts";
import {
  isFolder,
  listFolder,
  readIfPresent,
  readUpTo,
  realPath,
  statOf,
  writeAtomically,
} from "../../io/base/files.ts";
import { resolvePath } from "../../io/base/host.ts";
import type { Outcome } from "../ledger/outcome.ts";
import { forgeOf, upstreamOf } from "../ledger/remote/upstream.ts";
import { useCase } from "../ledger/use-case.ts";
import { exportRequest, selectSessions } from "./select.ts";

const TEMPORARY_PREFIX = ".sessledger-page-";

interface HtmlExport {
  dir: string;
  /** The file to open. */
  index: string;
  sessions: number;
  /** How many things of each kind wait for the reader. */
  needs: Record<string, number>;
  /** Paths inside `dir`. */
  written: string[];
  removed: string[];
  unchanged: number;
  dry_run: boolean;
}

const sha256: Sha256 = (text, encoding) => createHash("sha256").update(text).digest(encoding);

const htmlRequest = z.extend(exportRequest, { dir: z.string() });

export const exportHtml = useCase(htmlRequest, async (ledger, request): Promise<Outcome<HtmlExport>> => {
  const { host, root } = ledger;
  const { dryRun = false } = request;
  const dir = resolvePath(host, request.dir);
  requireUsableFolder(root, dir);
  const { data: selection, findings, notices } = await selectSessions(ledger, request);
  const { only: named, records, book, unreadable } = selection;
  const sessions = selectedSessions(selection).flatMap((summary) => records.read(summary) ?? []);

  const repo = await ledger.repository();
  const forge = forgeOf(repo && upstreamOf(repo, undefined));
  const asset = (name: string): string => readFileSync(join(host.installRoot, "dist/page", name), "utf8");
  const { files, inbox } = buildSite(
    {
      name: forge?.repo ?? basename(root),
      forge: forge?.server ?? "https://github.com",
      unreadable: named ? 0 : unreadable,
      rules: {
        now: host.now(),
        staleDays: book.policy.audit.stale_days,
        questionsAt: book.policy.questions.issues ? forge : undefined,
      },
      sessions,
    },
    { script: asset("page.js"), style: asset("page.css") },
    sha256,
  );

  const changed = [...files].filter(([path, text]) => needsWriting(join(dir, path), text));
  const removed = earlierFiles(dir).filter((path) => !files.has(path));
  if (!dryRun) {
    for (const [path, text] of changed) {
      writeAtomically(join(dir, path), text, { temporaryPrefix: TEMPORARY_PREFIX });
    }
    for (const path of removed) rmSync(join(dir, path), { force: true });
  }
  const data: HtmlExport = {
    dir,
    index: join(dir, INDEX_FILE),
    sessions: sessions.length,
    needs: Object.fromEntries(inbox.map(({ kind, total }) => [kind, total])),
    written: changed.map(([path]) => path),
    removed,
    unchanged: files.size - changed.length,
    dry_run: dryRun,
  };
  return { data, findings, notices };
});

function requireUsableFolder(root: string, dir: string): void {
  const hint = "Name a folder of its own, such as `site`.";
  const [top = ""] = relative(realPath(root, true), realPath(dir, true)).split("/");
  if (["", SESSIONS_FOLDER, ".git"].includes(top.toLowerCase())) {
    throw new LedgerError(
      "usage",
      `${dir} is where the ledger keeps its records, so the page cannot go there.`,
      { hint },
    );
  }
  let nearest = dir;
  while (!statOf(nearest)) nearest = dirname(nearest);
  if (!isFolder(nearest)) throw new LedgerError("usage", `${nearest} is not a folder.`, { hint });
  if (statOf(join(dir, DATA_FOLDER))?.isDirectory() === false) throw inTheWay(join(dir, DATA_FOLDER));
}

function inTheWay(path: string): LedgerError {
  return new LedgerError("usage", `${path} was not written by this export, so nothing was written.`, {
    hint: "Move it away, or name another folder.",
  });
}

function isOwn(path: string): boolean {
  return statOf(path)?.isFile() === true && isExported(readUpTo(path, HEAD_LENGTH).toString());
}

function needsWriting(path: string, text: string): boolean {
  if (statOf(path) && !isOwn(path)) throw inTheWay(path);
  const earlier = readIfPresent(path)?.toString() ?? "";
  return basename(path) === INDEX_FILE ? !isStillFresh(earlier, text) : earlier !== text;
}

/** Data files, and what a killed export left half written, which holds record text too. */
function earlierFiles(dir: string): string[] {
  const names = (folder: string): string[] => listFolder(join(dir, folder)).map(({ name }) => name);
  return [
    ...names(".").filter((name) => name.startsWith(TEMPORARY_PREFIX)),
    ...names(DATA_FOLDER)
      .filter((name) => name.startsWith(TEMPORARY_PREFIX) || DATA_FILE_NAME.test(name))
      .map(dataPath),
  ]
    .filter((path) => isOwn(join(dir, path)))
    .sort();
}
