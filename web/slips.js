// Keeps a double click or a held key from doing a thing twice, or from acting on whatever has come
// under it meanwhile. A button that is meant to be pressed in quick succession has `data-repeats`.

/** Two taps that are this near to each other are one double click. */
const WITHIN_MS = 450;
const WITHIN_PIXELS = 12;

/** @type {{ button: Element | null, isPlay: boolean, x: number, y: number, time: number }} */
let last = { button: null, isPlay: false, x: 0, y: 0, time: 0 };
/** Whether the press under way follows one that has opened, closed or ended something. */
let isSuspect = false;
/** Whether it is also the second half of a double click. */
let isEcho = false;
/** @type {EventTarget | null} What had the focus when the key that is held went down. */
let keyTarget = null;

/** @param {Event} event */
const buttonOf = ({ target }) => (target instanceof Element ? target.closest("button") : null);

/** Whether a press in the view would simply build or look, and not take the mouse or end something. */
const isInPlay = () =>
  !document.querySelector(".one-click, #prompt:not(:empty)") &&
  Boolean(document.pointerLockElement || document.querySelector(".orbiting, .touch"));

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Not every touch screen counts taps, so they are timed here.
 * @param {PointerEvent} event
 */
function notePress(event) {
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const button = buttonOf(event);
  const isNear = time - last.time < WITHIN_MS && Math.hypot(x - last.x, y - last.y) < WITHIN_PIXELS;
  const isMeant = button === last.button && button?.hasAttribute("data-repeats");
  const isInView = event.target instanceof Element && event.target.closest("#stage") !== null;
  isSuspect = (last.button !== null && !isMeant) || (isInView && !last.isPlay);
  isEcho = isSuspect && isNear && event.pointerType !== "mouse";
  if (isEcho) swallow(event);
  else last = { button, isPlay: isInView && isInPlay(), x, y, time };
}

/**
 * A mouse counts its own clicks, by the user's setting.
 * @param {MouseEvent} event
 */
function noteCount(event) {
  isEcho ||= isSuspect && event.detail > 1;
  if (!isEcho) return;
  swallow(event);
  event.target?.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true }));
}

/** @param {KeyboardEvent} event */
function checkKey(event) {
  if (!event.repeat) keyTarget = event.target;
  else if (event.key === "Enter" || event.key === "Escape") swallow(event);
  else if (event.key !== "Tab" && event.target !== keyTarget) swallow(event);
}

addEventListener("pointerdown", notePress, true);
addEventListener("mousedown", noteCount, true);
addEventListener("pointerup", (event) => isEcho && swallow(event), true);
// A click from the keyboard has a count of 0.
addEventListener("click", (event) => isEcho && event.detail > 0 && swallow(event), true);
addEventListener("keydown", checkKey, true);
