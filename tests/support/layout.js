// Whether a page can be used as it is laid out.

/** Runs in the page. Gives what is wrong with the open dialog, or else with all over the view. */
function findFaults() {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("main");
  const faults = [];
  const name = (it) => it.id || it.ariaLabel || it.textContent.slice(0, 30) || it.outerHTML;
  const isShown = (it) =>
    it.checkVisibility({ visibilityProperty: true }) &&
    !it.closest("details:not([open]) > :not(summary)");
  const shown = (selector) => [...scope.querySelectorAll(selector)].filter(isShown);
  const box = (it) => it.getBoundingClientRect();
  const around = (it) => (it && it !== document.body ? [it, ...around(it.parentElement)] : []);
  const overflow = (a, b) => ({
    across: a.left < b.left - 1 || a.right > b.right + 1,
    down: a.top < b.top - 2 || a.bottom > b.bottom + 2,
  });
  const screen = { left: 0, top: 0, right: innerWidth, bottom: visualViewport.height };

  const parts = "#bar > *, #banners, .side, #chat-recent p, #hints p, #stick, #pad, #hotbar";
  const regions = scope.matches("dialog") ? [scope] : shown(parts);
  for (const [index, one] of regions.entries()) {
    const a = box(one);
    if (Object.values(overflow(a, screen)).includes(true)) faults.push(`off screen: ${name(one)}`);
    if (one.scrollHeight > 0 && a.height < Math.min(40, one.scrollHeight)) {
      faults.push(`squashed: ${name(one)}`);
    }
    for (const other of regions.slice(0, index)) {
      const b = box(other);
      if (a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1) {
        faults.push(`${name(one)} overlaps ${name(other)}`);
      }
    }
  }

  for (const banner of shown("#banners > *")) {
    const { down } = overflow(box(banner), box(banner.parentElement));
    if (down) faults.push(`cut off: ${name(banner)}`);
  }

  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (!text.data.trim() || !isShown(text.parentElement)) continue;
    const range = document.createRange();
    range.selectNode(text);
    let canScroll = false;
    for (const parent of around(text.parentElement)) {
      const style = getComputedStyle(parent);
      if (style.textOverflow === "ellipsis") break;
      if (style.overflowX === "visible" && !parent.matches("button, .card")) continue;
      canScroll ||= style.overflowY === "auto";
      const { across, down } = overflow(box(range), box(parent));
      if (across || (down && !canScroll)) faults.push(`clipped: ${text.data.slice(0, 30)}`);
    }
  }

  for (const control of shown("button, input, select, summary, a")) {
    // Only as far as a user could: a script can also scroll what has no scroll bar.
    for (const parent of around(control).filter(
      (it) => getComputedStyle(it).overflowY === "auto",
    )) {
      const middle = (it) => box(it).top + box(it).height / 2;
      parent.scrollTop += middle(control) - middle(parent);
    }
    const [{ x, y, width, height }] = control.getClientRects();
    const found = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!control.contains(found)) faults.push(`out of reach: ${name(control)}`);
    if (control.matches("button") && Math.min(width, height) < 23.5) {
      faults.push(`too small: ${name(control)}`);
    }
  }
  for (const it of scope.querySelectorAll("*")) it.scrollTop = 0;
  return faults;
}

/** What overlaps, is off the screen, is clipped, or cannot be reached. */
export const layoutFaults = (page) => page.evaluate(findFaults);
