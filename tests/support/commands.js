// Runs the other commands of the real `cairn`.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { until } from "./game.js";
import { BINARY } from "./server.js";

export const run = promisify(execFile);

/** A folder outside the checkout, which ends with the test. */
export async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "cairn-test-"));
  t.after(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Runs a command to its end, and gives what it printed under `--json`. */
export async function command(...words) {
  return JSON.parse((await run(BINARY, [...words, "--json"])).stdout);
}

/** Starts a keeper that ends with the test, and waits until it can be found. */
export async function keep(t, ...words) {
  const child = spawn(BINARY, ["keep", "--json", ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const log = [];
  createInterface(child.stdout).on("line", (line) => log.push(JSON.parse(line)));
  const untilLogged = (isWanted) =>
    until(
      () => log,
      (lines) => lines.some(isWanted),
    );
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  t.after(kill);
  await untilLogged(({ state }) => state === "online");
  return {
    pid: child.pid,
    log,
    kill,
    untilLogged,
    untilSaved: (digest) => untilLogged((line) => line.digest === digest),
  };
}

/**
 * Starts a bot that ends with the test. It takes one call at a time. With a `niceness` it gives way
 * to browsers and the server, each of whose threads a crowd would leave a fiftieth of a core.
 */
export function startBot(t, link, name, { niceness = 0, patienceS = 60, flags = [] } = {}) {
  const words = ["bot", link, "--name", name, "--patience", `${patienceS}`, ...flags];
  const child = spawn("nice", ["-n", `${niceness}`, BINARY, ...words]);
  t.after(() => child.kill("SIGKILL"));
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (data) => {
    log += data;
  });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async call(op, fields) {
      child.stdin.write(`${JSON.stringify({ op, ...fields })}\n`);
      const { value } = await replies.next();
      assert.match(value ?? log, /^\{"ok":/);
      return JSON.parse(value).ok;
    },
    async finish() {
      child.stdin.end();
      assert.deepEqual([(await closed)[0], log], [0, ""]);
    },
  };
}
