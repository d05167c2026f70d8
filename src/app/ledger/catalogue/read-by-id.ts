import { likelyPaths } from "../../../core/record/format/layout.ts";
import type { Session } from "../../../core/record/session/session.ts";
import { sessionFromMasked } from "../../../core/record/session/session.ts";
import { readWhole } from "./read-session.ts";

/** A session from the file that its id names, with no git and no catalogue. The writer keeps every record there. */
export function readById(root: string, id: string): Session | undefined {
  const [path = ""] = likelyPaths(id);
  const [whole] = readWhole(root, [{ id, path }]);
  return whole && sessionFromMasked(whole);
}
