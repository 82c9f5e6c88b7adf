// The page that stands in for a world that cannot be shown. It works without the WASM module.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Covers the page with a message. The first one stays, as it is nearest to the cause.
 * @param {string} title
 * @param {string} advice What happened, and what to do.
 * @param {boolean} hasWayOut Whether to offer the browser's own world in place of this one.
 */
export function showProblem(title, advice, hasWayOut) {
  if (!element("problem").hidden) return;
  element("problem-title").textContent = title;
  element("problem-advice").textContent = advice.endsWith(".") ? advice : `${advice}.`;
  element("problem-way-out").hidden = !hasWayOut;
  element("problem").hidden = false;
}
