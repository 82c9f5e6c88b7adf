// @ts-check
// Shows the figures in the terminal, and writes them into docs/contributors/performance.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { program } from "../support/browser.js";
import { ROOT } from "../support/server.js";
import { chart } from "./chart.js";
import { rows } from "./rows.js";

/** @import { Figures } from "./measure.js" */

const MARKED = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;

/** @type {(figures: Figures) => import("./rows.js").Read} */
const reader = (figures) => (key) => figures[key] ?? Number.NaN;

/** @param {Figures} figures */
function table(figures) {
  const body = rows(reader(figures)).map((row) => {
    const { measure, ours, peers = "", target = "" } = row;
    const miss = row.isWithinNoise ? "over, within noise" : "MISSED";
    if (`${ours}${peers}`.includes("NaN")) return [measure, "", "", target, "not run"];
    return [measure, ours, peers, target, target && (row.isMet ? "met" : miss)];
  });
  return [["Measure", "Cairn", "Peers", "Target", "Result"], ...body];
}

/** @param {Figures} figures */
function setting(figures) {
  const version = (/** @type {string} */ path) =>
    execFileSync(path, ["--version"], { encoding: "utf8", stdio: "pipe" }).match(/\d+\.\d+/)?.[0];
  const peers = JSON.parse(readFileSync(new URL("peers/package.json", import.meta.url), "utf8"));
  const libraries = ["yjs", "loro-crdt", "@automerge/automerge", "y-webrtc"].map(
    (name) => `${name} ${peers.devDependencies[name]}`,
  );
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  return [
    `Measured on ${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}, ${memory}, ${os.type()} ${os.machine()},`,
    `with ${figures.realScenes ? "the real" : "generated"} scenes. Rust ${version("rustc")}, Node ${version(process.execPath)}, Chromium ${version(program("CHROMIUM", "chromium") ?? "chromium")};`,
    `${libraries.join(", ")}.`,
  ].join("\n");
}

/** @param {Figures} figures */
export function print(figures) {
  const lines = table(figures).map(([measure, ours, peers, target, result]) => [
    result,
    measure,
    target,
    ours,
    peers,
  ]);
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  for (const line of lines) {
    console.log(
      line
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    );
  }
  console.log(`\n${setting(figures)}`);
}

/** @param {Figures} figures */
export function writePage(figures) {
  const [head, ...body] = table(figures);
  const lines = [head, head.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
  const path = join(ROOT, "docs/contributors/performance.md");
  const page = readFileSync(path, "utf8");
  assert.match(page, MARKED, `${path} has lost its markers`);
  writeFileSync(
    path,
    page.replace(MARKED, () => `\n${lines.join("\n")}\n\n${setting(figures)}\n\n`),
  );
  writeFileSync(join(ROOT, "docs/contributors/performance.svg"), chart(reader(figures)));
}
