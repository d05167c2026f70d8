const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
const FRAME = /[\s│┃|]/g;

// These are matched with all blanks taken out, because a narrow pane splits a label or an id anywhere.
const LABELS = [
  // A renamed session prints its name here. It has no id to give, and still hides the older lines.
  {
    harness: "claude",
    atExit: true,
    pattern: new RegExp(`Resumethissessionwith:(?:claude--resume(${UUID}))?`, "g"),
  },
  {
    harness: "codex",
    atExit: true,
    pattern: new RegExp(`Tocontinuethissession,run:?codexresume(${UUID})?`, "g"),
  },
  { harness: "claude", atExit: false, pattern: new RegExp(`SessionID:(${UUID})`, "g") },
  { harness: "codex", atExit: false, pattern: new RegExp(`Session:(${UUID})`, "g") },
];

/** The id in the newest /exit or /status text. Under a running agent an exit line with text after it is an earlier session's. */
export function idOnScreen(screen: string, agentRuns: boolean): { id: string; harness: string } | undefined {
  const text = screen.replace(FRAME, "");
  const found = LABELS.flatMap((label) =>
    [...text.matchAll(label.pattern)].map((match) => ({
      ...label,
      id: match[1],
      start: match.index,
      end: match.index + match[0].length,
    })),
  );
  const newest = found.sort((a, b) => a.start - b.start).at(-1);
  if (newest?.id === undefined) {
    const hermes =
      newest && text.slice(newest.end).startsWith("hermes--resume")
        ? [
            ...screen.matchAll(
              /hermes --resume (\d{8}_\d{6}_(?:[0-9a-f]{8}|[0-9a-f]{6}))[ \t]*$(?!\n[0-9a-f]{2}$)/gm,
            ),
          ].at(-1)?.[1]
        : undefined;
    return hermes && !agentRuns ? { id: hermes, harness: "hermes" } : undefined;
  }
  return newest.atExit && agentRuns && newest.end < text.length
    ? undefined
    : { id: newest.id, harness: newest.harness };
}

const ESCAPE = String.fromCharCode(27);
const STYLE = new RegExp(`${ESCAPE}\\[([\\d;:]*)m`);

/** Drops the colours, and blanks out dim text, which is a placeholder and not something typed. */
function withoutPlaceholders(styled: string): string {
  let dim = false;
  return styled
    .split(STYLE)
    .map((part, index) => {
      if (index % 2 === 0) return dim ? part.replace(/[^\n>❯›─│]/g, " ") : part;
      for (const code of part.replace(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, "x").split(";")) {
        if (["", "0", "2", "22"].includes(code)) dim = code === "2";
      }
      return "";
    })
    .join("");
}

/** What stands in an agent's input box, or nothing when the screen shows no idle one. `styled` has its colour codes. */
export function promptText(styled: string): string | undefined {
  if (
    /esc to interrupt|ctrl\+c to (?:interrupt|cancel)/i.test(
      styled
        .split(STYLE)
        .filter((_, index) => index % 2 === 0)
        .join(""),
    )
  ) {
    return undefined;
  }
  const lines = withoutPlaceholders(styled)
    .trimEnd()
    .split("\n")
    .map((line) =>
      line
        .replace(/^[\s│]+/, "")
        .replace(/[\s│]$/, "")
        .trimEnd(),
    );
  const at = lines.findLastIndex((line) => /^[>❯›](?:\s|$)/.test(line));
  // The box is at the foot of the screen, above a few lines of hints.
  if (at < 0 || lines.length - at > 12) return undefined;
  const below = lines.slice(at + 1);
  const border = below.findIndex((line) => /^[─╰]/.test(line));
  const rest = border < 0 ? below.slice(0, 1) : below.slice(0, border);
  return [lines[at]?.slice(1), ...rest].join("\n").trim();
}

/** Whether the foot of a screen shows a question with numbered answers, of which the first is yes. */
export function asksForApproval(screen: string): boolean {
  const foot = screen.trimEnd().split("\n").slice(-12).join("\n").slice(-4000);
  return /^[ │>❯›▌]{0,8}1\. Yes\b[^]*^[ │>❯›▌]{0,8}[2-4]\. No\b/m.test(foot);
}

/** Whether something stands after a shell's prompt. What is far to its right is a second prompt. */
export function showsDraft(screen: string): boolean {
  const [line = ""] = (screen.trimEnd().split("\n").at(-1) ?? "").slice(-500).split(/ {4}/);
  return /[$#%>❯] +[^\s$#%>❯][^$#%>❯]*$/.test(line);
}
