/** The place of the first argument that is neither a flag nor the ledger, found without loading the parser. */
export function firstWordAt(args: string[]): number {
  return args.findIndex((arg, index) => !arg.startsWith("-") && args[index - 1] !== "--ledger");
}
