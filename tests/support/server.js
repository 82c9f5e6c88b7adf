// Starts the real `cairn serve`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** This machine's address in the private network. Browsers treat it as a friend's LAN. */
export const LAN_HOST = "10.77.0.1";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const BINARY = resolve(TARGET, "release/cairn");

/** Starts a server that ends with the test. `cairn` is the words that start the binary. */
export async function serve(t, { listen = "0.0.0.0:0", flags = [], cairn = [BINARY] } = {}) {
  const child = spawn(cairn[0], [...cairn.slice(1), "serve", "--listen", listen, ...flags], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (data) => {
    log += data;
  });
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  t.after(stop);

  const printed = [];
  const lines = createInterface(child.stdout).on("line", (line) => printed.push(line));
  const [line] = await Promise.race([
    once(lines, "line"),
    exited.then(() => Promise.reject(new Error(`cairn serve ended: ${log}`))),
  ]);
  const port = Number(line.match(/:(\d+)\//)?.[1] ?? listen.match(/\d+$/)[0]);
  return {
    port,
    url: `http://localhost:${port}/`,
    lanUrl: `http://${LAN_HOST}:${port}/`,
    stop,
    log: () => log,
    /** The lines of its standard output so far. */
    printed,
    /** Starts another on the same port, once this one has stopped. */
    restart: () => serve(t, { listen: listen.replace(/\d+$/, port), flags, cairn }),
  };
}

/** Opens a server of Node's until the test ends, and gives its address. */
export async function listen(t, server, host) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket)).listen(0, host);
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server, "listening");
  return `http://${host}:${server.address().port}/`;
}
