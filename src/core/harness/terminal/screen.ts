const ESCAPE = String.fromCharCode(27);
const STYLE = new RegExp(`${ESCAPE}\\[([\\d;:]*)m`);

/** The runs of a screen's text, each with the two styles that tell a placeholder from what was typed. */
function runsOf(styled: string): { text: string; dim: boolean; reverse: boolean }[] {
  let [dim, reverse] = [false, false];
  return styled.split(STYLE).flatMap((part, index) => {
    if (index % 2 === 0) return part ? [{ text: part, dim, reverse }] : [];
    for (const code of part.replace(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, "x").split(";")) {
      if (["", "0", "2", "22"].includes(code)) dim = code === "2";
      if (["", "0", "7", "27"].includes(code)) reverse = code === "7";
    }
    return [];
  });
}

/** A placeholder or a suggestion is dim, but for its first letter where the cursor stands on it in reverse video. */
function withoutPlaceholders(styled: string): string {
  return runsOf(styled)
    .map(({ text, dim, reverse }, index, runs) => {
      const next = runs[index + 1];
      const isUnderCursor = reverse && /^.$/u.test(text) && next?.dim && /^[^\n]*[^\s│]/.test(next.text);
      return dim || isUnderCursor ? text.replace(/[^\n>❯›─│]/g, " ") : text;
    })
    .join("");
}

export const showsWork = (screen: string): boolean =>
  /esc to interrupt|ctrl\+c to (?:interrupt|cancel)/i.test(screen);

/** What stands in an agent's input box, or nothing when the screen shows no idle one. `styled` has its colour codes. */
export function promptText(styled: string): string | undefined {
  const plain = runsOf(styled).map(({ text }) => text);
  if (showsWork(plain.join(""))) return undefined;
  const framed = withoutPlaceholders(styled).trimEnd().split("\n");
  const lines = framed.map((line) => line.replace(/^[\s│]+|[\s│]$/g, "").trimEnd());
  const at = lines.findLastIndex((line) => /^[>❯›](?:\s|$)/.test(line));
  // The box is at the foot of the screen, above a few lines of hints.
  if (at < 0 || lines.length - at > 12) return undefined;
  const below = lines.slice(at + 1);
  const border = below.findIndex((line) => /^[─╰]/.test(line));
  const rest = border < 0 ? below.slice(0, 1) : below.slice(0, border);
  return [lines[at]?.slice(1), ...rest].join("\n").trim();
}

/** The answers that the foot of a screen offers, where one of them has the cursor. */
export function choicesOn(screen: string): string[] {
  const foot = screen.trimEnd().split("\n").slice(-14).join("\n").slice(-6000);
  // A dialog can also have its answers side by side, with the keys that choose one after them.
  const [, inRow] =
    /^[ ┃]{0,8}(\S+(?: {1,3}\S+){1,12}) {4,}.{0,60}enter confirm/m.exec(foot.slice(-1000)) ?? [];
  if (inRow) return inRow.split(/ {2,}/);
  const choices = [...foot.matchAll(/^[ │]{0,8}([>❯›▌●]?) {0,4}\d\. (\S+(?: \S+)*)/gm)];
  const lastCursor = [...foot.matchAll(/^[ │]{0,8}(?:[>❯›▌]|● \d\. )/gm)].at(-1)?.index;
  // A prompt that a person sent can look the same, and then has the input box below it.
  const isMenu = choices.length > 1 && choices.some(({ 1: cursor, index }) => cursor && index === lastCursor);
  return isMenu ? choices.map(([, , text = ""]) => text) : [];
}

/** Whether something stands after a shell's prompt. What is far to its right is a second prompt. */
export function showsDraft(screen: string): boolean {
  const [line = ""] = (screen.trimEnd().split("\n").at(-1) ?? "").slice(-500).split(/ {4}/);
  return /[$#%>❯] +[^\s$#%>❯][^$#%>❯]*$/.test(line);
}
