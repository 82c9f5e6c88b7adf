// Starts the page. `window.cairn` is there at once, and its calls wait for the start.

import init, { startPage } from "./client.js";
import { listen } from "./events.js";
import { showProblem } from "./problem.js";

async function start() {
  const response = await fetch(new URL("./client_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for the app`);
  // Streaming needs the right type, which not every static host sends.
  const module =
    response.headers.get("Content-Type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
  return startPage(module, new URL("./worker.js", import.meta.url).href);
}

const page = start();
page.catch((error) => {
  const advice = `${error.message}. Reload the page, or try a current Chrome, Firefox or Safari.`;
  showProblem("Cairn could not start", advice, false);
});

window.cairn = {
  set: async (x, y, z, voxel) => (await page).set(x, y, z, voxel),
  get: async (x, y, z) => (await page).get(x, y, z),
  fill: async (from, to, voxel) => (await page).fill(from, to, voxel),
  setMany: async (writes) => (await page).setMany(writes),
  goTo: async (position, look) => (await page).goTo(position, look),
  link: async (options) => (await page).link(options),
  status: async () => (await page).status(),
  on: async (event, callback) => listen(event, callback),
};
