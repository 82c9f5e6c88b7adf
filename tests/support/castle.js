// The walk-through of docs/players/castle.md, by mouse and keys alone, with the orbit camera.

import * as game from "./game.js";

const { button, untilText } = game;

const EYE_HEIGHT = 1.62;
const HALF_VIEW = Math.tan((35 * Math.PI) / 180);

/** Where a point of the world is on the page. */
export async function spotOf(page, point) {
  const [{ player }, { width, height }] = [await game.status(page), page.viewportSize()];
  const [x, y, z] = point.map((it, axis) => it - player.position[axis]);
  const [{ yaw, pitch }, rise] = [player.look, y - EYE_HEIGHT];
  const [right, ahead] = [
    x * Math.cos(yaw) - z * Math.sin(yaw),
    -x * Math.sin(yaw) - z * Math.cos(yaw),
  ];
  const scale = height / 2 / HALF_VIEW / (ahead * Math.cos(pitch) + rise * Math.sin(pitch));
  const up = rise * Math.cos(pitch) - ahead * Math.sin(pitch);
  return [width / 2 + right * scale, height / 2 - up * scale];
}

/** The panel of tools, and the cursor in the view. */
export function toolsOf(page) {
  const point = async (at) => page.mouse.move(...(await spotOf(page, at)));
  return {
    point,
    /** Takes a tool in hand, and sets its fields. */
    async take(tab, name, fields = {}) {
      await page.getByRole("radio", { name: tab }).check();
      await button(page.locator("#tools"), name).click();
      await page.locator(`#tools [aria-label="${name}"][aria-pressed]`).waitFor();
      for (const [label, value] of Object.entries(fields)) {
        const field = page.locator(`#field-${label}`);
        if (value === true) await field.check();
        else if (label === "axis" || label === "what") await field.selectOption(value);
        else await field.fill(`${value}`);
      }
    },
    async click(at) {
      await point(at);
      await page.mouse.down({ button: "right" });
      await page.mouse.up({ button: "right" });
    },
    async select(...corners) {
      for (const corner of corners) {
        await point(corner);
        await page.keyboard.press("KeyQ");
      }
      await untilText(page, "#work", /selected/);
    },
    async drag(mouseButton, from, ...onward) {
      await point(from);
      await page.mouse.down({ button: mouseButton });
      for (const at of onward) await page.mouse.move(...(await spotOf(page, at)), { steps: 6 });
      await game.status(page);
      await page.mouse.up({ button: mouseButton });
    },
    pattern: (text) => game.enter(page, "Pattern", text),
    untilDone: () => page.locator("#tool-held").waitFor({ state: "hidden" }),
  };
}

/** On flat ground, whose top is at `level`. `look` is called while each part is a ghost. */
export async function buildCastle(page, level, look) {
  const tools = toolsOf(page);
  const ground = (x, z) => [x + 0.5, level + 1, z + 0.5];
  const build = async (name) => {
    await look(name);
    await button(page, "Build").click();
    await tools.untilDone();
  };
  await game.choose(page, "Orbit");
  await game.goTo(page, [6.5, level + 21, 42.5], { yaw: 0, pitch: -0.36 });
  await game.choose(page, "Tools");

  await tools.pattern("75%stone_bricks,25%mossy_stone_bricks");
  await tools.take("Shapes", "Cylinder", { radius: 5, height: 14, hollow: true });
  await tools.point(ground(-12, 0));
  await look("tower");
  await tools.click(ground(-12, 0));
  await tools.untilDone();
  await tools.pattern("deepslate_tiles");
  await tools.take("Shapes", "Spire");
  await build("spire");

  await tools.select(ground(-6, -4), ground(12, 4));
  await tools.drag("left", [3.5, level + 1, 0.5], [3.5, level + 8, 0.5]);
  await untilText(page, "#work", /19 × 8 × 9 selected/);
  await tools.pattern("stone_bricks");
  await tools.take("Fill", "Walls");
  await build("walls");
  await tools.pattern("spruce_planks");
  await tools.take("Shapes", "Gable", { hollow: true });
  await build("gable");

  await tools.select([-4.5, level + 1.5, 5], [-0.5, level + 5.5, 5]);
  await tools.pattern("air");
  await tools.take("Shapes", "Arch");
  await build("arch");
  await page.getByRole("radio", { name: "Select" }).check();
  await game.enter(page, "Width, to the east", "6");
  await tools.take("Fill", "Stack", { axis: "east", count: 2 });
  await build("arches");
  await button(page, "Deselect").click();

  await tools.take("Land", "Raise", { radius: 10 });
  await tools.drag("right", ground(10, 17), ground(15, 16), ground(20, 15));
  await tools.pattern("60%gravel,40%cobblestone");
  await tools.take("Land", "Path");
  for (const [x, z] of [
    [3, 6],
    [6, 14],
    [15, 16],
    [21, 20],
  ]) {
    await tools.click([x + 0.5, (await game.call(page, "heightAt", x, z)) + 1, z + 0.5]);
  }
  await build("path");
}
