// Habits from other games, held keys and double clicks do no harm, and messages are true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

const { AIR, GREY, RED, button, call, status, untilStatus, untilText } = game;
const FLOOR = 25 * 25;
const VIEWPORT = { width: 760, height: 440 };

async function start(t, viewport = VIEWPORT) {
  const { server, browser, blind } = await setUp(t);
  const machine = await browser.machine({ viewport });
  const page = await machine.open(server.url);
  await game.untilUncovered(page);
  // High above the meadow, where there is little to draw.
  await game.goTo(page, [0.5, 900, 0.5]);
  await game.fill(page, [-12, 899, -12], [12, 899, 12], GREY);
  const over = (x, z) => game.goTo(page, [x + 0.5, 903, z + 0.5], { yaw: 0, pitch: -1.57 });
  const select = async () => {
    for (const corner of [0, 2]) {
      await over(corner, corner);
      await page.keyboard.press("KeyQ");
    }
    await untilText(page, "#work", /3 × 1 × 3 selected/);
  };
  const voxels = async () => (await status(page)).voxels;
  const friend = async () => blind.open(await game.link(page));
  return { server, machine, page, keyboard: page.keyboard, over, select, voxels, friend };
}

const isLocked = (page) => page.evaluate(() => document.pointerLockElement !== null);

async function hold(keyboard, key) {
  for (let press = 0; press < 4; press++) await keyboard.down(key);
  await keyboard.up(key);
}

test("typing runs no tool, and makes no claim", async (t) => {
  const { page, keyboard, select } = await start(t);
  await game.play(page);
  await select();
  const { digest } = await status(page);
  await keyboard.type("lol");
  await untilText(page, "#toast", /key for Line works while Tools is open/);
  await keyboard.type("/gamemode 1");
  await page.locator("#chat-text[aria-invalid]").waitFor();
  await keyboard.press("Enter");
  await untilText(page, "#command-slip", /"\/gamemode" is not a command/);
  assert.deepEqual([(await status(page)).digest, await call(page, "chat")], [digest, []]);

  await keyboard.press("Escape");
  await hold(keyboard, "t");
  await page.getByLabel("Message", { exact: true }).clear();
  await keyboard.type("lol\n");
  await untilText(page, "#chat-recent", /lol$/);
  assert.deepEqual([(await status(page)).voxels, await call(page, "claims")], [FLOOR, []]);
});

test("shortcuts work in any script, and a held key or button acts as often as it should", async (t) => {
  const { machine, page, keyboard, over, select, voxels } = await start(t);
  await game.play(page);
  await game.set(page, [0, 950, 0], RED);
  const devtools = await machine.context.newCDPSession(page);
  for (const type of ["keyDown", "keyUp"]) {
    await devtools.send("Input.dispatchKeyEvent", { type, key: "я", code: "KeyZ", modifiers: 2 });
  }
  await game.untilVoxel(page, [0, 950, 0], AIR);

  await select();
  await keyboard.down("Control");
  await hold(keyboard, "x");
  await over(8, 8);
  await hold(keyboard, "v");
  await untilText(page, "#work", /Pasting 3 × 1 × 3/);
  assert.equal(await voxels(), FLOOR - 9);
  await keyboard.up("Control");

  // Long enough for three repeats.
  await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2, { button: "right", delay: 900 });
  await untilText(page, "#work", /selected/);
  assert.equal(await voxels(), FLOOR);
  await hold(keyboard, "]");
  await untilText(page, "#work", /3 × 5 × 3/);

  await keyboard.down("Control");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
  // It stays. Chromium can crash if its window goes before the dialog has.
  await keyboard.up("Control");
  assert.equal(await voxels(), FLOOR);
});

test("a double click does one thing, and never reaches the world", async (t) => {
  const { page, keyboard, over, voxels, friend } = await start(t, DESKTOP);
  const vandal = await friend();
  await untilStatus(vandal, ({ complete }) => complete);
  await game.set(vandal, [9, 899, 9], AIR);
  await game.untilVoxel(page, [9, 899, 9], AIR);
  await game.choose(page, "Orbit");
  await over(0, 0);

  await game.choose(page, "Tools");
  await button(page, "Corner").click();
  await page.mouse.click(400, 280);
  await untilText(page, "#work", /second corner with a click/);
  await page.mouse.click(500, 330);
  await untilText(page, "#work", /selected/);

  await game.choose(page, "History");
  await game.until(async () => (await page.locator("#revert-player option").count()) === 2);
  await page.selectOption("#revert-player", (await call(page, "players"))[0].id);
  await page.click("#revert-preview");
  await page.dblclick("#revert-confirm", { delay: 60 });
  await untilText(page, "#toast", /1 voxel reverted/);
  await keyboard.press("Escape");
  assert.equal(await voxels(), FLOOR);

  await game.choose(page, "Claims");
  await button(page, "Claim the selection").dblclick({ delay: 60 });
  const [{ from, to }] = await game.until(
    () => call(page, "claims"),
    (all) => all.length > 0,
  );
  assert.deepEqual([from[1], to[1], await page.innerText("#claims-message")], [891, 931, ""]);
  await keyboard.press("Escape");

  for (const name of ["Gate", "Hall"]) await call(page, "savePlace", name);
  const places = await call(page, "places");
  await game.choose(page, "Places");
  await button(page, "Delete: Gate").dblclick({ delay: 60 });
  assert.deepEqual(await call(page, "places"), [places[1]]);
  await button(page, "Delete: Hall").click();
  for (const name of [/Hall/, /Gate/]) {
    await untilText(page, "#places-deleted", name);
    await button(page, "Put it back").click();
  }
  assert.deepEqual(await call(page, "places"), places);
  await keyboard.press("Escape");

  await game.openMenu(page);
  await game.leaveBy(page, () => button(page, "New void").dblclick());
  await game.openMenu(page);
  assert.equal(await page.locator(".world").count(), 2);
});

test("nor does one that takes the mouse, or closes or ends something", async (t) => {
  const { page, keyboard, over, voxels } = await start(t);
  await over(0, 0);
  const twice = (x, y) => page.mouse.dblclick(x, y, { delay: 150 });
  await twice(380, 220);
  await game.until(() => isLocked(page));
  await keyboard.press("F4");
  await game.until(async () => !(await isLocked(page)));
  await keyboard.press("KeyM");
  await page.waitForSelector("#menu[open]");
  await twice(40, 250);
  await page.mouse.move(300, 200);
  await keyboard.press("KeyQ");
  await untilText(page, "#work", /second corner/);
  await twice(420, 260);
  await untilText(page, "#work", /selected/);
  await keyboard.press("Control+c");
  await keyboard.press("Control+v");
  await untilText(page, "#work", /Pasting/);
  await twice(380, 220);
  await untilText(page, "#work", /selected/);
  assert.equal(await voxels(), FLOOR);
  await twice(380, 220);
  await game.until(voxels, (count) => count < FLOOR);
});

test("moving with Ctrl held reaches none of the browser's shortcuts, and Esc ends hiding", async (t) => {
  const { page, keyboard } = await start(t);
  await game.play(page);
  await page.evaluate(() => {
    window.passed = [];
    const note = (it) => it.defaultPrevented || window.passed.push(it.code ?? it.type);
    for (const name of ["keydown", "wheel"]) addEventListener(name, note);
  });
  for (const key of ["Control", "KeyW"]) await keyboard.down(key);
  await keyboard.press("Digit8");
  await page.mouse.wheel(0, 100);
  await untilStatus(page, ({ player }) => player.held === 0x03ffc866);
  for (const key of ["Control", "KeyW"]) await keyboard.up(key);
  for (const key of ["F4", "F5", "F2"]) await keyboard.press(key);
  assert.deepEqual(await page.evaluate(() => window.passed), ["ControlLeft"]);
  await untilText(page, "#toast", /^F2 shows the controls/);
  assert.ok(await page.isHidden("#hotbar"));
  await keyboard.press("Escape");
  await page.waitForSelector("#hotbar");
});

test("keys go where the focus is, and Esc leaves nothing behind", async (t) => {
  const { page, keyboard, over } = await start(t);
  await over(0, 0);
  await game.set(page, [0, 950, 0], RED);
  await game.choose(page, "History");
  await page.focus("#revert-since");
  await keyboard.press("Control+z");
  await game.untilVoxel(page, [0, 950, 0], AIR);
  await keyboard.press("Shift+Tab", { delay: 300 });
  const focused = await page.evaluate(() => document.activeElement.id);
  assert.deepEqual([focused, (await status(page)).player.position[1]], ["revert-player", 903]);
  await keyboard.press("Escape");
  await page.waitForSelector("#history", { state: "hidden" });

  for (const panel of ["Share", "Chat"]) {
    await game.goTo(page, [0.5, 900, 0.5]);
    await game.choose(page, panel);
    await page.waitForSelector("dialog[open]");
    await keyboard.press("Escape");
    await keyboard.down("Space");
    await untilStatus(page, ({ player }) => player.position[1] > 900);
    await keyboard.up("Space");
  }
});

test("a model from the menu is placed by a right-click, and a world opens unasked", async (t) => {
  const { page, over, voxels } = await start(t, DESKTOP);
  const open = async (kind) => {
    const bytes = await page.evaluate(async (it) => [...(await cairn.exportFile(it))], kind);
    await page.keyboard.press("KeyM");
    await game.untilMenu(page);
    const file = { name: "floor", mimeType: "text/plain", buffer: Buffer.from(bytes) };
    await page.setInputFiles("#menu input[type=file]", file);
  };
  await over(0, 0);
  await open("vox");
  await untilText(page, "#work", /Pasting/);
  await page.mouse.click(450, 280, { button: "right" });
  await game.until(voxels, (count) => count === 2 * FLOOR);

  const [old, questions] = [page.url(), []];
  page.on("dialog", (question) => questions.push(question.type()) && question.accept());
  await game.leaveBy(page, () => open("cairn"));
  assert.deepEqual([questions, page.url() === old, await voxels()], [[], false, 2 * FLOOR]);
});

test("a click that the browser refuses the mouse for still gets it", async (t) => {
  const { page } = await start(t);
  await game.play(page);
  await page.waitForSelector("body.playing");
  await page.evaluate(() => {
    document.exitPointerLock();
    const [stage, real] = [document.querySelector("#stage"), Element.prototype.requestPointerLock];
    let refusals = 3;
    stage.requestPointerLock = () =>
      refusals-- > 0 ? Promise.reject(new Error()) : real.call(stage);
  });
  await game.until(async () => !(await isLocked(page)));
  await game.play(page);
});

test("what changes nothing, or is refused, says so", async (t) => {
  const { page, keyboard, over, select, voxels, friend } = await start(t, DESKTOP);
  await select();
  await game.set(page, [0, 950, 0], RED);
  await game.choose(page, "History");
  await untilText(page, "#timeline-step", /after 2 actions/);
  await page.locator("#timeline").fill("1");
  await button(page, "Restore the selection").click();
  await untilText(page, "#toast", /^Nothing changed\.$/);
  await untilText(page, "#timeline-step", /^Now/);

  await game.choose(page, "Tools");
  await page.getByRole("radio", { name: "Copies" }).check();
  for (const name of ["Copy", "Paste"]) await button(page, name).click();
  await untilText(page, "#work", /right-click puts it down/);
  await game.choose(page, "History");
  await page.locator("#timeline").fill("1");
  await untilText(page, "#work", /go back to now to put it down/);
  await button(page, "Back to now").click();
  await untilText(page, "#work", /right-click puts it down/);
  await game.choose(page, "Tools");
  await button(page, "Deselect").click();

  await game.openMenu(page);
  await button(page, "Export .vox").click();
  await untilText(
    page,
    "#menu-message",
    /only what is built in the selection, without the ground: 9 voxels/,
  );
  await keyboard.press("Escape");

  const owner = await friend();
  await untilStatus(owner, ({ complete }) => complete);
  await call(owner, "claim", [0, 950, 0], [0, 950, 0]);
  const [
    {
      owner: { name },
    },
  ] = await game.until(
    () => call(page, "claims"),
    (all) => all.length > 0,
  );
  await keyboard.press("Control+z");
  await untilText(page, "#toast", new RegExp(`within a claim of ${name}`));
  await keyboard.press("Control+z");
  await untilText(page, "#toast", /^Nothing changed\.$/);
  assert.equal(await voxels(), FLOOR + 1);

  await over(0, 0);
  await game.goTo(page, [0.5, 930, 0.5]);
  await page.mouse.click(450, 280, { button: "right" });
  await untilText(page, "#toast", /too far: you reach 12 voxels/);
});

test("Help lists what works now, with the player's own keys", async (t) => {
  const { server, machine, page, keyboard } = await start(t);
  const help = (tab = page) => tab.innerText("#help-list");
  assert.match(await help(), /W\s*A\s*S\s*D\s+Move[\s\S]*Free the mouse[\s\S]*History[\s\S]*Redo/);
  await keyboard.press("F4");
  await keyboard.press("KeyH");
  assert.match(await help(), /Drag\s+Orbit/);
  assert.doesNotMatch(await help(), /Fly|Jump|Free the mouse|Choose a voxel/);
  await keyboard.press("F4");

  await game.openMenu(page);
  await page.click("#keys summary");
  await button(page, /^Fly/).click();
  await keyboard.press("KeyW");
  await untilText(page, "#menu-message", /no longer for Forward/);
  await page.getByLabel("Invert look").check();
  await keyboard.press("Escape");
  assert.match(await help(), /↑\s*A\s*S\s*D\s+Move[\s\S]*W\s+Fly/);
  await game.goTo(page, [0.5, 900, 0.5], { yaw: 0, pitch: 0 });
  const mouse = await game.play(page);
  await keyboard.press("KeyW");
  await mouse.move(0, 60);
  await untilStatus(page, ({ player }) => player.flying && player.look.pitch > 0.05);

  const view = await game.link(page, { view: true });
  const viewer = await machine.open(view.replace(/^[^?]*/, server.url));
  await game.untilUncovered(viewer);
  assert.doesNotMatch(await help(viewer), /Break|Palette|Undo|Tools/);
  await untilText(viewer, "#room", /View only/);
  await viewer.keyboard.press("KeyC");
  await viewer.keyboard.press("KeyM");
  await button(viewer, "Open to build").waitFor();
  assert.equal(await viewer.locator("dialog[open]").count(), 1);
});
