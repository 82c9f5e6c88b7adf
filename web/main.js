// Starts the page. `window.cairn` is there at once, and its calls wait for the start.

import { listen } from "./events.js";
import { launched } from "./launch.js";
import { showProblem } from "./problem.js";
import "./slips.js";
import "./viewport.js";

/** Long enough for the download on a slow mobile network. */
const SLOW_MS = 15_000;

/** What the app cannot do without. Each is tested for, since a browser's name proves little. */
const NEEDS = {
  WebAssembly: () => typeof WebAssembly === "object",
  dialogs: () => typeof HTMLDialogElement === "function",
  "the CSS that Cairn is laid out with": () =>
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, red)") &&
    matchMedia("(width >= 0px)").matches,
};

/** @param {unknown} cause */
function fail(cause) {
  const words = cause instanceof Error ? cause.message : String(cause);
  const advice = `${words}. Reload the page, or try a current Chrome, Firefox or Safari.`;
  showProblem("Cairn could not start", advice, false);
}

// An exception in one of the app's futures rejects nothing that we hold, and would leave the splash.
const isStarting = () => document.body.classList.contains("loading");
addEventListener("error", ({ error }) => error && isStarting() && fail(error));
addEventListener("unhandledrejection", ({ reason }) => isStarting() && fail(reason));
setTimeout(() => document.getElementById("slow")?.removeAttribute("hidden"), SLOW_MS);

async function start() {
  for (const [name, isThere] of Object.entries(NEEDS)) {
    if (!isThere()) throw new Error(`this browser lacks ${name}`);
  }
  // Imported here, so that a failed download gets a message.
  const [{ default: init, startPage }, { module, spawn }] = await Promise.all([
    import("./client.js"),
    launched,
  ]);
  await init({ module_or_path: module });
  return startPage(spawn);
}

const page = start();
page.catch(fail);

// Plain HTTP has no service workers, and private windows may refuse them. The app runs without.
if ("serviceWorker" in navigator) {
  import("./offline.js")
    .then(({ keepFiles }) => keepFiles())
    .catch((error) => console.warn("Cairn will not load offline:", error));
}

/** @type {typeof page | undefined} */
let loading;

/** All calls wait for the one promise, and so keep their order. After a failure, the next tries again. */
function loaded() {
  loading ??= page.then(async (api) => {
    await api.load().catch((cause) => {
      loading = undefined;
      throw cause;
    });
    return api;
  });
  return loading;
}

/** @type {(name: string) => (...given: unknown[]) => Promise<any>} */
const method =
  (name) =>
  async (...given) =>
    (await loaded()).call(name, given);

window.cairn = {
  // Written from vocabulary.rs by `cargo test -p cairn-room --test declarations`.
  get: method("get"),
  describe: method("describe"),
  getBox: method("getBox"),
  heightAt: method("heightAt"),
  set: method("set"),
  setMany: method("setMany"),
  fill: method("fill"),
  replace: method("replace"),
  walls: method("walls"),
  overlay: method("overlay"),
  line: method("line"),
  curve: method("curve"),
  path: method("path"),
  sphere: method("sphere"),
  cylinder: method("cylinder"),
  box: method("box"),
  ellipsoid: method("ellipsoid"),
  tower: method("tower"),
  cone: method("cone"),
  pyramid: method("pyramid"),
  arch: method("arch"),
  gableRoof: method("gableRoof"),
  hipRoof: method("hipRoof"),
  spire: method("spire"),
  text: method("text"),
  extrude: method("extrude"),
  hollow: method("hollow"),
  flood: method("flood"),
  paint: method("paint"),
  raise: method("raise"),
  lower: method("lower"),
  smooth: method("smooth"),
  flatten: method("flatten"),
  roughen: method("roughen"),
  scatter: method("scatter"),
  stack: method("stack"),
  move: method("move"),
  copy: method("copy"),
  cut: method("cut"),
  paste: method("paste"),
  rotate: method("rotate"),
  flip: method("flip"),
  scale: method("scale"),
  select: method("select"),
  deselect: method("deselect"),
  selection: method("selection"),
  resize: method("resize"),
  fit: method("fit"),
  selectBuild: method("selectBuild"),
  count: method("count"),
  mirror: method("mirror"),
  mask: method("mask"),
  run: method("run"),
  group: method("group"),
  undo: method("undo"),
  redo: method("redo"),
  toggle: method("toggle"),
  sign: method("sign"),
  setSign: method("setSign"),
  time: method("time"),
  setTime: method("setTime"),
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
  link: method("link"),
  members: method("members"),
  invite: method("invite"),
  invitations: method("invitations"),
  invitationLink: method("invitationLink"),
  closeInvitation: method("closeInvitation"),
  setRole: method("setRole"),
  removeMember: method("removeMember"),
  removedMembers: method("removedMembers"),
  cleanUp: method("cleanUp"),
  viewerRules: method("viewerRules"),
  deviceLink: method("deviceLink"),
  recoveryLink: method("recoveryLink"),
  signOutDevices: method("signOutDevices"),
  // End of what is written.
  copyToNewLink: method("copyToNewLink"),
  importFile: method("importFile"),
  exportFile: method("exportFile"),
  board: method("board"),
  setBoard: method("setBoard"),
  cancel: method("cancel"),
  status: method("status"),
  on: async (event, callback) => listen(event, callback),
};
