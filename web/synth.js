// Makes every sound, of filtered noise and sine waves. Between sounds the audio thread is stopped.

/** After the last sound. It is longer than any of them. */
const REST_AFTER_MS = 2500;
/** Between two sounds of one deed. Any that come sooner are dropped. */
const GAP_MS = 70;
/** The gain of a whole sound at full volume. */
const GAIN_MAX = 0.5;

/**
 * A rustle of noise about the pitch `hiss`, over a knock at the pitch `knock`, each with its gain.
 * @typedef {{ hiss: number, rustle: number, knock: number, thump: number, seconds: number }} Timbre
 * @type {Record<string, Timbre>} By the materials that have it.
 */
const TIMBRES = {
  "planks log timber books crate": {
    hiss: 700,
    rustle: 0.7,
    knock: 190,
    thump: 0.8,
    seconds: 0.11,
  },
  "grass leaves thatch": { hiss: 2800, rustle: 0.45, knock: 90, thump: 0.25, seconds: 0.17 },
  "sand snow": { hiss: 1700, rustle: 0.5, knock: 80, thump: 0.15, seconds: 0.2 },
  "gravel dirt": { hiss: 900, rustle: 0.9, knock: 100, thump: 0.4, seconds: 0.15 },
  wool: { hiss: 350, rustle: 0.8, knock: 85, thump: 0.4, seconds: 0.14 },
  metal: { hiss: 3200, rustle: 0.2, knock: 620, thump: 0.35, seconds: 0.26 },
  "glass ice crystal lamp glazed": {
    hiss: 4500,
    rustle: 0.2,
    knock: 1500,
    thump: 0.25,
    seconds: 0.14,
  },
  "water lava": { hiss: 1100, rustle: 0.6, knock: 320, thump: 0.15, seconds: 0.34 },
};
/** @type {Timbre} That of all the rest. */
const STONE = { hiss: 1500, rustle: 0.7, knock: 140, thump: 0.6, seconds: 0.08 };

/**
 * Each strike of a material: its delay in seconds, its gain, and its pitch and length against the usual.
 * @type {Record<string, number[][]>}
 */
const STRIKES = {
  step: [[0, 0.4, 0.9, 1]],
  place: [[0, 1, 1.15, 1]],
  break: [
    [0, 0.8, 0.9, 1.2],
    [0.05, 0.5, 0.7, 1.8],
  ],
  open: [
    [0, 0.4, 2, 0.5],
    [0.08, 0.6, 1.2, 1.8],
  ],
  shut: [
    [0, 1, 0.75, 1.4],
    [0.06, 0.35, 2.2, 0.5],
  ],
};
/** A rising fifth: each note's delay in seconds, and its pitch. */
const CHIME = [
  [0, 659],
  [0.14, 988],
];

const context = new AudioContext();
const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
noise.copyToChannel(
  Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
  0,
);

/** @type {Map<string, number>} When each deed was last heard. */
const heardMs = new Map();
/** @type {(() => void) | undefined} Only the latest waits for the context to start. */
let waiting;
let restTimer = 0;

/**
 * Plays a source through a gain that rises at once and dies away.
 * @param {AudioScheduledSourceNode} source
 * @param {AudioNode} last The end of the chain that the source begins.
 * @param {{ start: number, seconds: number, gain: number }} shape
 */
function sound(source, last, { start, seconds, gain }) {
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(gain, start + 0.005);
  envelope.gain.exponentialRampToValueAtTime(gain / 200, start + seconds);
  last.connect(envelope).connect(context.destination);
  source.onended = () => envelope.disconnect();
  source.start(start);
  source.stop(start + seconds);
}

/**
 * @param {Timbre} timbre
 * @param {number[]} strike
 * @param {number} level
 */
function strike({ hiss, rustle, knock, thump, seconds }, [delay, gain, pitch, length], level) {
  const shape = { start: context.currentTime + delay, seconds: seconds * length };
  // No two alike, or a walk would sound like a machine.
  const tuning = pitch * (0.92 + 0.16 * Math.random());
  const source = new AudioBufferSourceNode(context, {
    buffer: noise,
    playbackRate: tuning,
    loop: true,
  });
  const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: hiss * tuning });
  sound(source, source.connect(filter), { ...shape, gain: level * gain * rustle });
  const tone = new OscillatorNode(context, { frequency: knock * tuning });
  sound(tone, tone, { ...shape, gain: level * gain * thump });
}

/** @param {number} level */
function chime(level) {
  for (const [delay, frequency] of CHIME) {
    const tone = new OscillatorNode(context, { frequency });
    sound(tone, tone, { start: context.currentTime + delay, seconds: 0.9, gain: level * 0.4 });
  }
}

async function wake() {
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    waiting = undefined;
    context.suspend();
  }, REST_AFTER_MS);
  // With no device to play on it is refused, and there is nothing to do about that.
  await context.resume().catch(() => {});
  if (context.state !== "running") return;
  for (const name of GESTURES) removeEventListener(name, wake, true);
  waiting?.();
  waiting = undefined;
}

// Safari starts a context for the first time only within one of these.
const GESTURES = ["pointerup", "keydown"];
for (const name of GESTURES) addEventListener(name, wake, true);

/**
 * @param {string} deed
 * @param {string} material
 * @param {number} volumePercent
 */
export function play(deed, material, volumePercent) {
  if (performance.now() - (heardMs.get(deed) ?? -GAP_MS) < GAP_MS) return;
  heardMs.set(deed, performance.now());
  // Squared, since the ear goes by ratios.
  const level = GAIN_MAX * Math.min(volumePercent / 100, 1) ** 2;
  const timbre = Object.entries(TIMBRES).find(([names]) => names.split(" ").includes(material));
  waiting = () => {
    if (deed === "arrive") chime(level);
    else for (const each of STRIKES[deed]) strike(timbre?.[1] ?? STONE, each, level);
  };
  wake();
}
