// Files out of one browser and into another.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import { download, drop } from "../support/files.js";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

const { AIR, GLASS, LAMP, RED, button, get, status, untilText } = game;

async function start(t) {
  const { server, browser, blind } = await setUp(t);
  const open = () => browser.open(server.url, { viewport: DESKTOP });
  return { page: await open(), open, blind };
}

test("a world exported from one browser opens in another, whole or as the build alone", async (t) => {
  const { page, open, blind } = await start(t);
  await game.fill(page, [0, 60, 0], [9, 61, 0], GLASS);
  await game.set(page, [0, -5, 0], AIR);
  await game.enter(page, "The world's name", "../Tall: Wall");
  const { digest } = await game.untilStatus(page, ({ name }) => name);
  const file = await download(page, "Export a backup");
  assert.equal(file.name, "___Tall_ Wall.cairn");

  const other = await open();
  await game.choose(other, "Menu");
  const [chooser] = await Promise.all([
    other.waitForEvent("filechooser"),
    button(other, "Open a file").click(),
  ]);
  await game.leaveBy(other, () => chooser.setFiles({ ...file, name: "WALL.BIN" }));
  const friend = await blind.open(await game.link(other));
  const [imported] = await game.untilTogether([other, friend]);
  assert.deepEqual([imported.digest, imported.name], [digest, "../Tall: Wall"]);
  assert.equal(await get(friend, [30, 7, 30]), await get(page, [30, 7, 30]));
  await game.untilStatus(friend, ({ historyMissing }) => historyMissing === 0);
  assert.deepEqual((await status(page)).peers, []);

  await page.keyboard.press("Escape");
  await page.evaluate(() => cairn.say("Between us"));
  const copy = await download(page, "Export a copy to share");
  assert.equal(copy.name, "___Tall_ Wall.share.cairn");
  const backup = await page.evaluate(async () => [...(await cairn.exportFile("cairn"))]);
  for (const text of ["Between us", "Tall: Wall"]) {
    assert.ok(Buffer.from(backup).includes(text) && !copy.buffer.includes(text), text);
  }
  const viewer = await blind.open(await page.evaluate(() => cairn.link({ view: true })));
  await game.untilStatus(viewer, ({ synced }) => synced);
  const ofViewer = await viewer.evaluate(async () => [...(await cairn.exportFile("share"))]);
  assert.deepEqual(Buffer.from(ofViewer), copy.buffer);
  await game.leaveBy(other, () => drop(other, copy));
  await game.untilVoxel(other, [9, 61, 0], GLASS);
  assert.equal(await get(other, [0, -5, 0]), AIR);
  assert.deepEqual(await other.evaluate(() => cairn.chat()), []);
});

test("the file formats are fetched when first used, and a failure to is told", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await game.set(page, [0, 60, 0], RED);
  await server.stop();
  await assert.rejects(
    page.evaluate(() => cairn.exportFile("vox")),
    /did not load: check the connection/,
  );
  assert.ok(await page.evaluate(async () => (await cairn.exportFile("cairn")).length > 0));
});

test("a dropped .vox is held up, placed, and keeps its kinds", async (t) => {
  const { page, open, blind } = await start(t);
  await game.fill(page, [0, 60, 0], [2, 60, 0], GLASS);
  await game.set(page, [0, 61, 0], LAMP);
  const file = await download(page, "Export .vox");

  const other = await open();
  const friend = await blind.open(await game.link(other));
  await game.set(other, [0, 49, 0], RED);
  await game.goTo(other, [0.5, 55, 0.5], { yaw: 0, pitch: -Math.PI / 2 });
  await drop(other, file);
  await untilText(other, "#work", /Pasting 3 × 2 × 1/);
  await (await game.play(other)).click("right");
  await game.untilVoxel(friend, [-1, 51, 0], LAMP);
  assert.equal(await get(friend, [1, 50, 0]), GLASS);
});

test("a bad file gets a message that names the cause, and changes nothing", async (t) => {
  const { page } = await start(t);
  await assert.rejects(
    page.evaluate(() => cairn.exportFile("vox")),
    /nothing has been built/,
  );
  await page.evaluate(() =>
    cairn.setMany(Array.from({ length: 300 }, (_, x) => [x, 60, 0, 2 ** 24 + x * 50_000]).flat()),
  );
  const [{ digest }, url] = [await status(page), page.url()];
  const model = await download(page, "Export .vox");
  await untilText(page, "#menu-message", /300 colours were reduced/);
  await page.keyboard.press("Escape");
  const world = await download(page, "Export a backup");
  await page.keyboard.press("Escape");

  const cases = [
    [Buffer.alloc(0), /is empty/],
    [model.buffer.subarray(0, 200), /cut off/],
    [world.buffer.subarray(0, 200), /cut off/],
    [Buffer.from(world.buffer).fill(0, 100, 120), /damaged/],
    [Buffer.from("<b>hello</b>"), /neither a Cairn world/],
  ];
  for (const [index, [buffer, cause]] of cases.entries()) {
    await drop(page, { name: `<i>${index}.vox`, buffer });
    await untilText(page, "#toast", new RegExp(`<i>${index}.vox.*${cause.source}`));
  }
  await assert.rejects(
    page.evaluate(() => {
      const bytes = new Uint8Array(2 ** 28 + 1);
      bytes.set(new TextEncoder().encode("VOX "));
      return cairn.importFile("big.vox", bytes);
    }),
    /too large.*80 MiB/,
  );
  assert.deepEqual([(await status(page)).digest, page.url()], [digest, url]);
});

test("builds too far apart for a .vox file are named, with what to do", async (t) => {
  const { page } = await start(t);
  const places = Array.from({ length: 145 * 145 }, (_, n) => [n % 145, 1, Math.floor(n / 145)]);
  const writes = places.flatMap((at) => [...at.map((cube) => cube * 256), RED]);
  await game.call(page, "setMany", writes);
  await game.choose(page, "Menu");
  await page.locator("#export-model").click();
  await untilText(page, "#menu-message", /too far apart.*21025 cubes.*Select a part.*\.cairn/);
});

test("a long history is imported in slices, with a progress bar", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  const { link, positions } = await page.evaluate(async () => {
    await Promise.all(Array.from({ length: 8000 }, (_, x) => cairn.set(x, 60, 0, 0x01ff0000)));
    const [bytes, bar, seen] = [
      await cairn.exportFile("cairn"),
      document.getElementById("work-progress"),
      [],
    ];
    new MutationObserver(() => seen.push(bar.position)).observe(bar, { attributes: true });
    return { link: await cairn.importFile("long.cairn", bytes), positions: seen };
  });
  assert.ok(positions.some((position) => position > 0 && position < 1));
  const { digest } = await game.untilSaved(page);
  const copy = await page.context().newPage();
  await copy.goto(link);
  assert.equal((await status(copy)).digest, digest);
});

const samples = new URL("../../../shared/vox/", import.meta.url);
const expected = await readFile(new URL("expected.json", samples)).then(JSON.parse, () => null);

test("real files import with their voxel counts", {
  skip: !expected && "no samples",
}, async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  for (const [name, { voxels }] of Object.entries(expected)) {
    const counts = await page.evaluate(
      async (base64) => {
        const count = async (bytes) => {
          await cairn.importFile("sample", bytes, [0, 64, 0]);
          return (await cairn.status()).voxels;
        };
        const first = await count(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)));
        if (first === 0) return [0, 0];
        const exported = await cairn.exportFile("vox");
        await cairn.undo();
        const second = await count(exported);
        await cairn.undo();
        return [first, second];
      },
      await readFile(new URL(name, samples), "base64"),
    );
    assert.deepEqual(counts, [voxels, voxels], name);
  }
});

test("an import and a move can be cancelled, and leave nothing behind", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url);
  const cause = await page.evaluate(async () => {
    await Promise.all(Array.from({ length: 8000 }, (_, x) => cairn.set(x, 900, 0, 0x01ff0000)));
    const bytes = await cairn.exportFile("cairn");
    const outcome = cairn.importFile("long.cairn", bytes).then(String, (error) => error.message);
    // The call leaves for the worker before this task's end.
    await new Promise((wake) => setTimeout(wake));
    document.getElementById("work-cancel").click();
    return outcome;
  });
  assert.equal(cause, "long.cairn: it was cancelled");

  await game.choose(page, "Share");
  await page.getByText("Move to a new link").click();
  await page.evaluate(() => {
    const row = document.getElementById("move-busy");
    const cancel = () => row.hidden || row.querySelector("button").click();
    new MutationObserver(cancel).observe(row, { attributes: true });
  });
  await game.button(page, "Move this world").click();
  await game.untilText(page, "#move-message", /Not moved: it was cancelled/);
  await page.locator("#work").waitFor({ state: "hidden" });
  await page.keyboard.press("Escape");
  await game.choose(page, "Menu");
  await page.locator("#worlds li").first().waitFor();
  assert.equal(await page.locator("#worlds li").count(), 1);
  assert.ok(await page.evaluate(async () => (await cairn.exportFile("cairn")).length > 500_000));
});
