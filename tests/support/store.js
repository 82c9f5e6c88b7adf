// Looking into, and damaging, a page's storage.

import { until } from "./game.js";

export const [STATE, HISTORY, SET_ASIDE] = [0, 1, 2];

/** Counts a section's records. With `damage`, flips a byte in each that is over that size. */
function visitRecords([section, damage]) {
  return new Promise((resolve) => {
    indexedDB.open("cairn").onsuccess = ({ target: { result: database } }) => {
      const transaction = database.transaction("records", "readwrite");
      let count = 0;
      transaction.objectStore("records").openCursor().onsuccess = ({ target: { result: at } }) => {
        if (at && new Uint8Array(at.key)[16] === section && at.value.length > (damage ?? 0)) {
          count += 1;
          if (damage) at.update(at.value.with(-1, at.value.at(-1) ^ 1));
        }
        at?.continue();
      };
      transaction.oncomplete = () => {
        database.close();
        resolve(count);
      };
    };
  });
}

export const countRecords = (page, section) => page.evaluate(visitRecords, [section]);

export const damageRecords = (page, section, bytes) =>
  page.evaluate(visitRecords, [section, bytes]);

/** Makes every save wait behind a transaction, until the returned function or a reload ends it. */
export async function holdUpSaves(page) {
  await page.evaluate(async () => {
    const request = indexedDB.open("cairn");
    await new Promise((resolve) => request.addEventListener("success", resolve));
    const records = request.result.transaction("records", "readwrite").objectStore("records");
    const hold = () => window.isReleased || records.get(0).addEventListener("success", hold);
    hold();
  });
  return () => page.evaluate(() => Object.assign(window, { isReleased: true }).isReleased);
}

/** The links of the rooms that the browser knows, the last used first, without the address. */
export function listedLinks(page) {
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((done) => request.addEventListener("success", () => done(request.result)));
    const database = await result(indexedDB.open("cairn"));
    const rooms = await result(database.transaction("rooms").objectStore("rooms").getAll());
    database.close();
    return rooms.sort((a, b) => b.usedAt - a.usedAt).map(({ link }) => link);
  });
}

/** Everything that the service worker has stored, as paths with their queries. */
export const storedFiles = (page) =>
  page.evaluate(async () => {
    const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = (await Promise.all(all.map((cache) => cache.keys()))).flat();
    return requests.map(({ url }) => url.slice(location.origin.length));
  });

export const untilStored = (page, path) =>
  until(
    () => storedFiles(page),
    (paths) => paths.includes(path),
  );
