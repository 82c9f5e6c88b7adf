// The listeners of `cairn.on`.

/** @type {Map<string, Set<(detail: any) => void>>} */
const listeners = new Map([
  ["change", new Set()],
  ["chat", new Set()],
]);

/**
 * @param {string} event
 * @param {(detail: any) => void} callback
 * @returns {() => void} Stops listening.
 */
export function listen(event, callback) {
  const callbacks = listeners.get(event);
  if (!callbacks) {
    throw new Error(`there is no event "${event}": use ${[...listeners.keys()].join(" or ")}`);
  }
  if (typeof callback !== "function") throw new Error("the callback must be a function");
  callbacks.add(callback);
  return () => void callbacks.delete(callback);
}

/** @param {string} event */
export function hasListeners(event) {
  return Boolean(listeners.get(event)?.size);
}

/**
 * Calls back later, so that a callback which throws or calls `cairn` cannot upset the caller.
 * @param {string} event
 * @param {unknown} detail
 */
export function emit(event, detail) {
  for (const callback of listeners.get(event) ?? []) queueMicrotask(() => callback(detail));
}
