import { FRONT_ELEMENT, type IndexData, SCRIPT_POLICY } from "./data.ts";

export const INDEX_FILE = "index.html";

const MARK = "Written by sessledger export html, which replaces or removes this file.";
const DATA_HEAD = `// ${MARK}\n`;
const INDEX_HEAD = `<!doctype html>\n<!-- ${MARK} -->\n`;
export const HEAD_LENGTH = 2 * INDEX_HEAD.length;

/** The browser's part, as bundled. */
export interface Assets {
  script: string;
  style: string;
}

export type Sha256 = (text: string, encoding: "hex" | "base64") => string;

/** Each file says that it is the export's, so no list of files can be lost or go stale. */
export function isExported(start: string): boolean {
  const head = start.replaceAll("\r\n", "\n");
  return head.startsWith(DATA_HEAD) || head.startsWith(INDEX_HEAD);
}

/** A script, because a page on disk may not fetch. It hands over JSON text, in which `__proto__` is only a name. */
export function renderDataFile(value: unknown): string {
  return `${DATA_HEAD}document.currentScript.json = '${JSON.stringify(value).replace(/[\\']/g, "\\$&")}';\n`;
}

const MADE_AT = /(?<=<script type="application\/json" id="\w+">\{"rules":\{"now":)\d+/;
const FRESH_MS = 3_600_000;

/** Two texts of index.html differ only in when they were made, and by less than an hour. */
export function isStillFresh(earlier: string, later: string): boolean {
  const age = Number(MADE_AT.exec(later)?.[0]) - Number(MADE_AT.exec(earlier)?.[0]);
  return age >= 0 && age < FRESH_MS && earlier.replace(MADE_AT, "") === later.replace(MADE_AT, "");
}

export function renderIndex(front: IndexData, { script, style }: Assets, sha256: Sha256): string {
  const policy = [
    "default-src 'none'",
    `script-src 'self' 'sha256-${sha256(script, "base64")}'`,
    `style-src 'sha256-${sha256(style, "base64")}'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    `trusted-types ${SCRIPT_POLICY}`,
  ];
  return `${INDEX_HEAD}<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<title>Session ledger</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript to show the ledger.</noscript>
<script type="application/json" id="${FRONT_ELEMENT}">${JSON.stringify(front).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
