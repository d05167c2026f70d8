import { rmSync, symlinkSync } from "node:fs";
import { expect, it } from "vitest";
import { lastingNode } from "../../src/app/setup/lasting-node.ts";
import { hostFor } from "../support/in-process.js";
import { sandbox } from "../support/sandbox.js";

// Where Node is, a link and what it leads to, the folder on the PATH, and the path that hooks are to use.
it.each([
  ["Cellar/node@22/22.1.0_1/bin/node", "opt/node@22", "Cellar/node@22/22.1.0_1", "", "opt/node@22/bin/node"],
  ["snap/node/9876/bin/node", "snap/node/current", "snap/node/9876", "", "snap/node/current/bin/node"],
  ["opt/node-v22.1.0-linux-x64/bin/node", "opt/node", "opt/node-v22.1.0-linux-x64", "", "opt/node/bin/node"],
  [
    "mise/node/22.1.0/bin/node",
    "mise/node/22",
    "mise/node/22.1.0",
    "mise/node/22/bin",
    "mise/node/22/bin/node",
  ],
  [
    "fnm/v22.1.0/bin/node",
    "fnm_multishells/77",
    "fnm/v22.1.0",
    "fnm_multishells/77/bin",
    "fnm/v22.1.0/bin/node",
  ],
  ["node/v22.1.0/bin/node", "node/current", "node/v24.0.0", "node/current/bin", "node/v22.1.0/bin/node"],
])("names %s, with a link %s, by a path that lasts", (real, link, target, onPath, expected) => {
  const box = sandbox();
  for (const file of [real, `${target}/bin/node`]) box.write(file, "");
  rmSync(box.write(link, ""));
  symlinkSync(box.at(target), box.at(link));
  const host = hostFor({ cwd: box.root, env: { ...box.env, PATH: box.at(onPath) } });
  expect(lastingNode({ ...host, nodePath: box.at(real) })).toBe(box.at(expected));
});
