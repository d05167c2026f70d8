import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { outputsOf } from "../../src/action/outputs.ts";
import { digest } from "../../src/core/base/digest.ts";
import { RULES } from "../../src/core/base/finding.ts";
import { PROJECT, sandbox } from "../support/sandbox.js";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
const digests = (folder, paths = filesIn(folder)) =>
  Object.fromEntries(paths.map((path) => [path, digest(readFileSync(join(folder, path), "latin1"))]));
const read = (path) => readFileSync(join(PROJECT, path), "utf8");

function outputOf(script) {
  const box = sandbox();
  execFileSync(process.execPath, [join(PROJECT, "scripts", script), box.at("out")], { env: box.env });
  return box.at("out");
}

it("dist is what `npm run bundle` builds, file for file", () => {
  expect(digests(join(PROJECT, "dist"))).toEqual(digests(outputOf("bundle.js")));
});

it("the schema, the validator and the reference pages are what `npm run generate` writes", () => {
  const fresh = outputOf("generate.js");
  expect(digests(PROJECT, filesIn(fresh))).toEqual(digests(fresh));
  expect(filesIn(join(PROJECT, "schema"))).toEqual(filesIn(join(fresh, "schema")));
});

it("action.yml declares the outputs that the Action sets", () => {
  expect(Object.keys(parse(read("action.yml")).outputs)).toEqual(
    Object.keys(outputsOf({ findings: [], inherited: [] })),
  );
});

it("the manual lists every rule with its severity", () => {
  const listed = [
    ...read("docs/reference/records.md").matchAll(/^\| `([\w-]+)` \| (error|warning) \|/gm),
  ].map(([, rule, severity]) => [rule, severity]);
  expect(Object.fromEntries(listed)).toEqual(RULES);
});
