// A build of our own, for pictures and benchmarks: an inn, a tower, a pond and a garden.

/** Runs in a page, whose ground must end at y = 8 around the origin, as a meadow's does. */
export async function buildHamlet() {
  const writes = [];
  const put = (x, y, z, block) => writes.push(x, y, z, block);
  function box(x, y, z, toX, toY, toZ, block) {
    for (let a = x; a <= toX; a++) {
      for (let b = y; b <= toY; b++) {
        for (let c = z; c <= toZ; c++) put(a, b, c, block?.call ? block(a, b, c) : block);
      }
    }
  }
  const dice = (x, y, z) => Math.abs(Math.sin(x * 127.1 + y * 311.7 + z * 74.7) * 43758.5) % 1;
  const oneOf =
    (...blocks) =>
    (...at) =>
      blocks[Math.floor(dice(...at) * blocks.length)];
  const rubble = oneOf("cobble", "cobble", "masonry", "mossy", "cobble[color=#9a9690]");
  const [beam, plaster] = ["timber[color=#5c4028", "plaster[color=#f4e8d0]"];
  const tile = (shape, facing, colour) => (x, y, z) =>
    `shingles_${shape}[facing=${facing},color=${colour[Math.floor(dice(x, y, z) * colour.length)]}]`;
  const [red, teal] = [
    ["#b0503c", "#a84838", "#b85c44"],
    ["#38808c", "#347484", "#408c94"],
  ];
  const lamp = "lantern[color=#ffc878";

  await cairn.fill([-16, 8, -26], [24, 34, 12], 0);
  box(-16, 4, -26, 24, 6, 12, "dirt");
  box(-16, 7, -26, 24, 7, 12, 0x0172b14e);

  // The inn: stone below, and a timbered floor that juts out above.
  box(2, 7, -13, 14, 11, -6, rubble);
  box(3, 8, -12, 13, 11, -7, 0);
  box(3, 7, -12, 13, 7, -7, "spruce_planks");
  box(1, 12, -14, 15, 12, -5, `${beam},axis=x]`);
  box(1, 13, -14, 15, 15, -5, plaster);
  box(2, 13, -13, 14, 15, -6, 0);
  for (const x of [1, 5, 11, 15]) {
    for (const z of [-14, -5]) box(x, 13, z, x, 15, z, `${beam}]`);
    if (x > 1 && x < 15) put(x, 11, -5, "dark_oak_stairs[facing=north,half=top]");
  }
  for (const x of [2, 14]) box(x, 8, -6, x, 11, -6, "spruce_log");
  for (let step = 0; step < 6; step++) {
    const y = 15 + step;
    if (step > 0) {
      for (const x of [1, 15]) box(x, y, -14 + step, x, y, -5 - step, plaster);
      box(1, y, -10, 1, y, -9, step === 2 ? "glass_pane" : plaster);
    }
    box(0, y, -4 - step, 16, y, -4 - step, tile("stairs", "north", red));
    box(0, y, -15 + step, 16, y, -15 + step, tile("stairs", "south", red));
    for (const x of [0, 16]) {
      put(x, y, -4 - step, "dark_oak_stairs[facing=north]");
      put(x, y, -15 + step, "dark_oak_stairs[facing=south]");
    }
  }
  // A gable over the door.
  for (let step = 0; step < 4; step++) {
    const y = 15 + step;
    box(5 + step, y, -8, 11 - step, y, -5, step === 0 ? `${beam},axis=x]` : plaster);
    box(5 + step, y, -4, 11 - step, y, -4, 0);
    box(4 + step, y, -5 - step, 4 + step, y, -4, tile("stairs", "east", red));
    box(12 - step, y, -5 - step, 12 - step, y, -4, tile("stairs", "west", red));
    put(4 + step, y, -3, "dark_oak_stairs[facing=east]");
    put(12 - step, y, -3, "dark_oak_stairs[facing=west]");
  }
  box(8, 19, -8, 8, 19, -3, "dark_oak_slab");
  box(8, 18, -4, 8, 18, -3, "dark_oak_slab[type=top]");
  put(8, 17, -4, `${lamp},hanging=true]`);
  box(12, 16, -11, 13, 22, -11, "brick");
  box(12, 23, -11, 13, 23, -11, "brick_wall");

  const glow = "glass_pane[color=#ffd890]";
  for (const [x, y, z, width] of [
    [4, 9, -6, 2],
    [11, 9, -6, 2],
    [3, 13, -5, 1],
    [7, 13, -5, 3],
    [13, 13, -5, 1],
  ]) {
    box(x, y, z, x + width - 1, y + 1, z, glow);
    for (const side of [x - 1, x + width]) {
      box(side, y, z + 1, side, y + 1, z + 1, "oak_trapdoor[facing=south,open=true,color=#38808c]");
    }
    put(x, y + 2, z - 2, "lamp");
    if (y === 9) box(x, 8, z + 1, x + 1, 8, z + 1, "flowering_azalea_leaves");
  }
  box(2, 9, -10, 2, 10, -9, glow);
  box(1, 13, -11, 1, 14, -8, glow);
  for (const y of [8, 13]) put(4, y, -10, `${lamp}]`);
  put(8, 8, -6, "spruce_door[facing=north]");
  put(8, 9, -6, "spruce_door[facing=north,half=upper]");
  for (const x of [7, 9]) put(x, 11, -5, `${lamp},hanging=true]`);
  put(8, 10, -5, "birch_wall_sign[facing=south]");

  // The tower, under a cone of ramps.
  const [towerX, towerZ] = [-6, -16];
  box(towerX - 3, 7, towerZ - 3, towerX + 3, 21, towerZ + 3, (x, y, z) => {
    const [across, along] = [Math.abs(x - towerX), Math.abs(z - towerZ)];
    if (across + along > 5 || (across + along < 5 && Math.max(across, along) < 3)) {
      return across + along === 0 && y % 6 === 1 ? "lamp" : 0;
    }
    if (across * along === 0 && [12, 13, 18, 19].includes(y)) return glow;
    return y === 16 ? "polished" : y < 11 ? rubble(x, y, z) : "masonry[color=#b4aca0]";
  });
  for (let step = 0; step < 8; step++) {
    const [reach, y] = [4 - Math.floor(step / 2), 22 + step];
    box(towerX - reach, y, towerZ - reach, towerX + reach, y, towerZ + reach, (x, _, z) => {
      const [east, south] = [x - towerX, z - towerZ];
      if (step % 2 === 1 && Math.max(Math.abs(east), Math.abs(south)) === reach) return 0;
      const inward = Math.abs(east) > Math.abs(south) ? ["west", "east"] : ["north", "south"];
      const facing = inward[Number((Math.abs(east) > Math.abs(south) ? east : south) < 0)];
      const isEave = step % 2 === 0 && Math.max(Math.abs(east), Math.abs(south)) === reach;
      return isEave ? tile("stairs", facing, teal)(x, y, z) : `shingles[color=${teal[0]}]`;
    });
  }
  box(towerX, 30, towerZ, towerX, 31, towerZ, "metal_rod[color=#e0b848]");

  // A path, with a pond on one side and a garden on the other.
  const paving = oneOf("gravel", "cobble", "gravel[color=#a89880]", "dirt_path");
  const pathX = (z) => 8 - Math.round(((z + 5) / 5) ** 2);
  for (let z = -5; z <= 12; z++) box(pathX(z) - 1, 7, z, pathX(z) + 1, 7, z, paving);
  const meadow = oneOf(
    "poppy",
    "cornflower",
    "oxeye_daisy",
    "dandelion",
    ...Array(9).fill("short_grass"),
  );
  box(-14, 8, -9, 22, 8, 12, (x, y, z) => {
    const fromPond = Math.hypot((x + 4) / 1.5, z + 3);
    if (fromPond < 3.4) box(x, fromPond < 2.4 ? 6 : 7, z, x, 7, z, "water");
    const isTaken = fromPond < 3.4 || Math.abs(x - pathX(z)) < 2 || (x > 1 && x < 15 && z < -4);
    if (!isTaken && dice(x, 0, z) < 0.3) put(x, y, z, meadow(x, y, z));
    return "";
  });
  box(11, 8, 0, 17, 8, 0, "spruce_fence");
  box(17, 8, -5, 17, 8, 0, "spruce_fence");
  for (const x of [11, 13, 15]) {
    put(x, 8, -2, `${x === 13 ? "lilac" : "rose_bush"}[half=lower]`);
    put(x, 9, -2, `${x === 13 ? "lilac" : "rose_bush"}[half=upper]`);
  }
  for (const [x, z] of [
    [10, 1],
    [-9, -7],
    [2, -2],
  ]) {
    put(x, 8, z, "cobble_wall");
    box(x, 9, z, x, 10, z, "spruce_fence");
    put(x, 11, z, `${lamp}]`);
  }
  put(15, 8, -5, "barrel[facing=up]");
  put(1, 8, -7, "hay_block");

  const kept = writes.filter((_, at) => writes[at - (at % 4) + 3] !== "");
  await cairn.setMany(kept);
  await cairn.setSign(8, 10, -5, "The Lantern");
}
