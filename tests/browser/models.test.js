// Schematics, meshes and pictures, into the page and out of it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { DESKTOP } from "../support/browser.js";
import { downloaded, drop } from "../support/files.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { BLUE, GLASS, LAMP, RED, button, call, get, status, untilText } = game;

const file = (name, content) => ({ name, buffer: Buffer.from(content), mimeType: "" });

/** One row of pixels, each as red, green and blue. */
function picture(name, ...pixels) {
  const data = Buffer.from(pixels.flatMap((pixel) => [...pixel, 255]));
  return file(name, PNG.sync.write({ width: pixels.length, height: 1, data }));
}

const WALL = file(
  "wall.obj",
  "mtllib wall.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nusemtl a\nf 1/1 2/2 3/2 4/1",
);
const LIBRARY = file("Wall.MTL", "newmtl a\nmap_Kd maps/<b>paint.png");
const PAINT = picture("<b>paint.png", [255, 0, 0], [0, 0, 255]);

async function start(t, which = "browser") {
  const machines = await setUp(t);
  return machines[which].open(machines.server.url, { viewport: DESKTOP });
}

const exported = async (page, ...given) =>
  Buffer.from(await page.evaluate(async (all) => [...(await cairn.exportFile(...all))], given));

test("a mesh that is dropped with its files is sized, held up and placed in its colours", async (t) => {
  const page = await start(t);
  await game.set(page, [0, 49, 0], GLASS);
  await game.goTo(page, [0.5, 55, 0.5], { yaw: 0, pitch: -Math.PI / 2 });
  await drop(page, PAINT, LIBRARY, WALL);
  const dialog = page.getByRole("dialog", { name: "Make voxels of wall.obj" });
  await untilText(page, "#sizing-outcome", /64 wide, 32 high and 1 deep/);
  assert.ok(await dialog.getByLabel("Make it").isHidden());
  await dialog.getByLabel("Longest side").fill("513");
  await button(dialog, "Open").click();
  await dialog.getByLabel("Longest side").fill("4");
  await screenshot(page, "models-size");
  await button(dialog, "Open").click();
  await untilText(page, "#work", /Pasting 4 × 2 × 1/);
  assert.ok(await page.isHidden("#opening"));
  await (await game.play(page)).click("right");
  await game.untilStatus(page, ({ voxels }) => voxels === 9);
  const box = await page.evaluate(async () => [...(await cairn.getBox([-3, 51, 0], [3, 51, 0]))]);
  assert.deepEqual(box.filter(Boolean), [RED, RED, BLUE, BLUE]);
});

test("a file that is missing is named, in notes that stay until they are dismissed", async (t) => {
  const page = await start(t);
  await game.choose(page, "Menu");
  await page.waitForSelector("#menu[open]");
  await page.setInputFiles("#import-file", [WALL, LIBRARY]);
  const missing = /"maps\/<b>paint.png" was not chosen or dropped together with it/;
  await untilText(page, "#sizing-message", missing);
  await page.keyboard.type("6\n");
  await untilText(page, "#work", /Pasting 6 × 3 × 1/);
  await untilText(page, "#opening", missing);
  await screenshot(page, "models-notes");
  await button(page, "Dismiss").click();
  assert.ok(await page.isHidden("#opening"));

  const document = {
    asset: { version: "2.0" },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, count: 3, type: "VEC3", componentType: 5126 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "shape.bin", byteLength: 36 }],
  };
  await drop(page, PAINT, file("shape.gltf", JSON.stringify(document)));
  await untilText(page, "#toast", /shape.gltf: it needs the file "shape.bin"/);
});

test("a picture is pixel art or land, as the player or a script says", async (t) => {
  const page = await start(t);
  const slope = picture("slope.png", [0, 0, 0], [128, 128, 128], [255, 255, 255]);
  const dialog = page.getByRole("dialog", { name: "Make voxels of slope.png" });
  await drop(page, slope);
  await button(dialog, "Close").click();
  await drop(page, slope);
  await button(dialog, "Open").click();
  await untilText(page, "#work", /Pasting 3 × 1 × 1/);
  await drop(page, slope);
  await dialog.getByLabel("Make it").selectOption("land, high where it is light");
  await dialog.getByLabel("Height").fill("9");
  await screenshot(page, "models-picture");
  await button(dialog, "Open").click();
  await untilText(page, "#work", /Pasting 3 × 9 × 1/);

  const place = (options) =>
    page.evaluate(
      ([bytes, given]) => cairn.importFile("slope", Uint8Array.from(bytes), [0, 60, 0], given),
      [[...slope.buffer], options],
    );
  await assert.rejects(place({ picture: "relief" }), /"upright", "flat" or "height-map"/);
  await assert.rejects(place({ size: -1 }), /size must be from 1 to 512/);
  await place({ picture: "height-map", height: 5 });
  assert.equal((await status(page)).voxels, 1 + 3 + 5);
});

test("while a large mesh is opened, there is progress, building goes on, and it can be cancelled", async (t) => {
  const page = await start(t);
  const sheets = file("sheets.obj", `v 0 0 0\nv 1 0 0\nv 1 1 0\n${"f 1 2 3\n".repeat(400)}`);
  await drop(page, sheets);
  await page.getByLabel("Longest side").fill("512");
  await button(page, "Open").click();
  const part = () => page.locator("#opening-progress").evaluate((bar) => bar.position);
  await game.until(part, (position) => position > 0.3);
  await game.set(page, [0, 60, 0], RED);
  assert.ok((await part()) < 1 && (await get(page, [0, 60, 0])) === RED);
  await button(page, "Cancel").click();
  await game.until(() => page.workers().every((it) => !it.url().includes("convert")));
  assert.ok((await page.isHidden("#opening")) && (await page.isHidden("#work")));
});

test("the menu exports each format, and says what the file holds", async (t) => {
  const page = await start(t);
  await game.fill(page, [0, 40, 0], [2, 40, 0], "oak_stairs[facing=east]");
  const files = [];
  page.on("download", async (it) => files.push(await downloaded(it)));
  const named = (name) => game.until(() => files.find((it) => it.name === name));
  await game.openMenu(page);
  for (const kind of ["vox", "schem", "glb", "obj", "stl"]) {
    await page.getByLabel("The model's format").selectOption(kind);
    await button(page, `Export .${kind}`).click();
    await named(`world.${kind}`);
    await untilText(page, "#menu-message", /all that is built, without the ground: 3 voxels/);
  }
  assert.match(`${(await named("world.obj")).buffer}`, /^mtllib world.mtl$/m);
  assert.match(`${(await named("world.mtl")).buffer}`, /^newmtl planks/);
  await page.getByLabel("With the ground").check();
  await button(page, "Export .stl").click();
  await untilText(page, "#menu-message", /with the ground around it: .* 11 × 41 × 9/);
  await screenshot(page, "models-export");
  await page.keyboard.press("Escape");

  const schematic = await named("world.schem");
  await drop(page, { ...schematic, name: "download" });
  await untilText(page, "#work", /Pasting 3 × 1 × 1/);
  await page.evaluate(
    (all) => cairn.importFile("", Uint8Array.from(all), [0, 70, 0]),
    [...schematic.buffer],
  );
  assert.equal(await get(page, [1, 70, 0]), await get(page, [1, 40, 0]));
});

test("a .glb file of every shape and material passes the Khronos validator", async (t) => {
  const page = await start(t, "blind");
  async function assertValid(options) {
    const { issues, info } = await validateBytes(
      new Uint8Array(await exported(page, "glb", options)),
    );
    assert.deepEqual(issues.messages, []);
    return info;
  }
  await call(page, "setMany", [0, 40, 0, RED, 1, 40, 0, GLASS, 2, 40, 0, LAMP]);
  assert.equal((await assertValid()).materialCount, 3);
  const bare = (await assertValid()).totalTriangleCount;
  assert.ok((await assertValid({ ground: true })).totalTriangleCount > bare);

  // Whatever is a voxel, among all forms and all materials, and more colours than get materials.
  const accepted = await page.evaluate(async () => {
    const voxelOf = (n) => (n % 256) * 2 ** 24 + (n % 63) * 2 ** 18 + ((n * 97) % 2 ** 18);
    const placed = Array.from({ length: 2560 }, (_, n) =>
      cairn.set(n % 50, 50, Math.floor(n / 50), voxelOf(n)),
    );
    return (await Promise.allSettled(placed)).filter((it) => it.status === "fulfilled").length;
  });
  const { materialCount, hasTextures } = await assertValid();
  assert.ok(
    accepted > 1000 && materialCount > 1024 && hasTextures,
    `${accepted}, ${materialCount}`,
  );
});
