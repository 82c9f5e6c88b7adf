// @ts-check
// The targets, and whether the figures meet them.

import { DOWNLOAD_BYTES_MAX } from "../support/download.js";
import { largeRows } from "./large-rows.js";
import { ROUNDS, SMALL_WORLDS } from "./parts/opening.js";
import { kb, mb, ms, number } from "./units.js";

/**
 * A row without a target only reports. One that lacks a figure has NaN in its text.
 * @typedef {object} Row
 * @property {string} measure
 * @property {string} ours
 * @property {string} [peers]
 * @property {string} [target]
 * @property {boolean} [isMet]
 * @property {boolean} [isWithinNoise] For a miss that timing cannot tell from a tie.
 * @typedef {(key: string) => number} Read
 */

export const LIBRARY_NAMES = { yjs: "Yjs", loro: "Loro", automerge: "Automerge" };
const SCENES = ["study", "scene_church1", "scene_store8"];
/** Times of equal work differ by up to a quarter here. */
const isNear = (/** @type {number} */ ms, /** @type {number} */ limitMs) => ms <= limitMs * 1.25;

/** @param {number} value */
const times = (value) => `${number(value)}×`;

/** @type {(measure: string, value: number, limit: number, show: typeof ms, peers?: string) => Row} */
const atMost = (measure, value, limit, show, peers) => ({
  measure,
  ours: show(value),
  peers,
  target: `≤ ${show(limit)}`,
  isMet: value <= limit,
});

/** @type {(measure: string, ours: number, theirs: number, factor: number, peers: string) => Row} */
const faster = (measure, ours, theirs, factor, peers) => ({
  measure,
  ours: `${ms(ours)}, ${times(theirs / ours)} as fast`,
  peers,
  target: `≥ ${factor}×`,
  isMet: theirs / ours >= factor,
});

/** @type {(read: Read) => Row[]} */
function replicaRows(read) {
  /** @type {(name: string, limit: number) => Row} */
  const joinBytes = (name, limit) => {
    const sizes = Object.entries(LIBRARY_NAMES)
      .filter(([library]) => read(`${library}.${name}.bytes`))
      .map(([library, title]) => `${title} ${kb(read(`${library}.${name}.bytes`))}`);
    return atMost(
      `Bytes to join \`${name}\``,
      read(`${name}.joinBytes`),
      limit,
      kb,
      sizes.join(", "),
    );
  };
  const [yjs, loro] = [read("yjs.study.loadMs"), read("loro.study.loadMs")];
  const [insert, apply] = [read("yrsInsertChurnMs"), read("yrsApplyChurnMs")];
  const others = read("mesh.others.count");
  return [
    joinBytes("study", 45e3),
    atMost("The same with its history", read("study.joinWithHistoryBytes"), 90e3, kb),
    joinBytes("scene_church1", 5e3),
    joinBytes("churn", 100e3),
    atMost("Bytes to join an untouched world", read("untouched.joinBytes"), 2e3, kb),
    atMost("Bytes to rejoin after 10 edits", read("rejoinBytes"), 4e3, kb),
    atMost(
      "Memory for `study`",
      read("study.memoryBytes"),
      10e6,
      mb,
      `Yjs ${mb(read("yjs.study.heapBytes"))}`,
    ),
    faster(
      "Loading `study`",
      read("cairn.study.loadMs"),
      Math.min(yjs, loro),
      30,
      `Yjs ${ms(yjs)}, Loro ${ms(loro)}`,
    ),
    faster(
      "Applying `churn`",
      read("applyChurnMs"),
      Math.min(insert, apply),
      10,
      `yrs ${ms(insert)} to insert, ${ms(apply)} to apply`,
    ),
    ...[...SCENES, ...(others > 0 ? ["others"] : [])].flatMap((scene) => {
      const [ours, block, binary, withMasks] = [
        "cairn",
        "blockMesh",
        "binaryGreedy",
        "binaryGreedyWithMasks",
      ].map((mesher) => read(`mesh.${scene}.${mesher}Ms`));
      return [
        faster(
          scene === "others" ? `Meshing ${others} smaller files, in all` : `Meshing \`${scene}\``,
          ours,
          block,
          3,
          `block-mesh ${ms(block)}`,
        ),
        faster(
          "The same, beside binary-greedy-meshing",
          ours,
          withMasks,
          1,
          `${ms(withMasks)} with making its masks, ${ms(binary)} without`,
        ),
      ];
    }),
  ];
}

/** @type {(read: Read) => Row[]} */
function networkRows(read) {
  const [empty, study] = [read("open.empty.ms"), read("open.study.ms")];
  const delay = (/** @type {string} */ name) =>
    `${ms(read(`latency.${name}.median`))}, p99 ${ms(read(`latency.${name}.p99`))}`;
  return [
    {
      measure: "Opening a link to `study`",
      ours: `${ms(study)}; empty world ${ms(empty)}`,
      target: "≤ 1 s more",
      isMet: study - empty <= 1000,
    },
    ...SMALL_WORLDS.map((voxels) => {
      const synced = read(`yWebrtc.${voxels}.synced`);
      const time = synced === 0 ? "" : `${ms(read(`yWebrtc.${voxels}.ms`))}, `;
      return {
        measure: `Opening a link to ${number(voxels)} voxels`,
        ours: ms(read(`open.${voxels}.ms`)),
        peers: `y-webrtc ${time}${synced} of ${ROUNDS} synced within 10 s`,
        target: "ahead",
        isMet: synced === 0 || read(`open.${voxels}.ms`) < read(`yWebrtc.${voxels}.ms`),
      };
    }),
    ...Object.entries({ tab: "tab", webrtc: "WebRTC" }).map(([via, title]) => ({
      measure: `An edit to a peer, by ${title}`,
      ours: delay(via),
      peers: `bare channel ${delay(`${via}.bare`)}`,
      target: "median ≤ 1.5 ms more",
      isMet: read(`latency.${via}.median`) - read(`latency.${via}.bare.median`) <= 1.5,
    })),
    {
      measure: "An edit to a peer, during a snapshot",
      ours: delay("snapshot"),
      target: "≤ 8 ms, p99 30 ms",
      isMet: read("latency.snapshot.median") <= 8 && read("latency.snapshot.p99") <= 30,
    },
    atMost(
      "First download, HTTPS or localhost (brotli)",
      read("download.brotliBytes"),
      DOWNLOAD_BYTES_MAX,
      kb,
    ),
    atMost("First download, plain HTTP (gzip)", read("download.gzipBytes"), DOWNLOAD_BYTES_MAX, kb),
    {
      measure: "An idle room",
      ours: `${read("idle.redraws")} redraws, ${number(read("idle.bytesASecond"))} B/s`,
      target: "none, < 1 KB/s",
      isMet: read("idle.redraws") === 0 && read("idle.bytesASecond") < 1000,
    },
    ...["mesh", "ring"].map((shape) =>
      atMost(
        `Times an operation arrives, 16 peers in a ${shape}`,
        read(`redundancy.${shape}`),
        1.3,
        (count) => count.toFixed(2),
      ),
    ),
  ];
}

/** @type {(read: Read) => Row[]} */
function crowdRows(read) {
  const of = (/** @type {string} */ key) => read(`crowd.${key}`);
  const edit = atMost("200 peers: an edit reaches all, p99", of("p99Ms"), 400, ms);
  const [mean, most] = [of("meanConnections"), of("mostConnections")];
  return [
    {
      measure: "200 peers: connections of each",
      ours: `${number(mean)}, at most ${most} at any time`,
      target: "about 8, ≤ 12",
      isMet: mean <= 9 && most <= 12,
    },
    { ...edit, ours: `${edit.ours}, median ${ms(of("medianMs"))}` },
    atMost("200 peers: times an edit arrives", of("receipts"), 1.3, (count) => count.toFixed(2)),
    atMost(
      "200 peers: most that one receives a second while all move",
      of("presenceBytes"),
      30e3,
      kb,
    ),
    atMost("200 peers: half leave, until the rest are one room", of("leaveMs"), 5000, ms),
    atMost("The same, if they vanish without a word", of("vanishMs"), 5000, ms),
    atMost("100 arrive in ten seconds: copies that the first sends", of("copies"), 10, number),
  ];
}

/** @type {(read: Read) => Row[]} */
function threadRows(read) {
  const cpu = (/** @type {string} */ phase) => read(`frame.${phase}.cpuMs.p99`);
  /** @type {(title: string, phase: string, limit: number) => Row} */
  const frame = (title, phase, limit) => ({
    ...atMost(`CPU a frame, p99: ${title}`, cpu(phase), limit, ms),
    ours: `${ms(cpu(phase))} (${ms(read(`frame.${phase}.clockMs.p99`))} by the clock)`,
  });
  return [
    frame("input", "input", 2),
    frame("physics", "physics", 4),
    frame("render submission", "submit", 8),
    {
      measure: "The same, with every upload since the last frame that software drew",
      ours: ms(cpu("sinceDrawn")),
    },
    {
      measure: "CPU a frame, p99: protocol, publishing, meshing, far terrain, uploads",
      ours: ["sync", "publish", "mesh", "horizon", "upload"].map(cpu).map(ms).join(", "),
    },
    {
      measure: `Frames drawn in that flight, ${read("frame.isSoftware") ? "in software" : "by a GPU"}`,
      ours: `${number(read("frame.drawnASecond"))} a second, ${read("frame.submit.cpuMs.count")} in all`,
    },
    ...Object.entries({ join: "a join", import: "an import", fill: "a 256³ fill" }).map(
      ([name, title]) => {
        const row = atMost(
          `Longest main-thread task in ${title}`,
          read(`task.${name}.clockMs`),
          50,
          ms,
        );
        const ours = `${row.ours} (CPU: at most ${ms(read(`task.${name}.cpuMs`))})`;
        const before = `Chromium making the document ${ms(read("task.navigation.clockMs"))}`;
        return { ...row, ours, peers: name === "join" ? before : "" };
      },
    ),
  ];
}

/** @type {(read: Read) => Row[]} */
function scaleRows(read) {
  /** @type {(large: string, small: string, key: string) => number} */
  const ratio = (large, small, key) => read(`${large}.${key}`) / read(`${small}.${key}`);
  /** @type {(large: string, small: string) => { text: string, isMet: boolean, isNear: boolean }} */
  const pace = (large, small) => {
    const pairs = ["join", "reload"].map((key) => ({
      key,
      from: read(`${small}.${key}Ms`),
      to: read(`${large}.${key}Ms`),
    }));
    return {
      text: pairs.map(({ key, from, to }) => `${key} ${number(from)} → ${ms(to)}`).join(", "),
      isMet: pairs.every(({ from, to }) => to <= from),
      isNear: pairs.every(({ from, to }) => isNear(to, from)),
    };
  };
  const [bytes, time, memory] = ["joinBytes", "joinMs", "memoryBytes"].map((key) =>
    ratio("tenStudies", "oneStudy", key),
  );
  const [history, writers] = [pace("tenChurns", "oneChurn"), pace("thousandWriters", "oneWriter")];
  const writerBytes = (read("thousandWriters.joinBytes") - read("oneWriter.joinBytes")) / 999;
  const historyBytes = ratio("tenChurns", "oneChurn", "joinBytes");
  return [
    {
      measure: "Ten times the world",
      ours: `join bytes ${times(bytes)}, time ${times(time)}, memory ${times(memory)}`,
      target: "≤ 10×",
      isMet: Math.max(bytes, time, memory) <= 10,
      isWithinNoise:
        Math.max(bytes, memory) <= 10 &&
        isNear(read("tenStudies.joinMs"), 10 * read("oneStudy.joinMs")),
    },
    {
      measure: "Ten times the history",
      ours: `join bytes ${historyBytes.toFixed(2)}×, ${history.text}`,
      target: "no growth",
      isMet: historyBytes <= 1.01 && history.isMet,
      isWithinNoise: historyBytes <= 1.01 && history.isNear,
    },
    {
      measure: "1,000 past writers",
      ours: `${number(writerBytes)} B a writer, ${writers.text}`,
      target: "≤ 16 B, no growth",
      isMet: writerBytes <= 16 && writers.isMet,
      isWithinNoise: writerBytes <= 16 && writers.isNear,
    },
  ];
}

/** @type {(read: Read) => Row[]} */
function blockRows(read) {
  const name = read("house.isReal") ? "`mansion`" : "`hamlet`";
  return [
    {
      measure: `CPU to mesh and light ${name}, of ${number(read("house.voxels"))} blocks`,
      ours: ms(read("house.meshMs")),
    },
    atMost(`CPU to relight ${name} for a lamp`, read("house.lampMs"), 50, ms),
    { measure: `Opening a link to ${name}`, ours: ms(read("house.openMs")) },
  ];
}

/** @type {(read: Read) => Row[]} */
function brushRows(read) {
  const [median, p95] = [read("brush.medianMs"), read("brush.p95Ms")];
  const row = atMost("A dab of a brush of radius 16, p95", p95, 50, ms);
  return [{ ...row, ours: `${ms(p95)}, median ${ms(median)}` }];
}

/** @type {(read: Read) => Row[]} */
function timelineRows(read) {
  const titles = {
    town: "A drag on the timeline, a million operations",
    scattered: "The same, scattered",
  };
  return Object.entries(titles).map(([name, title]) => {
    const [worst, median, survey, marking] = ["worst", "median", "survey", "marking"].map((key) =>
      read(`timeline.${name}.${key}Ms`),
    );
    const ours = `worst ${ms(worst)}, median ${ms(median)}; panel ${ms(survey)}, marking ${ms(marking)}`;
    return { ...atMost(title, worst, 100, ms), ours };
  });
}

/** @type {(read: Read) => Row[]} */
function farRows(read) {
  const quads = ["meadow", "highlands", "hills"].map((world) => {
    const [far, near] = ["farQuads", "nearQuads"].map((key) => read(`far.${world}.${key}`));
    const row = atMost(`Quads of far terrain to 4,096: ${world}`, far, near, number);
    return { ...row, ours: `${number(far)}; view of 384: ${number(near)}`, target: "≤ that view" };
  });
  const keptBytes = (read("far.hills.keptBytes") / read("far.hills.regions")) * 60_000;
  return [
    ...quads,
    {
      measure: "Summaries of hills: 60,000 far regions, and those near the eye",
      ours: `${mb(keptBytes)}, ${mb(read("far.hills.nearBytes"))}`,
    },
    atMost("A friend's edit 3,000 voxels away, until drawn", read("horizon.editMs"), 2000, ms),
  ];
}

/** @type {(read: Read) => Row[]} */
export const rows = (read) =>
  [
    replicaRows,
    networkRows,
    crowdRows,
    threadRows,
    blockRows,
    farRows,
    brushRows,
    timelineRows,
    scaleRows,
    largeRows,
  ].flatMap((group) => group(read));
