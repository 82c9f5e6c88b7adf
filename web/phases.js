// Lets a profiler follow a worker's work. In the worker's console, `onPhase = console.timeStamp`
// puts a mark in the Performance panel where each phase begins. The benchmarks read those marks.

const worker = /** @type {{ onPhase?: (name: string) => void }} */ (globalThis);

/** @param {string} name Empty when the worker goes back to waiting. */
export function enterPhase(name) {
  worker.onPhase?.(name);
}
