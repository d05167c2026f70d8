const PASTED = "[pasted text]";
/** A block that a harness or an editor wraps in a tag of several words, as no HTML tag is. */
const TAGGED = /<([a-z]+[_-][\w-]{1,60})(?: [^<>\n]{0,300})?>[^]*?(?:<\/\1(?: [^<>\n]{0,300})?>|$)/g;
const FENCE = /^\s*(?:```|~~~)/;
const LOG_LINE = new RegExp(
  [
    /^\W{0,3}\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:|^\W{0,3}\d\d:\d\d:\d\d|^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d/, // a time
    /^\s+at \S|^Traceback |^\s+File "|^\s{0,8}[\w.]{0,80}(?:Error|Exception)\b[:(]|^Caused by:/, // a stack
    /^\W{0,3}(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?|PASS)\b|^npm (?:ERR!|error|warn)/, // a level
    /^\s{0,8}[\w./-]{1,200}:\d+:|^(?:error|warning)(?:\[\w+\])?:|^\s{0,8}\d+ \||^\$ /, // a compiler or a shell
  ]
    .map(({ source }) => source)
    .join("|"),
);
const SHORTEST_PASTE = 3;
/** Nobody types a line as long as this. */
const LONGEST_TYPED_LINE = 5000;

/** What a person wrote in a prompt, with a mark in place of each thing that was pasted or injected. Empty if that is all. */
export function ownWords(prompt: string): string {
  const lines = prompt
    .replace(TAGGED, (block, tag: string) =>
      block.includes(`</${tag}`) ? (/paste/.test(tag) ? PASTED : "") : block,
    )
    // A backslash before Enter is how a terminal types a second line.
    .split(/\\?\n/);
  const kept: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const end = endOfPaste(lines, at);
    const isPaste = end - at >= SHORTEST_PASTE;
    for (const line of isPaste ? [PASTED] : lines.slice(at, end)) {
      const shown = line.length > LONGEST_TYPED_LINE ? PASTED : line;
      if (shown !== PASTED || kept.findLast((one) => one.trim()) !== PASTED) kept.push(shown);
    }
    at = end;
  }
  const words = kept.join("\n").trim();
  return hasWords(words.replaceAll(PASTED, "")) ? words : "";
}

/** The line after the fenced block or the run of log lines that starts at `start`. A log goes on over indented lines. */
function endOfPaste(lines: string[], start: number): number {
  const head = (at: number): string => (lines[at] ?? "").slice(0, 300);
  let end = start + 1;
  if (FENCE.test(head(start))) {
    while (end < lines.length && !FENCE.test(head(end))) end++;
    return Math.min(end + 1, lines.length);
  }
  if (LOG_LINE.test(head(start))) while (LOG_LINE.test(head(end)) || /^\s+\S/.test(head(end))) end++;
  return end;
}

/** Whether a text is more than markup and punctuation. */
export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.slice(0, 4000).replace(/<[^<>]*>?/g, ""));
}
