import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./sandbox.js";

const REAL_GIT = execFileSync("which", ["git"], { encoding: "utf8" }).trim();

/** A PATH whose git kills its caller just after the nth call whose arguments match `pattern`. */
export function killingAt(box, n, pattern = "*") {
  rmSync(box.at("calls"), { force: true });
  box.script(
    "bin/git",
    `${REAL_GIT} "$@"; status=$?
case "$*" in *cat-file*) ;; ${pattern}) echo >> ${box.at("calls")}; [ $(wc -l < ${box.at("calls")}) -ge ${n} ] && kill -9 $PPID;; esac
exit $status`,
  );
  return { env: { PATH: `${box.at("bin")}:${box.env.PATH}` } };
}

/** Makes a command kill itself at its nth change to the disk. These are the steps between its calls of git. */
export const killingAtWrite = (_, n) => ({
  env: {
    NODE_OPTIONS: `--require ${JSON.stringify(join(PROJECT, "test/support/kill-at-write.cjs"))}`,
    KILL_AT_WRITE: String(n),
  },
});
