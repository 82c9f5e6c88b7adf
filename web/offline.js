// Lets the app load without a network, by way of service-worker.js.

/** The build puts it in the address of every file. */
const version = new URL(import.meta.url).searchParams.get("v");

const PAUSE_MS = 1000;

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

/** Or has given that up. */
function hasDrawn() {
  return document.body.classList.contains("drawn") || !document.getElementById("problem")?.hidden;
}

export async function keepFiles() {
  if (!version) return;
  // Held until the page closes. It tells the service worker that this version is still in use.
  await new Promise((held, refused) => {
    navigator.locks
      .request(`cairn-version ${version}`, { mode: "shared" }, () => new Promise(() => held(null)))
      .catch(refused);
  });
  // By then the browser has most of the files, and the rest do not hold up the first frame.
  while (document.readyState !== "complete" || !hasDrawn()) await pause();
  await pause();
  await navigator.serviceWorker.register("service-worker.js");
  (await navigator.serviceWorker.ready).active?.postMessage("update");
}
