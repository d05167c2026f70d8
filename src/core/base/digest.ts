/** A short fingerprint (FNV-1a) that tells whether text has changed. It is no defence against a forger. */
export function digest(text: string): string {
  return hashOf(text).toString(36);
}

/** `digest` as a number. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
