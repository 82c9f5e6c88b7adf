// Reads a schematic with PrismarineJS's libraries, which share no code with Cairn, and prints
// `{ version, blocks: [[x, y, z, state], …] }` for all but its air.

import { readFileSync } from "node:fs";
import minecraftData from "minecraft-data";
import nbt from "prismarine-nbt";
import { Schematic } from "prismarine-schematic";

/** @typedef {[x: number, y: number, z: number, state: string]} Placed */

const bytes = readFileSync(process.argv[2]);
const root = nbt.simplify((await nbt.parse(bytes, "big")).parsed);

/** @param {{ Name: string, Properties?: Record<string, string> }} entry */
function stateOf({ Name, Properties = {} }) {
  return `${Name}[${Object.entries(Properties).map((pair) => pair.join("="))}]`;
}

/**
 * @param {number[]} size
 * @param {(index: number) => string} stateAt
 * @returns {Placed[]}
 */
function box([width, height, length], stateAt) {
  const blocks = [];
  for (let index = 0; index < width * height * length; index++) {
    const [state, row] = [stateAt(index), Math.floor(index / width)];
    if (!/:(cave_|void_)?air\b/.test(state)) {
      blocks.push([index % width, Math.floor(row / length), row % length, state]);
    }
  }
  return blocks;
}

/** @returns {Promise<Placed[]>} */
async function blocks() {
  if (root.blocks) {
    const all = root.blocks.map(({ pos, state }) => [...pos, stateOf(root.palette[state])]);
    return all.filter((block) => !/:(air|structure_void)\b/.test(block[3]));
  }
  if (root.Regions) {
    const [{ Size, BlockStatePalette, BlockStates }] = Object.values(root.Regions);
    const palette = BlockStatePalette.map(stateOf);
    const width = Math.max(2, Math.ceil(Math.log2(palette.length)));
    const long = (at) => BigInt.asUintN(64, BlockStates[at]?.valueOf() ?? 0n);
    return box([Size.x, Size.y, Size.z].map(Math.abs), (index) => {
      const at = Math.floor((index * width) / 64);
      const bits = ((long(at + 1) << 64n) | long(at)) >> BigInt((index * width) % 64);
      return palette[Number(BigInt.asUintN(width, bits))];
    });
  }
  const size = [root.Width, root.Height, root.Length];
  if (root.Blocks) {
    const legacy = minecraftData.legacy.pc.blocks;
    const named = (index, data) => legacy[`${root.Blocks[index] & 255}:${data}`];
    return box(size, (index) => named(index, root.Data[index]) ?? named(index, 0));
  }
  // Its own palette is of state ids, which it gets wrong for states that count from 1.
  const schematic = await Schematic.read(bytes, "1.21.1");
  const palette = new Map(Object.entries(root.Palette).map(([state, index]) => [index, state]));
  return box(size, (index) => palette.get(schematic.blocks[index]));
}

// It tells of names that it does not know there.
console.log = () => {};
const release = minecraftData.versions.pc.find((it) => it.dataVersion === root.DataVersion);
const signs = root.BlockEntities?.filter((it) => it.front_text);
process.stdout.write(
  JSON.stringify({ version: release?.minecraftVersion, blocks: await blocks(), signs }),
);
