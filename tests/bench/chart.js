// @ts-check
// The headline figures as bars. It brings its own background, so any page can show it.

import { LIBRARY_NAMES } from "./rows.js";
import { kb, mb, ms } from "./units.js";

const [WIDTH, MARGIN, BAR_X, BAR_WIDTH_MAX, LINE] = [720, 20, 180, 440, 22];
const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .title { font-weight: 600 }
  .paper { fill: #fff } .ours { fill: #d9622b } .theirs { fill: #8c959f }
  @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .paper { fill: #0d1117 } }`;

/** @param {import("./rows.js").Read} read */
export function chart(read) {
  const libraries = (/** @type {string} */ key) =>
    Object.fromEntries(Object.entries(LIBRARY_NAMES).map(([id, name]) => [name, `${id}.${key}`]));
  /** @type {[title: string, show: typeof ms, keys: Record<string, string>][]} */
  const panels = [
    ["Bytes to join study", kb, { Cairn: "study.joinBytes", ...libraries("study.bytes") }],
    [
      "Bytes to join after a million edits",
      kb,
      { Cairn: "churn.joinBytes", ...libraries("churn.bytes") },
    ],
    ["Memory for study", mb, { Cairn: "study.memoryBytes", Yjs: "yjs.study.heapBytes" }],
    ["Loading study", ms, { Cairn: "cairn.study.loadMs", ...libraries("study.loadMs") }],
    [
      "Meshing study",
      ms,
      {
        Cairn: "mesh.study.cairnMs",
        "block-mesh": "mesh.study.blockMeshMs",
        "binary-greedy-meshing": "mesh.study.binaryGreedyMs",
      },
    ],
  ];
  const shapes = [];
  let y = MARGIN / 2;
  for (const [title, show, keys] of panels) {
    const bars = Object.entries(keys)
      .map(([name, key]) => ({ name, value: read(key) }))
      .filter(({ value }) => value > 0);
    const most = Math.max(...bars.map(({ value }) => value));
    y += LINE;
    shapes.push(`<text class="title" x="${MARGIN}" y="${y}">${title}</text>`);
    for (const { name, value } of bars) {
      const width = Math.max(1, Math.round((BAR_WIDTH_MAX * value) / most));
      y += LINE;
      shapes.push(
        `<text x="${MARGIN}" y="${y}">${name}</text>`,
        `<rect class="${name === "Cairn" ? "ours" : "theirs"}" x="${BAR_X}" y="${y - 12}" width="${width}" height="15"/>`,
        `<text x="${BAR_X + width + 8}" y="${y}">${show(value)}</text>`,
      );
    }
    y += LINE / 2;
  }
  const size = `width="${WIDTH}" height="${y + MARGIN / 2}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH} ${y + MARGIN / 2}">
<title>Cairn beside its peers. Shorter is better.</title>
<style>${STYLE}
</style>
<rect class="paper" ${size} rx="8"/>
${shapes.join("\n")}
</svg>
`;
}
