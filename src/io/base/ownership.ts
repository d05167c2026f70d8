import { statSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { attempt } from "./files.ts";

/** The user id that owns a path, or else the nearest folder above it that exists. */
export function ownerOf(path: string): number | undefined {
  return attempt(() => statSync(path).uid) ?? (dirname(path) === path ? undefined : ownerOf(dirname(path)));
}

/** Root may write anywhere, as under sudo, but the owner of the place could not change what root leaves there. */
export function isRootAsGuest(path: string): boolean {
  return attempt(() => userInfo().uid) === 0 && ownerOf(path) !== 0;
}
