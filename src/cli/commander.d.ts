// Commander's own stricter types, which infer a command's arguments and flags from its definition. No code comes from there.
declare module "commander" {
  export * from "@commander-js/extra-typings";
}
