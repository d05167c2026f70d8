import { execFileSync, spawnSync } from "node:child_process";
import { PROJECT, start } from "./sandbox.js";

/** The commit of each format's release. */
export const [FIRST_RELEASE, LAST_RELEASE] = ["24b14f8", "c1d1fd1"];

export const hasRelease = () =>
  spawnSync("git", ["cat-file", "-e", `${FIRST_RELEASE}^{commit}`], { cwd: PROJECT }).status === 0;

/** Unpacks a release from git's history into a sandbox, and gives a way to run it there. */
export function releaseIn(box, commit = FIRST_RELEASE) {
  box.write("release/.keep", "");
  execFileSync("git", ["archive", "-o", box.at("release.tar"), commit, "dist", "action.yml"], {
    cwd: PROJECT,
  });
  execFileSync("tar", ["-xf", box.at("release.tar"), "-C", box.at("release")]);
  return (args, { env } = {}) =>
    start(process.execPath, [box.at("release/dist/cli.js"), ...args], {
      cwd: box.root,
      env: { ...box.env, ...env },
    });
}
