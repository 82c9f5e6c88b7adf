// @ts-check
// Runs the benchmarks that are written in Rust.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/server.js";
import { under, WORKLOADS } from "../measure.js";

/** @param {string[]} words */
export const cargo = (...words) =>
  execFileSync("cargo", ["--offline", "--quiet", ...words], {
    cwd: ROOT,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });

/** @type {(crate: string, name: string, words: string[]) => any[]} */
const bench = (crate, name, words) =>
  cargo("bench", "--package", crate, "--bench", name, "--", ...words)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** @param {string} part */
export const replica = (part) => async () =>
  Object.assign({}, ...bench("cairn-sync", "replica", [WORKLOADS, part]));

export const applying = async () => Object.assign({}, ...bench("cairn-sync", "applying", []));

export async function meshing() {
  const scenes = readdirSync(WORKLOADS).filter((name) => name.endsWith(".vox"));
  const files = scenes.map((name) => join(WORKLOADS, name));
  const lines = bench("cairn-mesher", "scenes", files);
  return Object.assign({}, ...lines.map(({ scene, ...rest }) => under(`mesh.${scene}`, rest)));
}
