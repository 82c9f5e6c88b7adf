// @ts-check
// The targets of a large world. Each row has a hundredth of `continent`, a tenth and the whole.

import { SIZES } from "./parts/large.js";
import { kb, ms, number } from "./units.js";

/** @import { Read, Row } from "./rows.js" */

const MIB = 2 ** 20;
const mib = (/** @type {number} */ bytes) => `${number(bytes / MIB)} MiB`;

/** @type {(read: Read) => Row[]} */
export function largeRows(read) {
  const each = (/** @type {string} */ key) =>
    Object.keys(SIZES).map((size) => read(key.replace("*", size)));
  /** @type {(measure: string, values: number[], show: typeof ms, limit?: number, target?: string) => Row} */
  const row = (measure, values, show, limit, target) => ({
    measure: `\`continent\`: ${measure}`,
    ours: values.map(show).join(", "),
    target: limit === undefined ? undefined : (target ?? `≤ ${show(limit)}`),
    isMet: Math.max(...values) <= Number(limit),
  });
  const keeperBytes = (/** @type {string} */ name) =>
    Math.max(...["importing", "taking", "serving", "exporting"].map((it) => read(`${name}.${it}`)));
  const keepers = Object.keys(SIZES).map((size) => keeperBytes(`continent-${size}`));
  /** @type {(measure: string, key: string) => Row} */
  const likeStudy = (measure, key) => {
    const study = read(`tab.study.${key}`);
    return row(measure, each(`tab.*.${key}`), ms, 1.2 * study, `≤ 1.2× \`study\`'s ${ms(study)}`);
  };
  const [written, idle] = [each("continent.*.writtenBytes"), each("continent.*.idleMsAMinute")];
  const traffic = each("continent.*.idleBytesASecond");
  const seconds = (/** @type {number} */ it) => `${number(it)} s`;
  return [
    row("millions of voxels", each("continent.*.voxels"), (it) => number(it / 1e6)),
    row("as a file, with its history", each("continent.*.fileBytes"), mib),
    row("a keeper's peak memory", keepers, mib, 256 * MIB),
    { ...row("", [keeperBytes("floors")], mib, 256 * MIB), measure: "The same, for three floors" },
    row("a tab's memory in a flight", each("tab.*.desktopBytes"), mib, 512 * MIB),
    row("the same, with a phone's view", each("tab.*.phoneBytes"), mib, 256 * MIB),
    row("a tab's memory in a move to a new link", each("tab.*.moveBytes"), mib, 512 * MIB),
    likeStudy("opening, until one can build", "openMs"),
    likeStudy("joining, until the view is drawn", "joinMs"),
    row("joining, until a tab has all", each("tab.*.wholeMs"), (it) => seconds(it / 1000)),
    row("the same, for a keeper", each("continent-*.seconds"), seconds),
    row("bytes to rejoin after 10 edits", each("continent.*.rejoinBytes"), kb, 6000),
    row(
      "bytes stored for 1,000 scattered edits",
      written,
      kb,
      1.2 * written[0],
      "≤ 1.2× the first",
    ),
    row("idle traffic a second", traffic, (it) => `${number(it)} B`, 1.01 * traffic[0], "the same"),
    {
      ...row("idle CPU a minute", idle, ms, idle[0], "the same"),
      isWithinNoise: Math.max(...idle) <= 1.25 * idle[0],
    },
  ];
}
