// Tells the style sheets how much of the page an on-screen keyboard covers, so that dialogs keep clear.

const view = window.visualViewport;

function follow() {
  if (!view) return;
  // Zooming shrinks the visible part too, and covers nothing.
  const isZoomed = view.scale > 1.01;
  const above = isZoomed ? 0 : view.offsetTop;
  const below = isZoomed ? 0 : Math.max(0, innerHeight - above - view.height);
  document.documentElement.style.setProperty("--unseen-above", `${above}px`);
  document.documentElement.style.setProperty("--unseen-below", `${below}px`);
}

view?.addEventListener("resize", follow);
view?.addEventListener("scroll", follow);
