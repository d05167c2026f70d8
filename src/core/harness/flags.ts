export interface Flag {
  /** A short name stands before its long one. */
  names: string[];
  takes: "nothing" | "one" | "many";
  /** Whether a resumed session gets it again. A prompt, or text that may hold a key, is never repeated. */
  repeat?: boolean | RegExp;
  /** Whether it only takes rights away. Such a flag is safe to show to anyone, and harmful to forget. */
  restricts?: boolean | RegExp;
}

export interface GivenFlag {
  flag: Flag;
  name: string;
  values: string[];
}

export function holdsFor(rule: boolean | RegExp | undefined, values: string[]): boolean {
  return rule instanceof RegExp ? values.every((value) => rule.test(value)) : rule === true;
}

/** The known flags of a command line, and its words that belong to none. */
export function readFlags(flags: Flag[], args: string[]): { given: GivenFlag[]; words: string[] } {
  const [given, words]: [GivenFlag[], string[]] = [[], []];
  let open: GivenFlag | undefined;
  for (const arg of args) {
    if (arg === "--") break;
    const last = open?.values.at(-1);
    // `ps` does not say where an argument ends, and a rule such as `Bash(rm -r *)` must stay whole.
    if (open && last?.includes("(") && !last.includes(")")) open.values.splice(-1, 1, `${last} ${arg}`);
    else if (arg.startsWith("-")) {
      const [, name = arg, value] = /^(--[^=]+)=([^]*)$/.exec(arg) ?? /^(-\w)=?(\S+)$/.exec(arg) ?? [];
      const flag = flags.find(({ names }) => names.includes(name));
      const found = flag && { flag, name, values: value === undefined ? [] : [value] };
      if (found) given.push(found);
      open = value === undefined && flag?.takes !== "nothing" ? found : undefined;
    } else if (open && (open.flag.takes === "many" || open.values.length === 0)) open.values.push(arg);
    else words.push(arg);
  }
  return {
    given: given.filter(({ flag, values }) => (flag.takes === "nothing") === (values.length === 0)),
    words,
  };
}

export const hasPromptFlag = (args: string[]): boolean =>
  readFlags([{ names: ["-p", "--prompt"], takes: "one" }], args).given.length > 0;

export const wordsOf = (given: GivenFlag[]): string[] =>
  given.flatMap(({ name, values }) => [name, ...values]);
