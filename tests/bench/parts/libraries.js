// @ts-check
// Snapshots in Node. Each contender gets a process of its own, and so a clean heap.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { under } from "../measure.js";
import { cargo } from "./native.js";

const SCRIPT = fileURLToPath(new URL("../peers/snapshots.js", import.meta.url));

/** Automerge is given only the smallest workload: the others would take most of the run. */
const RUNS = [
  ["cairn", "study"],
  ...["yjs", "loro"].flatMap((library) =>
    ["study", "scene_church1", "churn"].map((name) => [library, name]),
  ),
  ["automerge", "scene_church1"],
];

export async function libraries() {
  const example = ["--package", "cairn-sync", "--example", "load"];
  cargo("build", ...example, "--target", "wasm32-unknown-unknown", "--profile", "wasm");
  const figures = RUNS.map((run) => {
    const words = ["--expose-gc", "--max-old-space-size=4096", SCRIPT, ...run];
    const printed = execFileSync(process.execPath, words, { encoding: "utf8" });
    return under(run.join("."), JSON.parse(printed));
  });
  return Object.assign({}, ...figures);
}
