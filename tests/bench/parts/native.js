// @ts-check
// Runs the benchmarks that are written in Rust.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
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
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** @param {string} part */
export const replica = (part) => async () =>
  Object.assign({}, ...bench("cairn-sync", "replica", [WORKLOADS, part]));

export const applying = async () => Object.assign({}, ...bench("cairn-sync", "applying", []));

export const crowd = async () => Object.assign({}, ...bench("cairn-net", "crowd", []));

export const timeline = async () => Object.assign({}, ...bench("cairn-room", "timeline", []));

export const farTerrain = async () =>
  Object.assign(
    {},
    ...bench("cairn-mesher", "far", []).map(({ world, ...rest }) => under(`far.${world}`, rest)),
  );

/** @param {string} folder */
const voxFiles = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((name) => name.endsWith(".vox"))
    .map((name) => join(folder, name));

/** The scenes of the workloads, and then every other sample file. */
export async function meshing() {
  const scenes = voxFiles(WORKLOADS);
  const isOther = (/** @type {string} */ file) => !scenes.includes(join(WORKLOADS, basename(file)));
  const others = voxFiles(join(ROOT, "../shared/vox")).filter(isOther);
  const lines = [scenes, others].map((files) => bench("cairn-mesher", "scenes", files));
  const drawn = lines[1].filter(({ cairnQuads }) => cairnQuads > 0);
  const sums = ["cairnMs", "blockMeshMs", "binaryGreedyMs", "binaryGreedyWithMasksMs"].map(
    (key) => [`mesh.others.${key}`, drawn.reduce((sum, line) => sum + line[key], 0)],
  );
  return Object.assign(
    { "mesh.others.count": drawn.length, ...Object.fromEntries(sums) },
    ...lines.flat().map(({ scene, ...rest }) => under(`mesh.${scene}`, rest)),
  );
}
