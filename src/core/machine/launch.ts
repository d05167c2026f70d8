import type { Json } from "../base/json/value.ts";
import { argsOf, harnessNamed, withArgs } from "../harness/all.ts";
import { type GivenFlag, holdsFor, readFlags, wordsOf } from "../harness/flags.ts";
import { maskText } from "../text/secrets/mask.ts";
import { hasNoPane } from "./binding.ts";
import type { BoundSession } from "./bound-sessions.ts";
import { liveSession, type Machine, shownBy } from "./machine.ts";

const MAX_VALUE = 1000;

/** The launch flags that a session's resume command repeats. */
interface KeptFlags {
  flags: string[];
  /** The names of the flags that mattered to it, and whose values may hold a prompt or a secret. */
  leftOut: string[];
  /** The flags that take rights away, as one `--flag=value` each, so that a merge of records cannot mix them up. */
  restrictions: Json[];
}

/** The command line that a session was last launched with, if this machine has seen it. */
export function argvOf(machine: Machine, id: string): string[] | undefined {
  const live = liveSession(machine, id);
  const running = live && machine.processes.get(shownBy(live) ?? 0);
  return running ? withArgs(running.argv, live.args) : argvIn(machine.bound.get(id));
}

export function argvIn(session: BoundSession | undefined): string[] | undefined {
  return session?.lines.findLast(({ argv, role }) => argv?.[0] && !hasNoPane(role))?.argv;
}

export function keptFlags(harness: string, argv: string[]): KeptFlags {
  const { given } = readFlags(harnessNamed(harness)?.program?.flags ?? [], argsOf(argv));
  const isPlain = (value: string): boolean =>
    value.length <= MAX_VALUE && !/\p{Cc}|\[masked/u.test(value) && maskText(value) === value;
  const isKept = ({ flag, values }: GivenFlag): boolean =>
    holdsFor(flag.repeat, values) && values.every(isPlain);
  const kept = given.filter(isKept);
  return {
    flags: wordsOf(kept),
    leftOut: [...new Set(given.filter((one) => !isKept(one)).map(({ name }) => name))],
    restrictions: kept
      .filter(({ flag, values }) => holdsFor(flag.restricts, values))
      .flatMap(({ flag, name, values }) => {
        const long = name.startsWith("--") ? name : flag.names[flag.names.indexOf(name) + 1];
        return values.length === 0 ? [name] : values.map((value) => `${long}=${value}`);
      })
      .map((quote) => ({ quote })),
  };
}

/** For a session whose launch is not known: the flag that picks the profile in which its transcript lies. */
export function profileFlags(harness: string | undefined, transcript = ""): KeptFlags | undefined {
  const profiles = harnessNamed(harness)?.home?.profiles;
  const [folder, name = ""] = transcript.split("/").slice(-3);
  return profiles && folder === profiles.folder && /^\w[\w-]*$/.test(name)
    ? { flags: [profiles.flag, name], leftOut: [], restrictions: [] }
    : undefined;
}

export function leftOutProblem(leftOut: string[] = []): string | undefined {
  return leftOut.length > 0
    ? `it was launched with ${leftOut.join(", ")} too, which may hold a prompt or a secret: add that by hand`
    : undefined;
}
