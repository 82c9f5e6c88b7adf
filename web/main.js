// Starts the page. `window.cairn` is there at once, and its calls wait for the start.

import { listen } from "./events.js";
import "./offline.js";
import { showProblem } from "./problem.js";

async function start() {
  // Imported here, so that a failed download gets a message.
  const [{ default: init, startPage }, response] = await Promise.all([
    import("./client.js"),
    fetch(new URL("./client_bg.wasm", import.meta.url)),
  ]);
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

/** @type {(name: string) => (...given: unknown[]) => Promise<any>} */
const method =
  (name) =>
  async (...given) =>
    (await page).call(name, given);

window.cairn = {
  // Written from vocabulary.rs by `cargo test -p cairn-room --test declarations`.
  get: method("get"),
  getBox: method("getBox"),
  heightAt: method("heightAt"),
  set: method("set"),
  setMany: method("setMany"),
  fill: method("fill"),
  replace: method("replace"),
  walls: method("walls"),
  line: method("line"),
  sphere: method("sphere"),
  cylinder: method("cylinder"),
  paint: method("paint"),
  stack: method("stack"),
  copy: method("copy"),
  cut: method("cut"),
  paste: method("paste"),
  rotate: method("rotate"),
  flip: method("flip"),
  mirror: method("mirror"),
  undo: method("undo"),
  redo: method("redo"),
  blame: method("blame"),
  history: method("history"),
  recentChanges: method("recentChanges"),
  fetchHistory: method("fetchHistory"),
  showPast: method("showPast"),
  restore: method("restore"),
  previewRevert: method("previewRevert"),
  revert: method("revert"),
  covered: method("covered"),
  bringBack: method("bringBack"),
  leaveCovered: method("leaveCovered"),
  players: method("players"),
  say: method("say"),
  chat: method("chat"),
  goTo: method("goTo"),
  places: method("places"),
  savePlace: method("savePlace"),
  goToPlace: method("goToPlace"),
  deletePlace: method("deletePlace"),
  claims: method("claims"),
  claim: method("claim"),
  addGuest: method("addGuest"),
  removeGuest: method("removeGuest"),
  releaseClaim: method("releaseClaim"),
  restoreClaim: method("restoreClaim"),
  acceptTrespass: method("acceptTrespass"),
  // End of what is written.
  copyToNewLink: method("copyToNewLink"),
  importFile: method("importFile"),
  exportFile: method("exportFile"),
  link: method("link"),
  status: method("status"),
  on: async (event, callback) => listen(event, callback),
};
