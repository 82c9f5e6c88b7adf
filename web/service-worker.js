// Keeps whole versions of the app, so that it loads offline and never mixes two releases.
//
// The page names its files with `?v=VERSION`, and each version has a cache of its own. A page is
// stored only once all its files are, so storing it is what switches versions. This script belongs
// to no version, and a new copy of it can take over at any moment.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;

/** How long a visit waits for the server, and for a new version, before it takes the stored one. */
const PATIENCE_MS = 4000;
/** Those with which a password prompt, a proxy or a guest network asks for a login. */
const LOGIN_STATUSES = [401, 403, 407, 511];
/** One origin may hold several copies of the app, in different folders. */
const PREFIX = `cairn-1 ${scope} `;
const PAGE_CACHE = `${PREFIX}page`;

/** @type {(url: string, cacheName: string) => Promise<Response | undefined>} */
const stored = (url, cacheName) =>
  caches
    .match(url, { cacheName, ignoreVary: true })
    // A host may redirect `a.html` to `a`, and a browser takes no such response for a visit.
    .then((found) => (found?.redirected ? new Response(found.body, found) : found))
    .catch(() => undefined);
const storedPage = () => stored(scope, PAGE_CACHE);

/** @param {Response | undefined} page */
async function versionOf(page) {
  return (await page?.clone().text())?.match(/main\.js\?v=(\w+)/)?.[1];
}

/**
 * Stores all of a version's files, or none. Checksums catch a host that is halfway through an
 * upload, and serves an old file under a new address.
 * @param {string} version
 */
async function download(version) {
  const cache = await caches.open(PREFIX + version);
  if ((await cache.keys()).length > 0) return;
  const list = await (await fetch(`files.json?v=${version}`, { cache: "no-cache" })).json();
  if (list.format !== 1 || list.version !== version) {
    throw new Error(`files.json does not list version ${version}`);
  }
  await cache.addAll(
    Object.entries(list.files).map(
      ([name, integrity]) => new Request(`${name}?v=${version}`, { integrity, cache: "no-cache" }),
    ),
  );
}

/**
 * Deletes every version but these, and those of open pages.
 * @param {(string | undefined)[]} versions
 */
async function keepOnly(versions) {
  const { held = [] } = await navigator.locks.query();
  for (const name of await caches.keys()) {
    if (!name.startsWith(PREFIX) || name === PAGE_CACHE) continue;
    const version = name.slice(PREFIX.length);
    const isOpen = held.some((lock) => lock.name === `cairn-version ${version}`);
    if (!isOpen && !versions.includes(version)) await caches.delete(name);
  }
}

/**
 * Makes a page from the server the one that is used offline. A failure changes nothing.
 * @param {Response} page
 */
async function adopt(page) {
  const version = await versionOf(page);
  if (!version) return;
  await navigator.locks.request(PREFIX, async () => {
    const last = await versionOf(await storedPage());
    await download(version);
    await (await caches.open(PAGE_CACHE)).put(scope, page);
    // A tab may be starting from the last one just now.
    if (version !== last) await keepOnly([version, last]);
  });
}

/**
 * The server's page, once its files are stored.
 * @param {Request} request
 */
async function freshPage(request) {
  const page = await fetch(request);
  // A login in front of the app must get through. Other errors are a proxy's, for a server that is down.
  if (page.type === "opaqueredirect" || LOGIN_STATUSES.includes(page.status)) return page;
  if (!page.ok) throw new Error(`the server answered ${page.status}`);
  await adopt(page.clone());
  return page;
}

/** @param {FetchEvent} event */
async function openPage(event) {
  const known = await storedPage();
  if (!known) return fetch(event.request);
  const fresh = freshPage(event.request).catch((error) => {
    console.warn("Cairn starts from its stored files:", error);
    return known;
  });
  // A download that outlasts our patience goes on, and serves the next visit.
  event.waitUntil(fresh);
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, known))]);
}

/**
 * Another page of the app, such as the guide. Links to those name no version.
 * @param {Request} request
 * @param {string} path
 */
async function openOtherPage(request, path) {
  const version = await versionOf(await storedPage());
  return (await stored(`${path}?v=${version}`, PREFIX + version)) ?? fetch(request);
}

worker.addEventListener("install", () => worker.skipWaiting());
// The first page to visit will need its files too, when it restarts a worker.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

// Each page asks once, as it may have come past us: on a first visit, or by a forced reload.
worker.addEventListener("message", (event) => {
  const updated = freshPage(new Request(scope, { cache: "no-cache" }));
  event.waitUntil(updated.catch((error) => console.warn("Cairn was not updated:", error)));
});

// Whatever is not answered here, such as /healthz and /metrics, goes straight to the network.
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  const [path, version] = [url.origin + url.pathname, url.searchParams.get("v")];
  if (request.method !== "GET" || !path.startsWith(scope)) return;
  if (request.mode !== "navigate") {
    if (!version) return;
    event.respondWith(stored(request.url, PREFIX + version).then((file) => file ?? fetch(request)));
  } else if (path === scope || path === `${scope}index.html`) {
    event.respondWith(openPage(event));
  } else if (path.endsWith(".html")) {
    event.respondWith(openOtherPage(request, path));
  }
});
