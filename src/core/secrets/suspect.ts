// Quick tests that rule a secret out. All text passes through them, so they are shaped for speed: each
// alternative waits for a rare character and then looks behind.

export const SECRET_NAME = "(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key)";

/** How the tokens of known makers begin. */
const PREFIXED =
  /[AJPSx_-](?:(?<=A)(?:3T|KIA|GPA|IDA|ROA|IPA|NPA|NVA|SIA|Iza)|(?<=S)G\.|(?<=eyJ)|(?<=P)RIVATE KEY|(?<=x)ox|(?<=(?:xapp|glpat)-)|(?<=sk-)[\w-]{20}|(?<=[sr]k_)(?:live|test)|(?<=(?:lin_api|npm|shp[a-z]{2}|gh[pousr]|github_pat|ops|hf)_))/;
/** Assignments, flags, headers and URLs. */
const LABELLED = new RegExp(
  `[:=-](?:(?<=(?:${SECRET_NAME}|authorization)\\\\{0,15}["']?\\s*[:=])|(?<=--)[\\w-]{0,80}${SECRET_NAME}|(?<=:)//(?:hooks\\.slack|[^\\s/]{0,1600}@))`,
  "i",
);

export function isSuspect(text: string): boolean {
  return PREFIXED.test(text) || LABELLED.test(text) || /bearer/i.test(text);
}

export function hasKnownPrefix(text: string): boolean {
  return PREFIXED.test(text) || /hooks\.slack/i.test(text);
}

/** For a file's raw text, in which escapes could hide anything. */
export function mayHoldSecret(jsonText: string): boolean {
  return isSuspect(jsonText) || (jsonText.includes("\\") && /\\[u/]/.test(jsonText));
}
